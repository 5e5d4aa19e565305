"""Run folders that are not as they were left."""

import json
from pathlib import Path

import pytest

import tienlen_sim as tl
from tests.runs.support import forge, manifest, snapshot, stored_files

READERS = ["report run", "replay run --game 0"]
SECOND_SHARD = "deals/05000-09999.parquet"


@pytest.fixture
def run(tienlen, tmp_path):
    assert tienlen("simulate", "--games=15k", "--workers=1", "--out=run").status == 0
    return tmp_path / "run"


def truncate(path):
    path.write_bytes(path.read_bytes()[:-100])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def delete(path):
    path.unlink()


@pytest.mark.parametrize("name", [SECOND_SHARD, "totals/00000-14999.parquet"])
@pytest.mark.parametrize("spoil", [truncate, delete])
def test_a_damaged_file_is_named_and_resume_plays_it_again(tienlen, run, name, spoil):
    whole = stored_files(run)
    spoil(run / name)
    for reader in READERS:
        message = tienlen(*reader.split()).refusal()
        assert name in message
        assert "tienlen resume run" in message
    mended = tienlen("resume", "run", "--workers", 1, "--json")
    assert mended.json()["games"] == 15_000
    assert name in mended.err
    assert stored_files(run) == whole


def test_resume_finds_one_changed_bit_and_plays_only_that_shard(tienlen, run):
    whole = stored_files(run)
    flip_a_bit(run / SECOND_SHARD)
    (run / "run.log").unlink()
    assert SECOND_SHARD in tienlen("resume", "run", "--workers", 1).err
    assert stored_files(run) == whole
    assert (run / "run.log").read_text(encoding="utf-8").count("played blocks") == 1


def test_whatever_reads_rows_notices_one_changed_bit(tienlen, run):
    opened = tl.open_run(run)
    assert opened.deals.collect().height == 15_000 * 20
    flip_a_bit(run / SECOND_SHARD)
    for result in (opened, tl.open_run(run)):
        with pytest.raises(tl.BadInput, match=f"{SECOND_SHARD}.*tienlen resume"):
            result.deals  # noqa: B018
    for choice in ("--game=5000", "--worst=greedy"):
        assert SECOND_SHARD in tienlen("replay", "run", choice).refusal()


def test_rows_are_checked_once_until_their_file_changes(run, monkeypatch):
    opened = tl.open_run(run)
    rows = opened.deals.collect()
    monkeypatch.delattr(Path, "read_bytes")
    assert opened.deals.collect().equals(rows)


def test_an_edit_to_any_part_of_the_manifest_is_refused(tienlen, tmp_path):
    run = tmp_path / "run"
    tienlen("simulate", "--games=5", "--seed=1", "--out=run")
    stored = manifest(run)
    edits = [{key: value for key, value in stored.items() if key != gone} for gone in stored]
    changes = {"seed": 2, "finished": False, "format_version": 1, "version": "0", "blocks": 4}
    for edited in edits + [stored | {key: value} for key, value in changes.items()]:
        (run / "run.json").write_text(json.dumps(edited))
        for line in [*READERS, "resume run"]:
            assert "run.json is damaged or was edited" in tienlen(*line.split()).refusal()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_an_editor_only_saved_again_opens(tmp_path, encoding):
    played = tl.simulate("greedy", games=5, out=tmp_path)
    text = json.dumps(manifest(tmp_path), indent=4, sort_keys=True)
    (tmp_path / "run.json").write_text(text, encoding, newline="\r\n")
    assert tl.open_run(tmp_path).summary() == played.summary()


def test_a_run_whose_first_write_fails_leaves_no_folder(tienlen, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "Disk full")

    monkeypatch.setattr("tienlen_sim.runs.storage.files.write_whole", full)
    for line in ("simulate", "tune planner"):
        failed = tienlen(*line.split(), "--games=5", "--workers=1")
        assert (failed.status, list(tmp_path.iterdir())) == (1, [])
        assert "Disk full" in failed.err


def test_a_run_goes_on_though_a_reader_holds_a_file_that_it_would_remove(tmp_path, monkeypatch):
    def held(*_, **__):
        raise PermissionError

    monkeypatch.setattr("tienlen_sim.files._RETRY_SECONDS", ())
    monkeypatch.setattr(Path, "unlink", held)
    tl.simulate("greedy", games=10_000, workers=1, out=tmp_path)
    assert tl.open_run(tmp_path).finished


def test_resuming_a_finished_run_shows_it_and_changes_nothing(tienlen, run):
    before = snapshot(run)
    assert tienlen("resume", "run", "--json").json()["games"] == 15_000
    assert snapshot(run) == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"format_version": 4, "entrants": "changed"}, "newer release"),
        ({"format_version": "one"}, "damaged"),
        ({"shard_blocks": 0}, "damaged"),
        ({"blocks": 1.5}, "damaged"),
        ({"entrants": []}, "damaged"),
        ({"variants": []}, "damaged"),
        ({"variants": [{"name": "base"}]}, "damaged"),
        ({"files": ["a"]}, "damaged"),
        ({"merged_shards": 10**15}, "damaged"),
        (b'{"format_version": 1, "ki', "damaged"),
        (b"[]", "damaged"),
        (None, "holds no run"),
    ],
)
def test_an_unreadable_manifest_is_refused_and_nothing_changes(tienlen, tmp_path, edit, cause):
    run = tmp_path / "run"
    tienlen("simulate", "--games", 5, "--out", "run")
    if isinstance(edit, dict):
        forge(run, manifest(run) | edit)
    else:
        (run / "run.json").write_bytes(edit) if edit else (run / "run.json").unlink()
    before = snapshot(run)
    for line in [*READERS, "resume run"]:
        assert cause in tienlen(*line.split()).refusal()
    assert snapshot(run) == before


@pytest.mark.parametrize("line", [*READERS, "resume run"])
def test_a_missing_folder_is_refused_and_not_made(tienlen, tmp_path, line):
    assert "no run folder at run" in tienlen(*line.split()).refusal()
    assert not list(tmp_path.iterdir())


def test_a_manifest_cannot_make_resume_remove_other_files(tienlen, run, tmp_path):
    (tmp_path / "mine.parquet").write_text("mine")
    stored = manifest(run) | {"finished": False}
    stored["files"]["../mine.parquet"] = "1 00000000"
    forge(run, stored)
    assert tienlen("resume", "run", "--workers", 1).status == 0
    assert (tmp_path / "mine.parquet").read_text() == "mine"

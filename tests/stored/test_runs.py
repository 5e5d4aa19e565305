"""Runs of release 1.0.0, driven only by the command line and the public API."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import tienlen_sim as tl
from tests.stored.samples import RELEASE, assert_still_says, printed

REPLAYS = printed("replays.json")
FINISHED = list(REPLAYS)


@pytest.fixture
def copy_of(tienlen, tmp_path):
    """Copies a sample to the working folder, where the plug-in's files are too."""
    shutil.copytree(RELEASE / "sources", tmp_path, dirs_exist_ok=True)
    return lambda sample: Path(shutil.copytree(RELEASE / sample, tmp_path / "run"))


def allowing(sample):
    """No earlier release kept a record of the plug-ins that its user had run."""
    return ["--stored-source"] * sample.startswith("plug_in")


def last_round(run):
    return max(run.glob("rounds/*"), default=run)


def remove_last_shard(run):
    """Its rows; or, as `tune` keeps none, the totals of every round."""
    shards = sorted(run.glob("deals/*"))[-1:] or list(run.glob("rounds/*/totals/*"))
    assert shards
    for shard in shards:
        shard.unlink()


def rows_of(run):
    rows = pl.read_parquet(sorted(run.glob("deals/*.parquet")), glob=False)
    return rows.sort("variant", "game", "deal", "seat")


def assert_same_games(run, sample):
    if (sample / "deals").is_dir():
        assert_frame_equal(rows_of(run), rows_of(sample), check_exact=True)
    assert_still_says(tl.open_run(run).summary(), tl.open_run(sample).summary())


@pytest.mark.parametrize("sample", FINISHED)
@pytest.mark.usefixtures("without_pngs")
def test_a_run_opens_and_reports(tienlen, tmp_path, sample):
    result = tl.open_run(RELEASE / sample)
    assert (result.kind, result.seed, result.finished) == (Path(sample).name, 1, True)
    done = tienlen("report", RELEASE / sample, "--out", "report")
    assert done.status == 0, done.err
    assert "<svg" in (tmp_path / "report" / "report.html").read_text(encoding="utf-8")


def test_the_summary_of_a_run_with_chops_and_payments_says_what_it_said():
    then = printed("simulate-means.json")
    for metric in ("chops_per_deal", "paid_per_deal"):
        assert then["strategies"][0][metric]["mean"] > 0
    assert_still_says(tl.open_run(RELEASE / "planner" / "simulate").summary(), then)


@pytest.mark.parametrize("sample", FINISHED)
def test_a_game_replays_move_for_move(tienlen, copy_of, sample):
    done = tienlen("replay", last_round(copy_of(sample)), "--game", 1, "--json", *allowing(sample))
    assert done.status == 0, done.err
    assert_still_says(json.loads(done.out.splitlines()[-1]), REPLAYS[sample])


@pytest.mark.parametrize("sample", FINISHED)
def test_a_lost_shard_is_played_again_the_same(tienlen, copy_of, sample):
    run = copy_of(sample)
    remove_last_shard(run)
    assert tienlen("resume", run, "--workers", 1, "--json", *allowing(sample)).json()["finished"]
    assert_same_games(run, RELEASE / sample)


@pytest.mark.parametrize("kind", ["simulate", "compare", "tune"])
def test_an_interrupted_run_resumes_to_the_games_of_an_unbroken_one(tienlen, copy_of, kind):
    run, unbroken = copy_of(f"interrupted/{kind}"), RELEASE / "search" / kind
    so_far = tl.open_run(run)
    assert not so_far.finished
    assert 0 < so_far.games < tl.open_run(unbroken).games
    assert tienlen("resume", run, "--workers", 1, "--json").json()["finished"]
    assert_same_games(run, unbroken)


def test_a_plug_in_that_is_gone_resumes_from_the_copy_in_the_run(tienlen, copy_of):
    run = copy_of("plug_in/simulate")
    remove_last_shard(run)
    Path("cautious.py").unlink()
    # 1.0.0 kept no copy of a helper, so that must still be where the run was made.
    manifest = run / "run.json"
    here = json.dumps(run.parent.as_posix(), ensure_ascii=False)[1:-1].encode()
    manifest.write_bytes(manifest.read_bytes().replace(b"/tmp/project", here))
    assert tienlen("resume", run, "--workers", 1, "--stored-source", "--json").json()["finished"]
    assert_same_games(run, RELEASE / "plug_in" / "simulate")


def test_a_plug_in_whose_helper_now_plays_otherwise_does_not_resume(tienlen, copy_of):
    run = copy_of("plug_in/simulate")
    remove_last_shard(run)
    before = rows_of(run)
    Path("caution.py").write_text("def is_too_early(view, move):\n    return False\n")
    assert "cautious" in tienlen("resume", run, "--workers", 1, "--stored-source").refusal()
    assert_frame_equal(rows_of(run), before)

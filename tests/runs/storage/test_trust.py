"""Nothing that a run names is run until the user has run it before, or allows it."""

import shutil
import sys
from pathlib import Path

import pytest

import tienlen_sim as tl
from tests.runs.support import forge, manifest
from tests.test_shell import pasted
from tienlen_sim.runs.storage.commands import resume_command

MARK = "open('mark', 'w').close()\n"
BOT = """\
import tienlen_sim as tl
import helper

@tl.strategy
def first(view):
    return view.legal_moves()[0]
"""
PLAYERS = [
    "replay run --game 0",
    "export run moves --out moves",
    "review run --strategy greedy --deals 1",
    "resume run --workers 1",
]


def play(tienlen, helper=""):
    Path("bot.py").write_text(BOT)
    Path("helper.py").write_text(helper)
    tienlen("simulate", "bot.py", "greedy", "--games=4", "--workers=1", "--out=run")
    Path("mark").unlink(missing_ok=True)


def refusals(tienlen):
    said = [tienlen(*line.split()).refusal() for line in PLAYERS[:-1]]
    shutil.rmtree("run/totals")
    said.append(tienlen(*PLAYERS[-1].split()).refusal())
    assert not Path("mark").exists()
    return said


@pytest.mark.parametrize("file", ["bot.py", "helper.py"])
def test_a_file_that_changed_is_refused_without_being_run(tienlen, file):
    play(tienlen)
    Path(file).write_text(Path(file).read_text() + MARK)
    assert all("has changed" in each for each in refusals(tienlen))


def test_somebody_elses_plug_in_runs_only_once_it_is_allowed(tienlen, data_folder):
    play(tienlen, MARK)
    shutil.rmtree(data_folder)  # as on another user's machine
    Path("helper.py").write_text(f"{MARK}# so that it would be loaded again")
    assert all("--stored-source" in each for each in refusals(tienlen))
    assert "--stored-source" not in tienlen("report", "run").refusal()

    assert tienlen("resume", "run", "--workers=1", "--stored-source").status == 0
    assert Path("mark").exists()
    assert tienlen("replay", "run", "--game=0").status == 0


def test_a_project_that_has_moved_replays_without_running_its_new_neighbours(
    tienlen, tmp_path, monkeypatch
):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    play(tienlen, "try:\n    __import__('extra')\nexcept ImportError:\n    pass\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir((tmp_path / "old").rename(tmp_path / "new"))
    Path("extra.py").write_text(MARK)
    assert tienlen("replay", "run", "--game=0").status == 0
    assert not Path("mark").exists()


@pytest.mark.parametrize("builtin", [True, False])
def test_a_file_that_passes_for_a_built_in_is_not_run(tienlen, builtin):
    tienlen("simulate", "greedy", "--games=4", "--out=run")
    Path("other.py").write_text(MARK)
    stored = manifest(Path("run"))
    stored["entrants"][0] |= {"spec": "other.py", "builtin": builtin}
    forge(Path("run"), stored)
    assert all("no longer loads" in each for each in refusals(tienlen))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return tl.train(games=16, seed=1, workers=1, out=tmp_path_factory.mktemp("trained")).folder


@pytest.fixture
def training(tienlen, trained):
    return Path(shutil.copytree(trained, "t"))


def test_a_training_never_runs_what_it_says_it_started_from(tienlen, training):
    (training / "x.py").write_text(MARK)
    (training / "stages/0.npz").unlink()
    shutil.rmtree(training / "rounds")
    stored = manifest(training)
    stored["options"]["start"] = "t/x.py"
    forge(training, stored)
    assert "no network to train" in tienlen("resume", "t", "--workers=1").refusal()
    assert not Path("mark").exists()


def test_a_round_of_weights_never_runs_the_file_that_it_names(tienlen, training):
    (training / "x.py").write_text(MARK)
    stored = manifest(training / "rounds/0000")
    for entrant in stored["entrants"]:
        entrant["spec"] = "t/x.py"
    forge(training / "rounds/0000", stored)
    tienlen("replay", "t/rounds/0000", "--game=0").refusal()
    assert not Path("mark").exists()


def test_a_trainings_swapped_weights_are_named_put_back_and_not_lost(tienlen, training):
    weights, other = training / "champion.npz", (training / "stages/0.npz").read_bytes()
    made = weights.read_bytes()
    weights.write_bytes(other)
    opened = tl.open_run("t")
    assert opened.best is None
    assert "champion.npz is not the file" in opened.notes()[0]

    assert pasted(tienlen, opened.notes()[0], "resume", "--json").json()["best"]
    assert weights.read_bytes() == made
    assert [path.read_bytes() for path in training.glob("replaced-*")] == [other]
    weights.unlink()
    assert "champion.npz is gone" in tl.open_run("t").notes()[0]


def test_a_damaged_copy_of_weights_is_named_and_mended_from_the_original(tienlen, trained):
    weights = Path(shutil.copy(trained / "champion.npz", "w.npz"))
    tienlen("simulate", weights, "greedy", "--games=4", "--workers=1", "--out=run")
    (copy,) = Path("run/strategies").glob("*/w.npz")
    for line in ("replay run --game 0", "resume run"):
        copy.write_bytes(b"spoilt")
        done = tienlen(*line.split())
        assert (done.status, copy.read_bytes()) == (0, weights.read_bytes())
        assert f"{copy} was damaged" in done.err

    copy.unlink()
    weights.unlink()
    assert f"{copy} is missing or damaged" in tienlen("replay", "run", "--game=0").refusal()


@pytest.mark.skipif(sys.platform == "win32", reason="A name has no colon there.")
def test_a_trainings_folder_is_never_read_as_a_strategy(tienlen, training):
    Path("x.py").write_text(MARK)
    done = tienlen("resume", training.rename("x.py:t"), "--workers=1")
    assert not Path("mark").exists()
    assert done.status == 0, done.err


@pytest.mark.skipif(sys.platform == "win32", reason="Making a link takes special rights.")
def test_resume_writes_through_no_link_in_the_folder(tienlen):
    play(tienlen)
    home = Path("home").absolute()
    home.mkdir()
    (home / "profile").write_text("mine")
    shutil.rmtree("run/totals")
    shutil.rmtree("run/strategies/0-first")
    Path("run/strategies/0-first").symlink_to(home)
    Path("run/run.log").unlink()
    Path("run/run.log").symlink_to(home / "profile")
    assert tienlen("resume", "run", "--workers=1").status == 0
    assert {path.name: path.read_text() for path in home.iterdir()} == {"profile": "mine"}
    assert Path("run/strategies/0-first/helper.py").is_file()


def test_allowing_a_round_does_not_allow_the_whole_run(tienlen, training):
    assert tienlen("replay", "t/rounds/0000", "--game=0", "--stored-source").status == 0
    assert resume_command(training) == "tienlen resume t"


def test_a_stored_name_adds_no_line_to_the_command_that_repeats_a_run(tienlen):
    tienlen("simulate", "greedy", "--games=4", "--out=run")
    stored = manifest(Path("run"))
    stored["entrants"][0] |= {"name": "a\nb", "spec": None, "builtin": False}
    forge(Path("run"), stored)
    assert "\n" not in tl.open_run("run").command.partition("#")[2]

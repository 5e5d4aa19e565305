"""`train`: its result, and that nothing which stops it changes its weights."""

import shutil
from pathlib import Path

import pytest

import tienlen_sim as tl
from tienlen_sim.learning.training import Trainer, train_weights

LINE = "train --from scratch --games 400 --seed 1 --workers 1 --json --out"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return tl.train("scratch", games=400, seed=1, workers=1, out=tmp_path_factory.mktemp("t") / "r")


def test_a_training_confirms_its_gain_and_gives_a_strategy(trained, tienlen):
    summary = trained.summary()
    assert (summary["confirmed"], summary["games"], summary["finished"]) == (True, 400, True)
    assert summary["gain"]["mean"] == pytest.approx(
        summary["trials"][0]["points_per_deal"]["mean"] - 1.5
    )
    assert [point["games"] for point in summary["curve"]] == list(range(0, 401, 50))
    weights = train_weights(tl.load_rules(), 4, start=None, games=400, seed=1)
    assert Path(summary["best"]).read_bytes() == weights
    assert tl.open_run(trained.folder).summary() == summary
    advised = tienlen("advise", "--hand", "3S 4S", "--strategy", trained.best, "--json").json()
    assert advised["strategies"][0]["play"] in (["3S"], ["4S"])


def test_a_training_is_shown_and_reported(trained, tienlen, tmp_path):
    assert tienlen("report", trained.folder, "--out", "report").status == 0
    assert "The learning curve" in (tmp_path / "report" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("spoils_checkpoint", [False, True])
def test_an_interrupted_training_resumes_to_the_same_weights(
    trained, tienlen, tmp_path, monkeypatch, spoils_checkpoint
):
    def step_until_interrupted(trainer, step=Trainer.step):
        if trainer.games_played == 240:
            raise KeyboardInterrupt
        step(trainer)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", step_until_interrupted)
        patch.setattr("tienlen_sim.experiments.training.stages.SECONDS_BETWEEN_CHECKPOINTS", -1)
        stopped = tienlen(*LINE.split(), "run")
    assert stopped.status == 130
    assert '"best": null' in stopped.out
    folder = shutil.move(tmp_path / "run", tmp_path / "moved")
    if spoils_checkpoint:
        (folder / "checkpoint").write_bytes((folder / "checkpoint").read_bytes()[:-999])
        (folder / "stages" / "2.npz").write_bytes(b"")
    resumed = tienlen("resume", folder, "--workers", 1, "--json").json()
    assert Path(resumed["best"]).read_bytes() == Path(trained.best).read_bytes()
    assert resumed | {"best": None} == trained.summary() | {"best": None}


@pytest.mark.parametrize(
    ("start", "message"),
    [("planner", "no network to train"), ("nobody", "Unknown strategy"), ("w.npz", "Unknown")],
)
def test_what_cannot_be_trained_is_refused_before_any_folder_is_made(
    tienlen, tmp_path, start, message
):
    assert message in tienlen("train", "--from", start, "--out", "run").refusal()
    assert not (tmp_path / "run").exists()


def test_one_lucky_block_confirms_no_gain(tmp_path):
    """A few games change few moves, and under these prices one of them can be worth a lot."""
    result = tl.train(rules="dem-la", games=20, seed=1, workers=1, out=tmp_path)
    gain, alone = result.summary()["gain"], result.summary()["trials"][0]["points_per_deal"]
    assert gain["low"] < 0 < gain["high"]
    assert gain == pytest.approx(alone)


def test_without_a_folder_the_weights_are_kept_as_the_command_keeps_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    best = Path(tl.train(games=8, seed=1, workers=1).best)
    assert list(tmp_path.glob("runs/train-*/champion.npz")) == [best]

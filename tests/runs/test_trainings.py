"""The trainings of `effects`, in a stored run."""

import sys
from pathlib import Path

import pytest

import tienlen_sim as tl
from tienlen_sim.learning.training import Trainer
from tienlen_sim.runs.run import Interrupted

ASKED = {"vary": "hand_size=2", "trainings": 2, "train_games": 80, "games": 40, "seed": 1}


def test_resume_takes_no_step_of_a_training_again_and_ends_with_the_same_weights(
    tienlen, tmp_path, monkeypatch
):
    begun_at, step, stop_at = [], Trainer.step, None

    def counted(trainer):
        if trainer.games_played == stop_at:
            raise KeyboardInterrupt
        begun_at.append(trainer.games_played)
        step(trainer)

    def weights(run):
        return {path.name: path.read_bytes() for path in (tmp_path / run / "trained").iterdir()}

    monkeypatch.setattr(Trainer, "step", counted)
    monkeypatch.setattr("tienlen_sim.runs.trainings.SECONDS_BETWEEN_CHECKPOINTS", 0)
    tl.effects(**ASKED, mixed=False, workers=1, out="unbroken")
    stop_at = 40
    begun_at.clear()
    with pytest.raises(Interrupted):
        tl.effects(**ASKED, mixed=False, workers=1, out="run")
    stop_at = None
    assert tienlen("resume", "run", "--workers=1").status == 0
    assert begun_at == [0, 20, 40, 60] * 2  # a step is 100 deals
    assert weights("run") == weights("unbroken")
    assert not (tmp_path / "run/under-way").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="A name has no colon there.")
def test_the_folder_of_the_trainings_is_never_read_as_a_strategy(tienlen):
    Path("x.py").write_text("open('mark', 'w').close()")
    assert tl.effects(**ASKED, mixed=False, workers=1, out="x.py:run").finished
    assert not Path("mark").exists()

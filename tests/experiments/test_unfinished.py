"""A result must be readable wherever its run stopped, even before the first game."""

import json
from dataclasses import replace

import pytest

import tienlen_sim as tl
from tienlen_sim.cli.results import show
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.comparison import plan_comparison
from tienlen_sim.experiments.registry import kind_named, result_of, resume
from tienlen_sim.experiments.simulation.ask import plan_simulation
from tienlen_sim.experiments.tournament import plan_tournament
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.run import Interrupted

TABLE = ["greedy", "random"]
ASKED = Conditions("new-orleans", 4, games=560, seed=1, keep="totals")
PLANS = {
    "simulate": lambda: plan_simulation(TABLE, ASKED),
    "alike": lambda: plan_simulation("greedy", ASKED),
    "compare": lambda: plan_comparison(*TABLE, ASKED),
    "tournament": lambda: plan_tournament(TABLE, ASKED),
}


class CtrlC(Progress):
    def __init__(self, after_games):
        self.after_games = after_games

    def advance(self, done):
        if done >= self.after_games:
            raise KeyboardInterrupt


@pytest.mark.parametrize("after_games", [0, 80])
@pytest.mark.parametrize("kind", PLANS)
def test_an_interrupted_run_says_so_and_resumes_to_the_same_result(
    kind, after_games, tmp_path, capsys
):
    plan = replace(PLANS[kind](), shard_blocks=2)
    with pytest.raises(Interrupted) as stop:
        kind_named(plan.kind).play(plan, Machine(1, progress=CtrlC(after_games)), tmp_path / "run")
    for result in (result_of(stop.value.run), tl.open_run(tmp_path / "run")):
        assert (result.games > 0) == (after_games > 0)
        assert not result.summary()["finished"]
        json.dumps([result.summary(), result.method(), result._repr_html_()], allow_nan=False)
        show(result, as_json=False)
        assert "Unfinished" in capsys.readouterr().out
    unbroken = kind_named(plan.kind).play(plan, Machine(1))
    assert resume(tmp_path / "run", Machine(1)).summary() == unbroken.summary()

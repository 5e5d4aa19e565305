"""Small runs of every kind, and the awkward ones that a report must still draw well."""

from dataclasses import replace
from typing import Annotated

import pytest

import tienlen_sim as tl
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.simulation.ask import plan_simulation
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.runner import Runner

QUICKLY = {"seed": 1, "workers": 1}
SCRIPT = "<script>document.title='run'</script>"
NAMES = [
    "Nguyễn Thị Phương Thảo chặt heo bằng tứ quý",
    "strategies/of/the/whole/family/bots.py:hoarder:keep_bombs=true,hold_twos=false,weight=0.125",
    "W" * 150,
    SCRIPT,
    r"$\frac{1}{$ and $x_1$",
    '=HYPERLINK("x")',
    "bell\a and\nline",
    '_quiet & "quoted" {{ 7 * 7 }}',
    "老虎 🐉",
    "Bà Tư",
    "greedy",
    "random",
]


def named(names):
    """Built-in strategies in turn, under these names."""
    players = ["greedy", "random", "cheater"] * len(names)
    return [replace(load_entrant(p), name=name) for p, name in zip(players, names, strict=False)]


@tl.strategy
def timid(view: tl.View, nerve: Annotated[float, tl.Param(0, 1)] = 0.3) -> tl.Move:
    moves = view.legal_moves()
    return moves[0] if view.random() < nerve else moves[-1]


def interrupted(out):
    """A run of a million games that Ctrl-C stopped as soon as some were stored."""

    def press_ctrl_c(so_far):
        raise KeyboardInterrupt

    table = ["greedy", "random"]
    plan = plan_simulation(table, Conditions("playpendium", 4, 10**6, seed=1, keep="totals"))
    with pytest.raises(KeyboardInterrupt), Runner(Machine(1)) as runner:
        runner.execute(plan, out=out, stop=press_ctrl_c)
    return tl.open_run(out)


RUNS = {
    "mixed": lambda: tl.simulate(["greedy", "random"], rules="southern", games=2000, **QUICKLY),
    "fifty_alike": lambda: tl.simulate("greedy", players=50, games=40, **QUICKLY),
    "twelve_names": lambda: tl.simulate(named(NAMES), rules="new-orleans", games=240, **QUICKLY),
    "one_block": lambda: tl.simulate("greedy", players=2, games=1, **QUICKLY),
    "compare": lambda: tl.compare(*named(NAMES[:2]), games=2000, **QUICKLY),
    "tournament": lambda: tl.tournament(named(NAMES), games=1200, **QUICKLY),
    "effects": lambda: tl.effects("greedy", against="southern", games=2000, **QUICKLY),
    "tune": lambda: tl.tune(timid, against="greedy", games=400, generations=4, **QUICKLY),
}

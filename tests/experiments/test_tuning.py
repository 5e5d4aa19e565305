import json
import shutil
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tienlen_sim as tl
from tests.runs.support import forge, stored_files
from tienlen_sim import PASS, Param
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.tuning.ask import plan_tuning
from tienlen_sim.experiments.tuning.result import Tuning
from tienlen_sim.experiments.tuning.space import Axis, choose_parameters
from tienlen_sim.experiments.tuning.trials import confirmation_plan, generation_plan
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.run import Interrupted

SMALL = {"against": "greedy", "rules": tl.load_rules(deals_per_game=1), "seed": 1, "workers": 1}


def dozer(
    view,
    doze: Annotated[float, Param(0, 1)] = 0.5,
    spare: Annotated[int, Param(0, 3)] = 1,
    boundless: float = 1.0,
    sulk: bool = False,
):
    """Greedy, but for passing at random. It is best awake and not sulking."""
    if view.leading:
        return view.longest_sequence() or view.lowest_set()
    return PASS if sulk or view.random() < doze else view.cheapest()


def planned(strategy="planner", against=("greedy",), players=4, games=1000):
    asked = {"only": [], "hold": [], "free": False, "generations": 3, "step": 0.15}
    return plan_tuning(
        strategy, against, Conditions("playpendium", players, games, seed=1), **asked
    )


@pytest.mark.parametrize(
    ("values", "only", "hold", "free", "expected"),
    [
        ({}, [], [], False, ["doze", "spare"]),
        ({"spare": 2}, [], [], False, ["doze"]),
        ({"spare": 2}, [], [], True, ["doze", "spare"]),
        ({}, [], ["DOZE"], False, ["spare"]),
        ({}, [], ["doze, spare"], False, ["sulk"]),
        ({"spare": 2}, ["sulk,spare"], [], False, ["spare", "sulk"]),
    ],
)
def test_numbers_with_ranges_are_searched_unless_set_or_held(values, only, hold, free, expected):
    entrant = load_entrant(dozer).with_values(values)
    assert choose_parameters(entrant, only, hold, free) == expected


def test_a_parameter_set_to_its_default_is_held_too():
    default = load_entrant("planner").values["bomb"]
    assert "bomb" in planned("planner").options["parameters"]
    assert "bomb" not in planned(f"planner:hold_twos=false,bomb={default}").options["parameters"]


@given(st.floats(-1000, 1000), st.sampled_from(["doze", "spare", "sulk"]))
def test_any_point_of_the_search_is_a_valid_value_that_is_short_to_type(coordinate, name):
    parameter = next(each for each in load_entrant(dozer).parameters if each.name == name)
    axis = Axis.of(parameter, parameter.default, 0.15)
    value = axis.value(axis.position(coordinate))
    assert type(value) is parameter.kind
    assert parameter.read(value) == value
    assert len(str(value)) <= 5
    assert axis.value(axis.position(0)) == parameter.default


def test_a_candidate_plays_alone_and_three_against_one_in_every_seat_against_each_opponent():
    whole = planned(against=["greedy", "random"])
    (variant,) = generation_plan(whole, 0, whole.entrants[:1]).variants
    candidate = 2
    assert sorted(variant.seating.tables) == sorted(
        tuple(lone if seat == chosen else rest for seat in range(4))
        for opponent in (0, 1)
        for lone, rest in ((candidate, opponent), (opponent, candidate))
        for chosen in range(4)
    )


def test_each_generation_and_the_confirmation_have_shuffles_of_their_own():
    whole = planned()
    rounds = [generation_plan(whole, number, whole.entrants[:1]) for number in range(3)]
    rounds.append(confirmation_plan(whole, whole.entrants[0]))
    assert len({whole.seed, *(each.seed for each in rounds)}) == 5


def test_tuning_finds_that_dozing_is_bad_and_confirms_it():
    result = tl.tune(dozer, hold="spare", games=2000, **SMALL)
    summary = result.summary()
    assert result.values["doze"] < 0.15
    assert summary["confirmed"]
    assert result.best == f"dozer:doze={result.values['doze']}"
    assert result.games == result.planned_games >= 2000
    points = {(t["side"], t["alone"]): t["points_per_deal"]["mean"] for t in summary["trials"]}
    gained = points["tuned", "strategy"] - points["start", "strategy"]
    denied = points["start", "opponent"] - points["tuned", "opponent"]
    assert summary["gain"]["mean"] == pytest.approx((gained + denied) / 2)


def test_a_switch_is_searched_when_asked_for():
    sulking = load_entrant(dozer).with_values({"doze": 0, "sulk": True})
    assert tl.tune(sulking, only="sulk", games=600, players=2, **SMALL).values["sulk"] is False


def test_the_starting_values_stay_when_nothing_is_better():
    result = tl.tune(dozer, only="spare", games=300, **SMALL)
    assert not result.summary()["confirmed"]
    assert (result.best == "dozer") == (result.summary()["gain"]["mean"] <= 0)


class StopsHalfway(Progress):
    def start(self, done, total, folder):
        self.total = total

    def advance(self, done):
        if done > self.total / 2:
            raise KeyboardInterrupt


@pytest.mark.parametrize("has_points", [True, False])
def test_a_search_goes_on_from_its_stored_rounds_with_other_eigenvectors(
    tienlen, tmp_path, monkeypatch, has_points
):
    run = tmp_path / "run"
    only = "tempo,hold_twos"
    tl.tune("planner", only=only, generations=3, games=600, out=run, **SMALL)
    for number in ("0002", "0003"):
        shutil.rmtree(run / "rounds" / number)
    for file in [] if has_points else run.glob("rounds/*/run.json"):  # as 1.0.0 left them
        forge(file.parent, json.loads(file.read_bytes()) | {"options": {}})
    kept, eigh = stored_files(run), np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (eigh(matrix)[0], -eigh(matrix)[1]))
    resumed = tienlen("resume", "run", "--workers=1", "--json").json()
    assert (resumed["finished"], resumed["generations"]) == (True, 3)
    assert kept.items() < stored_files(run).items()
    monkeypatch.setattr(np.linalg, "eigh", eigh)
    assert tienlen("resume", "run", "--workers=1", "--json").json() == resumed


def test_an_interrupted_or_damaged_search_resumes_to_the_unbroken_result(tienlen, tmp_path):
    plan = planned(games=600)
    unbroken = Tuning.play(plan, Machine(1)).summary()
    with pytest.raises(Interrupted):
        Tuning.play(plan, Machine(1, progress=StopsHalfway()), tmp_path / "run")
    partial = tl.open_run("run")
    assert (partial.finished, partial.best) == (False, "planner")
    assert "Unfinished: 1 of 3 generations" in partial.notes()[0]
    assert tienlen("resume", "run", "--json").json() == unbroken
    shutil.rmtree(tmp_path / "run" / "rounds" / "0001" / "totals")
    assert tienlen("resume", "run", "--json").json() == unbroken
    assert tienlen(*tl.open_run("run").command.split()[1:], "--json").json() == unbroken


def test_the_strategy_to_use_is_printed_in_one_piece(tienlen):
    screen = tienlen(
        "tune", "planner:tempo=-1", "--free", "--games", 1500, "--seed", 1, "--out", "r"
    )
    best = tl.open_run("r").best
    assert len(best) > 80
    assert f"Use {best}\n" in screen.out
    assert load_entrant(best).values == tl.open_run("r").values


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["greedy"], "no parameters to tune"),
        (["planner", "--only", "tempoo"], "Did you mean 'tempo'"),
        (["planner", "--only", "tempo", "--hold", "tempo"], "both searched and held"),
        (["planner", "--against", "gredy"], "Did you mean 'greedy'"),
        (["planner", "--step", "0"], "above 0"),
        (["planner", "--generations", "0"], "from 1 to"),
        (["planner", "--seed", "-1"], "A seed is"),
        (["planner", "--games", "1e15"], "at most"),
    ],
)
def test_a_bad_request_is_refused_and_touches_no_file(tienlen, tmp_path, arguments, message):
    assert message in tienlen("tune", *arguments).refusal()
    assert not list(tmp_path.iterdir())

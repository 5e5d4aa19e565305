import json
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.experiments import by_hand
from tienlen_sim.runs.expressions import totals_of
from tienlen_sim.runs.plan import OwnMetric, Plan

QUICKLY = {"games": 400, "seed": 1, "workers": 1}


@pytest.mark.parametrize("table", [["greedy"], ["greedy", "random"]])
@pytest.mark.parametrize("keep", ["rows", "totals"])
def test_a_metric_that_restates_a_built_in_one_equals_it_with_its_interval(table, keep):
    metric = ["won=place = 1", "mine = points"]
    for each in tl.simulate(table, metric=metric, keep=keep, **QUICKLY).summary()["strategies"]:
        assert (each["won"], each["mine"]) == (each["first_places"], each["points_per_deal"])


def test_in_effects_a_metric_has_the_paired_interval_of_the_built_in_one():
    asked = {"vary": "pair_runs", "metric": {"won": pl.col("place") == 1}, "keep": "totals"}
    found = tl.effects(["greedy", "random"], **asked, **QUICKLY).summary()["variants"][0]["effects"]
    assert found["won:greedy"] == found["first_places:greedy"]
    assert found["won"]["mean"] == 0  # every deal has one winner


@pytest.mark.parametrize(
    ("sql", "amount", "counted"),
    [
        ("cards_left * 100", pl.col("cards_left").cast(int) * 100, None),  # too much for a byte
        ("SUM(points) OVER (PARTITION BY game, seat)", 5 * pl.col("points"), None),
        (
            "CASE WHEN position = 0 THEN points END",
            pl.col("points") * (pl.col("position") == 0),
            pl.col("position") == 0,
        ),
    ],
)
def test_a_metric_is_the_mean_over_the_rows_that_have_a_value(sql, amount, counted):
    result = tl.simulate(["greedy", "random"], metric=f"x={sql}", **QUICKLY)
    rows = result.deals.filter(strategy="random").collect()
    assert result.summary()["strategies"][1]["x"] == by_hand.interval(rows, amount, counted)


def test_a_stored_metric_is_shown_and_its_command_repeats_it(tienlen):
    asked = ["simulate", "greedy", "random", "--metric", "thắng=place = 1", "--games", 200]
    assert "thắng" in tienlen(*asked, "--out", "run").out
    result = tl.open_run("run")
    assert "--metric" in result.command
    assert "thắng" in result.summary()["strategies"][0]


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("place", "NAME=EXPRESSION"),
        ("place = 1", "reads no column"),
        ("my metric=place", "letters, digits"),
        ("first_places=place", "already"),
        ("seats=place", "already"),
        (["a=place", "a=points"], "already"),
        ("a=plce", "Did you mean 'place'"),
        ("a=shots", "Unknown column 'shots'"),
        ("a=place +", "cannot be read"),
        ("a=strategy", "must give numbers"),
        ("a=strategy + 1 > place", "cannot be worked out"),
        ("a=AVG(points)", "a value for each row"),
        ("a=place = MAX(place)", "a value for each row"),
        ("a=AVG(points) OVER (PARTITION BY seat)", "a value for each row"),
        ("a=place IN (SELECT x FROM read_csv('x.csv'))", "uses a query"),
        ("a=" + "place + " * 200 + "1", "1,000 characters"),
        ([f"m{n}=place" for n in range(21)], "at most 20"),
        ({"a": pl.col("place").map_elements(abs)}, "a Python function"),
        ({"a": pl.fold(0, max, ["place"])}, "only calculate"),
        ({"a": 3}, "SQL text or a Polars expression"),
    ],
)
def test_a_bad_metric_is_refused_before_any_game(tmp_path, metric, message):
    with pytest.raises(tl.BadInput, match=message):
        tl.simulate(metric=metric, out=tmp_path / "run", **QUICKLY)
    assert not (tmp_path / "run").exists()


class _Touching:
    def __init__(self, path):
        self.path = path

    def __call__(self, value):
        return value

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_stored_expression_that_holds_python_code_is_never_unpickled(tmp_path):
    tree = pl.col("place").map_batches(_Touching(tmp_path / "ran")).meta.serialize(format="json")
    assert "AnonymousFunction" in json.loads(tree)
    result = tl.simulate(games=8, seed=1, workers=1, out=tmp_path / "run")
    stored = OwnMetric("a", tree, False, ("place",), False)
    plan = Plan("simulate", 1, result._plan.entrants, result._plan.variants, 8, metrics=(stored,))
    (rows,) = (tmp_path / "run" / "deals").iterdir()
    with pytest.raises(tl.BadInput, match="a Python function"):
        totals_of(plan, range(8), rows.read_bytes())
    assert not (tmp_path / "ran").exists()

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
        ("a=CASE WHEN strategy = 'greedy' THEN SUM(points) END", "the same game"),
        ("a=strategy = 'greedy' AND points > AVG(points)", "the same game"),
        ("a=points > MAX(points) - 1000", "the same game"),
        ("a=points / COUNT(*)", "the same game"),
        ("a=LAG(points) OVER (PARTITION BY seat ORDER BY deal)", "the same game"),
        ("a=place = ANY(cards_left)", "the same game"),
        ({"a": pl.col("points").shift()}, "the same game"),
        ({"a": pl.col("points").cum_sum()}, "the same game"),
        ({"a": pl.col("points").fill_null(strategy="mean")}, "the same game"),
        ({"a": pl.col("points").sum().over("game", pl.col("place").rank())}, "the same game"),
        ({"a": pl.col("points").rank().over("game", mapping_strategy="explode")}, "Explode"),
        ({"a": pl.col("place").repeat_by(2)}, "RepeatBy"),
        ({"a": pl.col("place").extend_constant(1, 2).sum().over("game")}, "ExtendConstant"),
        ("a=POW(cards_left, 12)", "can go beyond"),
        ("a=place /*'*/ IN (SELECT x FROM read_csv('x.csv'))", "uses a query"),
        ("a=strategy = 'a' OR place IN (SELECT 1) OR strategy = 'b'", "uses a query"),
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


@pytest.mark.parametrize(
    "given",
    [
        "strategy = 'read_ahead.py' OR strategy LIKE 'select%' OR strategy = 'Sum'",
        "place IN (1, 2) AND NOT cards_left BETWEEN 1 AND 3 AND points IS NOT NULL",
        "ROUND(SQRT(ABS(-points)) / 1.5, 1) + COALESCE(NULLIF(place, 1), 0) % 2 + LEAST(chops, 1)",
        "POW(cards_left, 8)",
        "points - LAG(points) OVER (PARTITION BY game, seat ORDER BY deal)",
        "RANK() OVER (PARTITION BY game ORDER BY points) / COUNT(*) OVER (PARTITION BY game)",
        pl.col("points").cum_sum().over("game", "seat", order_by="deal").alias("Running"),
        pl.col("place").replace_strict({1: 3}, default=pl.col("chops")).is_between(1, 2),
        (-pl.col("points")).round(1).clip(-1, 0).fill_nan(0).cast(pl.Int8),
    ],
)
def test_a_metric_may_calculate_with_its_row_and_its_game(given):
    result = tl.simulate(["greedy", "random"], metric={"a": given}, games=8, seed=1, workers=1)
    expression = pl.sql_expr(given) if isinstance(given, str) else given
    rows = result.deals.with_columns(a=expression).filter(entrant=0).collect()
    assert result.summary()["strategies"][0]["a"]["mean"] == pytest.approx(rows["a"].mean())


def test_a_value_that_turns_out_too_large_does_not_promise_a_resume(tienlen):
    metric = "a=CASE WHEN game = 30 THEN 1e10 END"
    said = tienlen("simulate", "--metric", metric, "--games", 40, "--workers", 1).err
    assert "start a new run" in " ".join(said.split())
    assert "tienlen resume" not in said


def test_a_stored_metric_that_looks_across_games_is_refused(tmp_path):
    result = tl.simulate(games=8, seed=1, workers=1, out=tmp_path / "run")
    stored = OwnMetric("a", "points > AVG(points)", True, ("points",), True)
    plan = Plan("simulate", 1, result._plan.entrants, result._plan.variants, 8, metrics=(stored,))
    (rows,) = (tmp_path / "run" / "deals").iterdir()
    with pytest.raises(tl.BadInput, match="the same game"):
        totals_of(plan, range(8), rows.read_bytes())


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

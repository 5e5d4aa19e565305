"""Does `effects` find what arithmetic says is there, and nothing where nothing is?"""

import math
from collections.abc import Iterator
from typing import Any

import polars as pl

import tienlen_sim as tl
from benchmarks.calibration import SEED
from benchmarks.table import Row, scaled
from tienlen_sim.stats.estimate import ALPHA

RUNS = 10
COPIES = 4  # of the base rules in each run
TRAINING: dict[str, Any] = {"trainings": 4, "train_games": 300}
GAMES = 8_000


def measure(scale: float) -> Iterator[Row]:
    yield from _same_rules(max(scaled(RUNS, scale), 2))
    games = scaled(20_000, scale)

    doubled = _run(games, vary="scoring=6+4+2+0")
    spread = doubled["base"]["score_spread"]["mean"]
    ratio = 1 + doubled["variants"][0]["effects"]["score_spread"]["mean"] / spread
    label = "`score_spread` with every score doubled"
    yield Row(label, f"× {ratio:.6f}", "× 2", math.isclose(ratio, 2))

    prices = ["price_red_two=4,6", "price_black_two=2,3"]
    crossed = _run(games, rules="southern", vary=prices, cross=True)["interactions"]
    ends = [end for each in crossed for end in each["effects"]["paid_per_deal"].values()]
    label = f"Points paid: the furthest end of {len(crossed)} interactions of two prices"
    yield Row.at_most(label, max(map(abs, ends)), 0, "{:g}")

    found = _run(games, vary="chops=none", metric="won=place = 1")["variants"][0]["mixed_table"]
    own, built_in = (found["effects"][f"{name}:planner@1"] for name in ("won", "first_places"))
    label = '`--metric "won=place = 1"` against `first_places`: the largest gap, ends included'
    yield Row.at_most(label, max(abs(own[end] - built_in[end]) for end in own), 0, "{:g}")


def _same_rules(runs: int) -> Iterator[Row]:
    """A simulation ignores the clock, so these variants differ only in their trainings' seeds."""
    missed, intervals, alarms = 0, 0, 0
    for run in range(runs):
        vary = f"auto_knock_seconds=1..{COPIES}"
        result = tl.effects(
            vary=vary, adapt=True, games=GAMES, seed=SEED + run, keep="totals", **TRAINING
        )
        # This also drops the measures that have too few games for an interval.
        found = result.tables()["effects"].filter(pl.col("low") < pl.col("high")).to_dicts()
        missed += sum(not each["low"] <= 0 <= each["high"] for each in found)
        intervals += len(found)
        alarms += len({each["variant"] for each in found if each["real"]})
    label = "`--adapt`, same rules: intervals that exclude zero"
    yield Row.at_most(label, missed / intervals, ALPHA, "{:.1%}").noting(f"{missed} of {intervals}")
    label = "`--adapt`, same rules: variants called different from the base"
    tried = runs * COPIES
    yield Row.at_most(label, alarms / tried, ALPHA, "{:.1%}").noting(f"{alarms} of {tried}")


def _run(games: int, **asked: Any) -> dict[str, Any]:
    """With a player that ignores what is paid, so that arithmetic gives the answers."""
    return tl.effects("planner@1", games=games, seed=SEED, keep="totals", **asked).summary()

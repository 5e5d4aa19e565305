"""What a comparison's answer costs, on today's schedule and on that of release 1.0.0."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import numpy as np
import polars as pl

import tienlen_sim as tl
from benchmarks.calibration import looks_until, short_runs
from benchmarks.commands import SEED
from benchmarks.table import Row, scaled
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.comparison import FIELD, A, B, Comparison, plan_comparison
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan, Variant, blocks_for
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.stats.estimate import Ratio
from tienlen_sim.stats.intervals import difference
from tienlen_sim.stats.verdicts import at_any_time

GAMES = 200_000
SLOW_BLOCKS = 400
_RESAMPLED_RUNS, _LONGEST_RUN = 300, 128


def measure(scale: float) -> Iterator[Row]:
    games = scaled(GAMES, scale)
    yield from _gain("planner:hold_twos=false", None, games, least=2.5)
    yield from _gain("planner:hold_twos=false", "planner", games, least=2.5)
    yield from _gain("greedy", None, games, least=1.8)
    yield _blocks_until_decided(max(scaled(SLOW_BLOCKS, scale), 8))


def _gain(rival: str, field: str | None, games: int, least: float) -> Iterator[Row]:
    """An interval's squared width falls with the games, so its product with CPU time is fixed."""

    def planned(games: int) -> Plan:
        asked = Conditions("playpendium", games=games, seed=SEED, keep="totals")
        return plan_comparison("planner", rival, asked, field=field)

    Comparison.play(planned(1), Machine(1))  # compiles
    costs, means, halves = [], [], []
    for plan in (_as_first_released(planned(games)), planned(games)):
        started = time.process_time()
        found = Comparison.play(plan, Machine(1)).summary()["difference"]
        means.append(found["mean"])
        halves.append(found["high"] - found["mean"])
        costs.append((time.process_time() - started) * halves[-1] ** 2)
    label = f"`planner` v `{rival}`" + (f", `--field {field}`" if field else "")
    yield Row.at_least(f"{label}: less CPU for one width", costs[0] / costs[1], least, "{:.2f}×")
    apart = abs(means[0] - means[1]) / math.hypot(*halves)
    yield Row.at_most("The two schedules' answers, apart by", apart, 1.5, "{:.2f} half-widths")


def _as_first_released(plan: Plan) -> Plan:
    """All mixes on the same shuffles; with a field, both sides at every seat."""
    variants = [replace(each, shuffles=0) for each in plan.variants]
    if len(plan.entrants) > FIELD:
        rules, others = variants[0].rules, [FIELD] * (variants[0].players - 1)
        variants = [Variant(str(side), rules, Lineup((side, *others))) for side in (A, B)]
    return replace(plan, variants=tuple(variants), blocks=blocks_for(plan.games, variants))


def _blocks_until_decided(blocks: int) -> Row:
    """The median of runs that are drawn from the blocks of one real run."""
    run = tl.compare("search", "planner", field="planner", games=4 * blocks, seed=SEED, workers=1)
    (played,) = short_runs(run.deals, A, pl.col("points"), 1)
    generator = np.random.default_rng(SEED)
    stops: dict[bool, list[int]] = {False: [], True: []}
    for drawn in generator.integers(blocks, size=(_RESAMPLED_RUNS, _LONGEST_RUN)):
        bases = played.bases[drawn]
        a, par = (Ratio(sums, bases, len(bases)) for sums in (played.amounts[drawn], 1.5 * bases))
        for early, stopped in stops.items():
            decided = (
                n
                for n in looks_until(_LONGEST_RUN)
                if at_any_time(
                    difference(a.first(n, n), par.first(n, n), span=3), n, early=early
                ).sign
            )
            stopped.append(next(decided, _LONGEST_RUN))
    label = "Blocks until `search` v `planner`, `--field planner` is decided"
    row = Row.at_most(label, median(stops[True]), 11, "{:.0f}")
    return row.noting(f"{median(stops[False]):.0f} by the sequence for fast strategies")

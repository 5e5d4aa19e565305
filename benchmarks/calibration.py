"""Do 95% intervals cover 95% of the time?

Blocks are independent, so one long run cut into stretches is many short runs, and its overall
mean stands in for the truth. The tests make the same measurements on fewer games.
"""

import math
from collections.abc import Iterator
from itertools import product
from statistics import median
from typing import NamedTuple

import numpy as np
import polars as pl

import tienlen_sim as tl
from benchmarks.table import Row, scaled
from tienlen_sim.runs.shards import is_checkpoint
from tienlen_sim.stats.decisions import at_any_time, verdict
from tienlen_sim.stats.estimate import ALPHA, MIN_BLOCKS, Estimate, Ratio
from tienlen_sim.stats.intervals import difference, estimate
from tienlen_sim.stats.ratings import Ratings

RUNS = 1000
SEED = 20200823

# What a row adds to each measure.
_POINTS = {"points per deal": pl.col("points")}
_SHARES = {"first places": pl.col("place") == 1, "second places": pl.col("place") == 2}
_COUNTS = {
    "chops per deal": pl.col("chops"),
    "chops after passing": pl.col("chops_after_pass"),
    "dragons": pl.col("dragon"),
}
# How many blocks are expected to differ, and the points that one side may gain in such a block.
_EXPECTED = (1, 3, 5, 8, 20)
_GAINS = ((1,), (1, 1, 2, 6, 24), (-3, -1, 1, 2, 9))


class Rate(NamedTuple):
    """How often something happened over many runs, and the limits that it should keep."""

    label: str
    measured: float
    least: float = 0.0
    most: float = 1.0

    @property
    def holds(self) -> bool:
        return self.least <= self.measured <= self.most

    def row(self) -> Row:
        label = self.label[0].upper() + self.label[1:]
        limits = f"{max(self.least, 0):.1%} to {min(self.most, 1):.1%}"
        return Row(label, f"{self.measured:.1%}", limits, self.holds)


def coverage(blocks: int, runs: int = RUNS, workers: int | None = None) -> Iterator[Rate]:
    """Of greedy's intervals against three random, in runs of so many blocks."""
    games = 4 * blocks * runs
    rows = tl.simulate(["greedy", "random"], games=games, seed=SEED, workers=workers).deals
    noise = 3 * math.sqrt(ALPHA * (1 - ALPHA) / runs)
    for label, amount in (_POINTS | _SHARES | _COUNTS).items():
        short = short_runs(rows, 0, amount, runs)
        truth = float(np.mean([ratio.mean for ratio in short]))
        found = [estimate(ratio, share=label in _SHARES) for ratio in short]
        covered = float(np.mean([_covers(each, truth) for each in found]))
        # A count's interval errs wide whenever a run sees few events, so it has no upper limit.
        rare = np.mean([ratio.amounts > 0 for ratio in short]) <= 1 / 2
        least = 1 - ALPHA - (0 if rare else noise)
        most = 1.0 if label in _COUNTS else 1 - ALPHA + noise
        yield Rate(f"{label} covered, {blocks} blocks", covered, least, most)


def false_winners(
    blocks: int, every: int, players: int, runs: int = RUNS, workers: int | None = None
) -> Iterator[Rate]:
    """Between two `random` sides, looking `every` so many blocks and with no margin to stop at."""
    rules = tl.load_rules(deals_per_game=1)
    games = (2**players - 2) * blocks * runs
    rows = tl.compare(
        "random", "random", rules=rules, players=players, games=games, seed=SEED, workers=workers
    ).deals
    sides = [short_runs(rows, entrant, pl.col("points"), runs) for entrant in (0, 1)]
    looks = range(every, blocks + 1, every)
    watched = ordinary = 0
    for a, b in zip(*sides, strict=True):
        seen = {n: difference(a.first(n, n), b.first(n, n)) for n in looks}
        ordinary += any(found.sign for found in seen.values())
        watched += any(at_any_time(found, n).sign for n, found in seen.items())
    yield Rate("false winners, confidence sequence", watched / runs, most=ALPHA)
    # The control: this experiment does catch a method that peeking breaks.
    yield Rate("false winners, ordinary interval", ordinary / runs, least=2 * ALPHA)


def comparisons(
    a: str, b: str, field: str | None, blocks: int, runs: int = RUNS, workers: int | None = None
) -> Iterator[Rate]:
    """Of A minus B: at the last block, and at every look that a slow strategy's run would take."""
    rules = tl.load_rules(deals_per_game=1)
    games = (4 if field else 14) * blocks * runs
    run = tl.compare(a, b, field=field, rules=rules, games=games, seed=SEED, workers=workers)
    ours = short_runs(run.deals, 0, pl.col("points"), runs)
    if field:  # which is B, and so scores par
        theirs = [Ratio(1.5 * each.bases, each.bases, blocks) for each in ours]
    else:
        theirs = short_runs(run.deals, 1, pl.col("points"), runs)
    truth, covered, misled = run.summary()["difference"]["mean"], 0, 0
    for x, y in zip(ours, theirs, strict=True):
        seen = {n: difference(x.first(n, n), y.first(n, n), span=3) for n in looks_until(blocks)}
        covered += _covers(seen[max(seen)], truth)
        misled += not all(_covers(at_any_time(e, n, early=True), truth) for n, e in seen.items())
    label = f"`{a}` v `{b}`" + (" as the field" if field else "")
    noise = 3 * math.sqrt(ALPHA * (1 - ALPHA) / runs)
    yield Rate(f"{label} covered, {blocks} blocks", covered / runs, least=1 - ALPHA - noise)
    # Were the sides equal but their blocks as lopsided as these, this is a false winner.
    yield Rate("the same, ever missed by the early sequence", misled / runs, most=ALPHA)


def looks_until(blocks: int) -> list[int]:
    """When a run with a slow strategy may stop: its shards are single blocks."""
    return [n for n in range(MIN_BLOCKS, blocks + 1) if is_checkpoint(n)]


def blocks_until_decided(blocks: int, runs: int = 300, longest: int = 128) -> Row:
    """The median of runs that are drawn from the blocks of one real run."""
    run = tl.compare("search", "planner", field="planner", games=4 * blocks, seed=SEED)
    (played,) = short_runs(run.deals, 0, pl.col("points"), 1)
    stops: dict[bool, list[int]] = {False: [], True: []}
    for drawn in np.random.default_rng(SEED).integers(blocks, size=(runs, longest)):
        bases = played.bases[drawn]
        a, par = (Ratio(sums, bases, longest) for sums in (played.amounts[drawn], 1.5 * bases))
        seen = {n: difference(a.first(n, n), par.first(n, n), span=3) for n in looks_until(longest)}
        for early, stopped in stops.items():
            decided = (n for n, lead in seen.items() if at_any_time(lead, n, early=early).sign)
            stopped.append(next(decided, longest))
    label = "Blocks until `search` v `planner`, `--field planner` is decided"
    row = Row.at_most(label, median(stops[True]), 11, "{:.0f}")
    return row.noting(f"{median(stops[False]):.0f} by the sequence for fast strategies")


def rare_differences(blocks: int, runs: int = RUNS) -> Iterator[Rate]:
    """Of two sides that score the same in all but a few blocks: the worst over `_EXPECTED`."""
    generator = np.random.default_rng(SEED)
    deals = np.full(blocks, 20.0)
    covered, equivalent = [], []
    for expected, gains in product(_EXPECTED, _GAINS):
        truth = float(expected / blocks * np.mean(gains) / deals[0])
        found = []
        for _ in range(runs):
            usual = generator.integers(10, 50, blocks).astype(float)
            gained = (generator.random(blocks) < expected / blocks) * generator.choice(
                gains, blocks
            )
            sides = (Ratio(points, deals, blocks) for points in (usual + gained, usual))
            found.append(difference(*sides, span=3))
        covered.append(float(np.mean([_covers(each, truth) for each in found])))
        # The hardest margin: one that the true difference only just exceeds.
        verdicts = [verdict(each, 0.999 * abs(truth)) for each in found]
        equivalent.append(verdicts.count("equivalent") / runs)
    events = f"{_EXPECTED[0]} to {_EXPECTED[-1]} of {blocks:,} blocks differ"
    yield Rate(f"least covered, {events}", min(covered), least=1 - ALPHA)
    yield Rate(f"most false equivalents, {events}", max(equivalent), most=ALPHA)


def skewed_blocks(blocks: int, runs: int = RUNS) -> Iterator[Rate]:
    """Of made-up blocks with a long tail. Thirty blocks hardly see that of the last kind."""
    generator, size = np.random.default_rng(SEED), (runs, blocks)
    now_and_then = np.where(generator.random(size) < 0.1, 20, 1)
    least = 1 - ALPHA - 3 * math.sqrt(ALPHA * (1 - ALPHA) / runs)
    for label, drawn, truth in (
        ("lognormal", generator.lognormal(size=size), math.exp(0.5)),
        (
            "a tenth of them twenty times as large",
            now_and_then * generator.exponential(1, size),
            2.9,
        ),
    ):
        found = (estimate(Ratio(each, np.ones(blocks), blocks)) for each in drawn)
        covered = float(np.mean([_covers(each, truth) for each in found]))
        yield Rate(f"{blocks} skewed blocks covered: {label}", covered, least)


def planted_ratings(runs: int, blocks: int = 60) -> Iterator[Rate]:
    """Of ratings fitted to finishing orders drawn from a known Plackett-Luce model."""
    planted = np.array([0.9, 0.3, -0.3, -0.9])
    generator = np.random.default_rng(SEED)
    in_order = covered = 0
    for seed in range(runs):
        # Sorting strengths plus Gumbel noise draws a Plackett-Luce order.
        scores = planted + generator.gumbel(size=(blocks, 20, len(planted)))
        ahead = (scores[..., :, None] > scores[..., None, :]).sum(axis=1).astype(float)
        ratings = Ratings(ahead, seed)
        in_order += ratings.tiers() == [[0], [1], [2], [3]]
        covered += _covers(ratings.rating(0), float(planted[0]))
    noise = 3 * math.sqrt(ALPHA * (1 - ALPHA) / runs)
    yield Rate("planted order recovered", in_order / runs, least=0.99)
    yield Rate("planted rating covered", covered / runs, least=1 - ALPHA - noise)


def _covers(found: Estimate, truth: float) -> bool:
    return found.low is not None and found.high is not None and found.low <= truth <= found.high


def short_runs(rows: pl.LazyFrame, entrant: int, amount: pl.Expr, runs: int) -> list[Ratio]:
    sums = (
        rows.filter(entrant=entrant)
        .group_by("block")
        .agg(amount=amount.cast(pl.Float64).sum(), base=pl.len().cast(pl.Float64))
        .sort("block")
        .collect()
    )
    amounts, bases = (sums[column].to_numpy().reshape(runs, -1) for column in ("amount", "base"))
    return [Ratio(each, base, len(base)) for each, base in zip(amounts, bases, strict=True)]


def measure(scale: float) -> Iterator[Row]:
    runs = scaled(RUNS, scale)
    for rate in (
        *coverage(blocks=10, runs=runs),
        *coverage(blocks=100, runs=runs),
        *skewed_blocks(blocks=30, runs=runs),
        *skewed_blocks(blocks=100, runs=runs),
        *rare_differences(blocks=50, runs=runs),
        *rare_differences(blocks=1000, runs=runs),
        *false_winners(blocks=200, every=2, players=4, runs=runs),
        *comparisons("planner", "greedy", None, blocks=72, runs=runs),
        *comparisons("greedy", "planner", "planner", blocks=72, runs=runs),
        *comparisons("planner:hold_twos=false", "planner", "planner", blocks=72, runs=runs),
        *planted_ratings(runs=scaled(200, scale)),
    ):
        yield rate.row()
    yield blocks_until_decided(max(scaled(400, scale), MIN_BLOCKS))

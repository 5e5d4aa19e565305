"""What an answer costs, in this release and in 1.0.0."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
import polars as pl

import tienlen_sim as tl
from benchmarks import first_release
from benchmarks.calibration import looks_until, short_runs
from benchmarks.commands import SEED, Release, played, tienlen
from benchmarks.table import Row, scaled
from tienlen_sim.experiments.comparison import A
from tienlen_sim.stats.decisions import at_any_time
from tienlen_sim.stats.estimate import Ratio
from tienlen_sim.stats.intervals import difference

# A command, and how many times less its answer must cost.
QUESTIONS = (
    ("compare planner planner:hold_twos=false", 2.5),
    ("compare planner planner:hold_twos=false --field planner", 2.5),
    ("compare planner greedy", 1.8),
    ("effects --vary chop_after_pass", 2.0),
)
GAMES, PAIRS = 200_000, 5
SLOW_BLOCKS = 400
_RESAMPLED_RUNS, _LONGEST_RUN = 300, 128


class Answer(NamedTuple):
    mean: float
    half_width: float
    cpu: float


def measure(scale: float) -> Iterator[Row]:
    for question, least in QUESTIONS:
        yield from _gain(question, scaled(GAMES, scale), least)
    yield _blocks_until_decided(max(scaled(SLOW_BLOCKS, scale), 8))


def _gain(question: str, games: int, least: float) -> Iterator[Row]:
    """An interval's squared width falls with the games, so its product with CPU time is fixed."""
    releases = first_release.tienlen, tienlen
    for release in releases:
        _answer(question, release, games, SEED - 1)  # compiles
    starts = [median(_answer(question, each, 200, SEED).cpu for _ in range(3)) for each in releases]
    pairs = [[_answer(question, each, games, SEED + n) for each in releases] for n in range(PAIRS)]
    quicker = median((old.cpu - starts[0]) / (new.cpu - starts[1]) for old, new in pairs)
    (old_mean, old_square), (new_mean, new_square) = map(_pooled, zip(*pairs, strict=True))
    narrower = old_square / new_square
    row = Row.at_least(f"`{question}`", quicker * narrower, least, "{:.2f}×")
    yield row.noting(f"{narrower:.2f} in variance, {quicker:.2f} in CPU")
    apart = abs(old_mean - new_mean) / math.sqrt(old_square + new_square)
    yield Row.at_most("The two releases' answers, apart by", apart, 1.5, "{:.2f} half-widths")


def _answer(question: str, release: Release, games: int, seed: int) -> Answer:
    size = "--games", games, "--keep", "totals", "--workers", 1
    run = played(*question.split(), *size, by=release, seed=seed)
    summary: dict[str, Any] = tl.open_run(run.folder).summary()
    found = summary.get("difference") or summary["variants"][-1]["effects"]["chops_per_deal"]
    return Answer(found["mean"], found["high"] - found["mean"], run.cost.cpu)


def _pooled(answers: Sequence[Answer]) -> tuple[float, float]:
    """The mean, and the square of its interval's half-width."""
    square = fmean(each.half_width**2 for each in answers) / len(answers)
    return fmean(each.mean for each in answers), square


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

"""How fast the whole command is with one worker."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median, median_low

from benchmarks import first_release, yardstick
from benchmarks.commands import (
    HERE,
    Release,
    fresh_run,
    long_run,
    new_folder,
    played,
    report,
    tienlen,
    tries_for,
    warm_up,
)
from benchmarks.machine import Unavailable
from benchmarks.table import Row, scaled, short
from tienlen_sim.drivers.batches.tailoring import ROWS_WORTH_TAILORING

# The strategy in all four seats, games, what is kept, and the least share of the yardstick.
TABLES = (
    ("greedy", 1_000_000, "rows", 0.40),
    ("greedy", 1_000_000, "totals", 0.40),
    ("greedy", 10_000_000, "totals", 0.60),
    ("planner", 200_000, "rows", 0.07),
    ("planner", 2_000_000, "rows", None),
)
YARDSTICK_DEALS = 2_000_000
SHORT_REPEATS, LONG_REPEATS = 15, 3


def measure(scale: float) -> Iterator[Row]:
    for strategy, games, keep, least in TABLES:
        yield against_the_yardstick(strategy, games, keep, least, scale)
    yield _plain_python(scaled(40_000, scale))
    yield from _waiting(scaled(1_000_000, scale))
    yield from _starting()
    yield _tailoring()


def against_the_yardstick(
    strategy: str, games: int, keep: str, least: float | None, scale: float
) -> Row:
    games, deals = scaled(games, scale), max(scaled(YARDSTICK_DEALS, scale), 100_000)
    label = f"Four `{strategy}`, {short(games)} games, `--keep {keep}`"
    warm_up(strategy)
    try:
        before = yardstick.deals_per_cpu_second(deals)
    except Unavailable as reason:
        ours = long_run((strategy,), games, keep, 1).deals_per_cpu_second
        return Row(label, f"{ours:,.0f} deals per CPU s").noting(str(reason))
    tries = []
    for _ in range(tries_for(games)):
        ours = fresh_run((strategy,), games, keep, 1).deals_per_cpu_second
        after = yardstick.deals_per_cpu_second(deals)
        ceiling, before = fmean([before, after]), after
        tries.append((ours / ceiling, ours, ceiling))
    share, ours, ceiling = median_low(tries)
    row = Row.at_least(label, share, least, "{:.3f}")
    return row.noting(f"{ours:,.0f} deals per CPU s; yardstick {ceiling:,.0f}")


def _plain_python(games: int) -> Row:
    run = long_run((str(HERE / "plain_strategy.py"), "greedy"), games, "rows", 1)
    label = f"Plain Python against three `greedy`, {short(games)} games"
    return Row.at_least(label, run.deals_per_cpu_second, 10_000, "{:,.0f} deals per CPU s")


def _waiting(games: int) -> Iterator[Row]:
    """What a user waits for, by the clock."""
    seconds = median(tienlen("--help").wall for _ in range(SHORT_REPEATS))
    yield Row.at_most("`tienlen --help`", seconds, 0.3, "{:.2f} s")
    seconds = report(long_run(("greedy",), games, "rows", 1).folder).wall
    yield Row.at_most(f"A report on {short(games)} games", seconds, 10, "{:.1f} s")


def _starting() -> Iterator[Row]:
    def warm(release: Release) -> float:
        return played("simulate", "greedy", "--games", 1000, by=release).cost.wall

    def cold(release: Release) -> float:
        empty = str(new_folder())
        return played(
            "simulate", "greedy", "--games", 1000, by=release, TIENLEN_CACHE_DIR=empty
        ).cost.wall

    warm(first_release.tienlen)
    yield _against_first_release("1,000 games of `greedy`", warm, SHORT_REPEATS, most=2 / 3)
    yield _against_first_release("The same with an empty compile cache", cold, LONG_REPEATS, most=1)


def _against_first_release(
    label: str, seconds: Callable[[Release], float], repeats: int, most: float
) -> Row:
    pairs = [(seconds(tienlen), seconds(first_release.tienlen)) for _ in range(repeats)]
    ratio, now, then = median_low((now / then, now, then) for now, then in pairs)
    row = Row.at_most(f"{label}, over 1.0.0", ratio, most, "{:.2f}×")
    return row.noting(f"{now:.2f} s against {then:.2f} s")


def _tailoring() -> Row:
    """The shortest run that compiles a loop of its own, against one that is a game shorter."""
    games, warm = ROWS_WORTH_TAILORING // 20, new_folder()

    def cpu(games: int, cache: Path) -> float:
        size = "--games", games, "--keep", "totals", "--workers", 1
        return played("simulate", "greedy", *size, TIENLEN_CACHE_DIR=str(cache)).cost.cpu

    cpu(1, warm)
    ratio = median(
        cpu(games, shutil.copytree(warm, new_folder() / "cache")) / cpu(games - 1, warm)
        for _ in range(LONG_REPEATS)
    )
    label = f"CPU for {short(games)} games that compile their own loop, over the general one"
    return Row.at_most(label, ratio, 1, "{:.2f}×")

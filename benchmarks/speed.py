"""How fast the whole command is with one worker."""

from collections.abc import Iterator
from statistics import fmean, median, median_low

from benchmarks import yardstick
from benchmarks.commands import (
    HERE,
    fresh_run,
    long_run,
    new_folder,
    report,
    simulate,
    tienlen,
    tries_for,
    warm_up,
)
from benchmarks.machine import Unavailable
from benchmarks.table import Row, scaled, short

# The strategy in all four seats, games, what is kept, and the least share of the yardstick.
TABLES = (
    ("greedy", 1_000_000, "rows", 0.40),
    ("greedy", 1_000_000, "totals", 0.40),
    ("greedy", 10_000_000, "totals", 0.60),
    ("planner", 200_000, "rows", 0.07),
)
YARDSTICK_DEALS = 2_000_000
REPEATS = 5


def measure(scale: float) -> Iterator[Row]:
    for strategy, games, keep, least in TABLES:
        yield against_the_yardstick(strategy, games, keep, least, scale)
    yield _plain_python(scaled(40_000, scale))
    yield from _waiting(scaled(1_000_000, scale))


def against_the_yardstick(strategy: str, games: int, keep: str, least: float, scale: float) -> Row:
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
    seconds = median(tienlen("--help").wall for _ in range(REPEATS))
    yield Row.at_most("`tienlen --help`", seconds, 0.3, "{:.2f} s")
    small = ("greedy", "--games", 1000)
    seconds = median(simulate(*small).cost.wall for _ in range(REPEATS))
    yield Row.at_most("1,000 games of `greedy`", seconds, 0.83, "{:.2f} s")
    seconds = simulate(*small, TIENLEN_CACHE_DIR=str(new_folder())).cost.wall
    yield Row.at_most("The same with an empty compile cache", seconds, 10, "{:.1f} s")
    seconds = report(long_run(("greedy",), games, "rows", 1).folder).wall
    yield Row.at_most(f"A report on {short(games)} games", seconds, 10, "{:.1f} s")

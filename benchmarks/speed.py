"""How fast the whole command is with one worker."""

from collections.abc import Iterator
from statistics import fmean, median, median_low

from benchmarks import yardstick
from benchmarks.commands import HERE, long_run, new_folder, played, report, tienlen, tries, warm_up
from benchmarks.machine import Unavailable
from benchmarks.table import Row, scaled, short

# The strategy in all four seats, games, what is kept, and the least share of the yardstick.
TABLES = (
    ("champion", 100_000, "rows", 0.020),
    ("planner", 200_000, "rows", 0.06),
    ("greedy", 1_000_000, "rows", 0.40),
    ("greedy", 10_000_000, "totals", 0.60),
)
YARDSTICK_DEALS = 2_000_000
REPEATS = 9  # of a command that takes a second


def measure(scale: float) -> Iterator[Row]:
    for strategy, games, keep, least in TABLES:
        yield against_the_yardstick(strategy, games, keep, least, scale)
    yield _plain_python(scaled(40_000, scale))
    yield _an_answer()
    yield from _waiting(scaled(1_000_000, scale))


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
    shares = []
    for run in tries(strategy, games, keep, 1):
        ours = run.deals_per_cpu_second
        after = yardstick.deals_per_cpu_second(deals)
        ceiling, before = fmean([before, after]), after
        shares.append((ours / ceiling, ours, ceiling))
    share, ours, ceiling = median_low(shares)
    row = Row.at_least(label, share, least, "{:.3f}")
    return row.noting(f"{ours:,.0f} deals per CPU s; yardstick {ceiling:,.0f}")


def _plain_python(games: int) -> Row:
    run = long_run((str(HERE / "plain_strategy.py"), "greedy"), games, "rows", 1)
    label = f"Plain Python against three `greedy`, {short(games)} games"
    return Row.at_least(label, run.deals_per_cpu_second, 10_000, "{:,.0f} deals per CPU s")


def _an_answer() -> Row:
    """At its default length, whatever the scale."""
    question = "effects --vary deal_ends"
    played(*question.split(), "--games", 100, "--workers", 1)  # fills the compile cache
    seconds = played(*question.split(), "--workers", 1).cost.cpu
    return Row.at_most(f"`tienlen {question}`", seconds, 30, "{:.0f} CPU s")


def _waiting(games: int) -> Iterator[Row]:
    """What a user waits for, by the clock."""
    seconds = median(tienlen("--help").wall for _ in range(REPEATS))
    yield Row.at_most("`tienlen --help`", seconds, 0.3, "{:.2f} s")
    short_run = "simulate", "greedy", "--games", 1000
    seconds = median(played(*short_run).cost.wall for _ in range(REPEATS))
    yield Row("1,000 games of `greedy`", f"{seconds:.2f} s")
    seconds = played(*short_run, TIENLEN_CACHE_DIR=str(new_folder())).cost.wall
    yield Row("The same with an empty compile cache", f"{seconds:.1f} s")
    seconds = report(long_run(("greedy",), games, "rows", 1).folder).wall
    yield Row.at_most(f"A report on {short(games)} games", seconds, 10, "{:.1f} s")

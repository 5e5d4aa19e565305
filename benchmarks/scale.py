"""What changes with a second worker, and with ten times the games."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median_low

from benchmarks.commands import Cost, Simulated, long_run, played, report, timed, tries
from benchmarks.machine import cores
from benchmarks.table import Row, scaled, short

MIB = 2**20
SUMMARISE = "import sys, tienlen_sim; tienlen_sim.open_run(sys.argv[1]).summary()"
STAGES: dict[str, Callable[[Simulated], Cost]] = {
    "simulating": lambda run: run.cost,
    "summarising": lambda run: timed(sys.executable, "-c", SUMMARISE, run.folder),
    "reporting": lambda run: report(run.folder),
}


def measure(scale: float) -> Iterator[Row]:
    small = scaled(1_000_000, scale)
    large = 10 * small
    yield _second_worker(small, "rows", least=1.7)
    yield _second_worker(large, "totals", least=1.85)
    yield from _memory(small, large)
    yield from _tournament_memory(small // 4, 2 * small)
    yield _many_rule_sets(scaled(100_000, scale))
    for keep, workers in (("rows", 2), ("totals", 1)):
        before, after = (_greedy(games, keep, workers).cost.cpu for games in (small, large))
        label = f"CPU time for ten times the games, `--keep {keep}`"
        # Linear, with a tenth to spare for noise.
        row = Row.at_most(label, after / before, 11, "{:.1f}×")
        yield row.noting(f"{before:.1f} s, then {after:.1f} s")
    for keep, workers, most in (("rows", 2, None), ("totals", 1, 10)):
        for games in (small, large):
            size = _bytes_in(_greedy(games, keep, workers).folder) / MIB
            label = f"On disk, {short(games)} games, `--keep {keep}`"
            yield Row.at_most(label, size, most, "{:,.1f} MiB")


def _greedy(games: int, keep: str, workers: int) -> Simulated:
    return long_run(("greedy",), games, keep, workers)


def _second_worker(games: int, keep: str, least: float) -> Row:
    label = f"Two workers against one, {short(games)} games, `--keep {keep}`"
    if cores() < 2:
        return Row.skipped(label, "it needs two cores")
    pairs = zip(tries("greedy", games, keep, 1), tries("greedy", games, keep, 2), strict=True)
    gain, one, two = median_low(
        (a.cost.wall / b.cost.wall, a.cost.wall, b.cost.wall) for a, b in pairs
    )
    return Row.at_least(label, gain, least, "{:.2f}×").noting(f"{one:.1f} s, then {two:.1f} s")


def _memory(small: int, large: int) -> Iterator[Row]:
    for stage, cost_of in STAGES.items():
        peaks = {n: cost_of(_greedy(n, "rows", 2)).peak_bytes / MIB for n in (small, large)}
        for games, peak in peaks.items():
            label = f"Peak memory, {stage} {short(games)} games"
            yield Row.at_most(label, peak, 500, "{:,.0f} MiB")
        growth = peaks[large] / peaks[small] - 1
        yield Row.at_most(f"Growth of that peak, {stage}", growth, 0.3, "{:+.0%}")


def _tournament_memory(small: int, large: int) -> Iterator[Row]:
    """The most that a table of four takes: every entrant there can be, all in one process."""
    peaks = {}
    for games in (small, large):
        run = played("tournament", *["greedy"] * 64, "--games", games, "--workers", 1)
        peaks[games] = run.cost.peak_bytes / MIB
        label = f"Peak memory, a tournament of 64, {short(games)} games"
        yield Row.at_most(label, peaks[games], 500, "{:,.0f} MiB")
    growth = peaks[large] / peaks[small] - 1
    yield Row.at_most("Growth of that peak, in the tournament", growth, 0.3, "{:+.0%}")


def _many_rule_sets(games: int) -> Row:
    """`champion` has weights of its own for each."""
    prices = "--rules", "southern", "--vary", "price_red_two=1..100"
    played("effects", *prices, "--games", 100, "--workers", 1)  # fills the compile cache
    run = played("effects", *prices, "--games", games, "--workers", 1)
    label = "Peak memory, `effects` on 100 rule sets"
    return Row.at_most(label, run.cost.peak_bytes / MIB, 500, "{:,.0f} MiB")


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())

"""What house rules and large tables cost, with `greedy` in every seat."""

from collections.abc import Iterator
from statistics import median

from benchmarks.table import Row
from benchmarks.turns import turns_per_cpu_second
from tienlen_sim.rules import DEFAULT_PRESET, PRESETS

OTHER_PRESETS = [name for name in PRESETS if name != DEFAULT_PRESET]
OTHER_SIZES = (2, 3, 5, 6, 8, 13, 26, 50)
SECONDS, PAIRS = 0.05, 15


def measure(scale: float) -> Iterator[Row]:
    def pace(preset: str, players: int) -> float:
        return turns_per_cpu_second("greedy", preset, players, SECONDS * scale)

    def against_base(preset: str, players: int) -> float:
        """In short turns, so that both sides meet the machine in the same state."""
        return median(pace(preset, players) / pace(DEFAULT_PRESET, 4) for _ in range(PAIRS))

    base = median(pace(DEFAULT_PRESET, 4) for _ in range(PAIRS))
    yield Row(f"`{DEFAULT_PRESET}`, four seats", f"{base:,.0f} turns per CPU s").noting(
        f"{1e9 / base:.0f} ns a turn"
    )
    for preset in OTHER_PRESETS:
        label = f"Turns per second, `{preset}` against `{DEFAULT_PRESET}`"
        yield Row.at_least(label, against_base(preset, 4), 0.5, "{:.2f}×")
    for players in OTHER_SIZES:
        label = f"Cost of a turn, {players} seats against four"
        most = players / 4 if players > 4 else None
        yield Row.at_most(label, 1 / against_base(DEFAULT_PRESET, players), most, "{:.2f}×")

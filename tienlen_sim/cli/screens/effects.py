"""Effects on the screen: a forest plot in text, with a group of rows for each variant."""

import math
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from tienlen_sim.cli.output import safe
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.result import MIXED, Effects
from tienlen_sim.experiments.effects.sentences import before_and_after, change_of
from tienlen_sim.experiments.effects.verdicts import Outcome

_LABEL_WIDTH = 26
_NARROWEST_ARM, _WIDEST_ARM = 6, 24  # of the plot, on each side of zero
_FEW_VARIANTS = 2  # with more, only real effects get a row
_MOST_ROWS = 6  # for each of many variants


def draw(result: Effects, width: int) -> Iterator[Text]:
    groups = [(each, _rows_of(each, result)) for each in result.variants]
    shown = [row for _, rows in groups for row in rows]
    plot = _Plot(shown, width)
    lines = list(plot.heading()) if shown else []
    for outcome, rows in groups:
        lines.append(Text.assemble((safe(outcome.name), "bold"), (_remark(outcome, rows), "dim")))
        lines += map(plot.line, rows)
    yield Text("\n").join(lines)
    if shown:
        yield Text(_legend(result, shown), "dim")
    if agreement := result.agreement():
        yield Text("\n".join(textwrap.fill(safe(each), width) for each in agreement))


def _rows_of(outcome: Outcome, result: Effects) -> list[Contrast]:
    rows = [each for each in result.headlines if each.variant == outcome.name]
    if len(result.variants) <= _FEW_VARIANTS:
        return [each for each in rows if not each.change.within(0)]
    real = [each for each in rows if each.real]
    return real[:_MOST_ROWS] + [each for each in real[_MOST_ROWS:] if each.one_sided]


def _remark(outcome: Outcome, rows: Sequence[Contrast]) -> str:
    if outcome.is_the_base:
        return "  the same as the base"
    if not outcome.came_into_play:
        only_passes = any(row.table != MIXED for row in rows)
        return "  never came into play" + (", but for passes" if only_passes else "")
    if not outcome.changed_cards:
        return "  the same cards were played"
    return "" if rows else "  no clear effect"


def _legend(result: Effects, shown: Sequence[Contrast]) -> str:
    parts = [
        "● is real, allowing for all the comparisons; ○ may be luck.",
        "The plot shows each change as a share of the larger of the two values.",
    ]
    if any(row.table == MIXED for row in shown):
        parts.append("* is measured at the mixed table.")
    if len(shown) < len(result.headlines):
        parts.append("--json and --report have every measure.")
    return "\n".join(parts)


class _Plot:
    """Columns and an axis that fit these rows to the screen."""

    def __init__(self, rows: Sequence[Contrast], width: int) -> None:
        self._base_width = max([4, *(len(before_and_after(row)[0]) for row in rows)])
        self._change_width = max([6, *(len(change_of(row)) for row in rows)])
        room = width - cell_len(self._columns("", "", "")) - 1
        self._arm = min(max(room // 2, _NARROWEST_ARM), _WIDEST_ARM)
        largest = max((abs(_ends(row)[1]) for row in rows if not row.one_sided), default=1.0)
        self._reach = next((end for end in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if largest <= end), 1)

    def heading(self) -> Iterator[Text]:
        end = f"{self._reach:.0%}"
        axis = f"-{end}".ljust(self._arm) + "0" + f"+{end}".rjust(self._arm)
        words = self._columns("Variant and measure", "Base", "Change") + axis
        yield Text(words, "bold")
        yield Text("─" * len(words), "dim")

    def line(self, row: Contrast) -> Text:
        label = f"  {safe(row.measure.label)}{' *' * (row.table == MIXED)}"
        columns = self._columns(label, before_and_after(row)[0], change_of(row))
        return Text(columns + self._bar(row).rstrip(), "" if row.real else "dim")

    def _columns(self, label: str, base: str, change: str) -> str:
        """A label that is too long takes a line of its own."""
        spare = _LABEL_WIDTH - cell_len(label)
        padding = " " * spare if spare >= 0 else "\n" + " " * _LABEL_WIDTH
        return f"{label}{padding} {base:>{self._base_width}}  {change:>{self._change_width}}  "

    def _bar(self, row: Contrast) -> str:
        """`───●──│`, with an arrowhead where the interval runs off the axis."""
        arm = self._arm
        if row.one_sided:
            return " " * arm + ("│ gone" if row.base else "│ new")
        ends = [end / self._reach * arm for end in _ends(row)]
        low, mean, high = (arm + min(max(math.floor(end + 0.5), -arm), arm) for end in ends)
        cells = ["─" if low <= cell <= high else " " for cell in range(2 * arm + 1)]
        cells[arm] = "┼" if ends[0] < 0 < ends[2] else "│"
        if ends[0] < -arm - 0.5:
            cells[0] = "◂"
        if ends[2] > arm + 0.5:
            cells[-1] = "▸"
        cells[mean] = "●" if row.real else "○"
        return "".join(cells)


def _ends(row: Contrast) -> list[float]:
    """The low end, the mean and the high end, on the common axis."""
    mean = row.change.mean or 0.0
    ends = row.change.low, mean, row.change.high
    return [(mean if end is None else end) / row.scale for end in ends]

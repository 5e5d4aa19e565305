"""Draws `Matrix`: numbered rows, and columns that bear the same numbers."""

import math
from collections.abc import Sequence

from matplotlib.colors import LinearSegmentedColormap, to_hex

from tienlen_sim.report.charts import Matrix
from tienlen_sim.report.drawing.lettering import LABEL, SMALL, Style
from tienlen_sim.report.drawing.marks import boxes
from tienlen_sim.report.drawing.sheet import KEY_WIDTH, Sheet
from tienlen_sim.report.palette import AHEAD, BEHIND, TRACK
from tienlen_sim.stats.estimate import Estimate

_SHADES = LinearSegmentedColormap.from_list("lead", [BEHIND, TRACK, AHEAD])
_SHARE, _WIDTH = Style(11, bold=True), Style(10)
_CELL_HEIGHT = 34
_KEY = "Percent of meetings, ± the interval's longer side. Green: the row is ahead. Brown: behind."


def draw(sheet: Sheet, chart: Matrix) -> None:
    names = list(chart.colours)
    label_width = sheet.width if sheet.narrow else sheet.width * 0.3
    labels = [
        LABEL.wrap(f"{n}. {name}", label_width - KEY_WIDTH) for n, name in enumerate(names, 1)
    ]
    widest = max(LABEL.width(line) for lines in labels for line in lines)
    left = sheet.left + (0 if sheet.narrow else KEY_WIDTH + widest + 10)
    cell = (sheet.right - left) / len(names)
    centres = [left + (column + 0.5) * cell for column in range(len(names))]
    _head(sheet, names, centres, cell)
    top = sheet.y
    reach = max(0.05, *(abs(f.mean - 0.5) for f in chart.estimates if f.mean is not None))
    spans, shades = [], []
    for name, lines in zip(names, labels, strict=True):
        y = _label(sheet, lines, chart.colours[name])
        for opponent, x in zip(names, centres, strict=True):
            found = chart.cells.get((name, opponent), Estimate(None))
            if found.mean is not None:
                spans.append((x - cell / 2 + 1, x + cell / 2 - 1, y, y + _CELL_HEIGHT))
                shades.append(to_hex(_SHADES(0.5 + (found.mean - 0.5) / reach / 2)))
                _write_cell(sheet, found, x, y, cell)
    axes = sheet.axes(left, top, sheet.right - left, sheet.y - top)
    axes.set(xlim=(left, sheet.right), ylim=(sheet.y, top))
    boxes(axes, spans, shades)
    sheet.y += 6
    sheet.paragraph(_KEY, SMALL)


def _head(sheet: Sheet, names: Sequence[str], centres: Sequence[float], cell: float) -> None:
    """The opponents' names where they fit, or else their numbers."""
    heads = [LABEL.wrap(name, cell - 4) for name in names]
    named = all(len(lines) == 1 for lines in heads)
    middle = (centres[0] + centres[-1]) / 2
    sheet.paragraph("Against" if named else "Against number", SMALL, centre=middle)
    for number, (x, lines) in enumerate(zip(centres, heads, strict=True), 1):
        sheet.write(lines if named else [str(number)], LABEL, x, sheet.y + 2, "center")
    sheet.y += LABEL.line_height + 4


def _label(sheet: Sheet, lines: Sequence[str], colour: str) -> float:
    """Name a row, move down past it, and return the top of its cells."""
    height = len(lines) * LABEL.line_height
    if sheet.narrow:
        top, cells = sheet.y + 5, sheet.y + height + 7
    else:
        middle = sheet.y + max(height, _CELL_HEIGHT) / 2
        top, cells = middle - height / 2, middle - _CELL_HEIGHT / 2
    sheet.key(colour, sheet.left, top)
    sheet.write(lines, LABEL, sheet.left + KEY_WIDTH, top)
    sheet.y = max(top + height, cells + _CELL_HEIGHT) + 2
    return cells


def _write_cell(sheet: Sheet, found: Estimate, x: float, top: float, cell: float) -> None:
    assert found.mean is not None
    decimals = int(cell > _WIDTH.width("±00.0") + 4)
    sheet.write([f"{found.mean * 100:.{decimals}f}"], _SHARE, x, top + 3, "center")
    if found.low is not None and found.high is not None:
        step = 10.0**-decimals
        half = math.ceil(100 * max(found.high - found.mean, found.mean - found.low) / step) * step
        sheet.write([f"±{half:.{decimals}f}"], _WIDTH, x, top + 18, "center")

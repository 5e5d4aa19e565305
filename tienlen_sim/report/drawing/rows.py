"""Draws `Rows`: labels beside their intervals or, on a phone, above them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.drawing.lettering import FIGURE, HEADING, LABEL, SMALL
from tienlen_sim.report.drawing.marks import boxes, strokes, whiskers
from tienlen_sim.report.drawing.sheet import BLEED, Sheet
from tienlen_sim.report.drawing.ticks import Limits, limits_for, spaced, value_ticks
from tienlen_sim.report.palette import INK, MUTED, PAPER, RULE, TRACK

_HALF_TRACK = 9
_GUTTER = 12
_MOST_FOR_LABELS = 0.38  # of the width


class _Columns(NamedTuple):
    label_width: float
    track_left: float
    track_width: float


def draw(sheet: Sheet, chart: Rows) -> None:
    groups = [group for group in chart.groups if group.rows]
    columns = _columns(sheet, groups)
    for number, group in enumerate(groups):
        sheet.y += 14 * bool(number)
        if group.title:
            sheet.paragraph(group.title, HEADING)
            sheet.y += 4
        limits = _limits(chart, group)
        top = sheet.y
        middles = [_label(sheet, row, group.scale, columns) for row in group.rows]
        axes = sheet.axes(columns.track_left, top, columns.track_width, sheet.y - top)
        axes.set(xlim=limits, ylim=(sheet.y, top))
        _tracks(axes, middles, limits, group.scale)
        _marks(axes, group.rows, middles, bars=chart.bars)
        _second_marks(axes, group.rows, middles)
        _axis(sheet, axes, limits, group.scale, columns)
        if all(later.scale != group.scale for later in groups[number + 1 : number + 2]):
            centre = columns.track_left + columns.track_width / 2
            sheet.paragraph(group.scale.label, SMALL, centre=centre)


def _limits(chart: Rows, group: Group) -> Limits:
    alike = [group] if chart.own_ranges else [g for g in chart.groups if g.scale == group.scale]
    found = [each for g in alike for row in g.rows for each in (row.found, row.second) if each]
    return limits_for(found, group.scale, from_zero=chart.bars)


def _columns(sheet: Sheet, groups: Sequence[Group]) -> _Columns:
    figures = max(FIGURE.width(_text(row, group.scale)) for group in groups for row in group.rows)
    if sheet.narrow:
        return _Columns(sheet.width - figures - _GUTTER, sheet.left, sheet.width)
    most = sheet.width * _MOST_FOR_LABELS
    lines = [line for group in groups for row in group.rows for line in LABEL.wrap(row.label, most)]
    labels = max(map(LABEL.width, lines)) + 1
    track = sheet.width - labels - figures - 2 * _GUTTER
    return _Columns(labels, sheet.left + labels + _GUTTER, track)


def _text(row: Row, scale: Scale) -> str:
    return (row.text or scale.write(row.found)).replace("-", "−")


def _label(sheet: Sheet, row: Row, scale: Scale, columns: _Columns) -> float:
    """Write a row's label and figure, move down past it, and return the middle of its track."""
    lines = LABEL.wrap(row.label, columns.label_width)
    height = len(lines) * LABEL.line_height
    if sheet.narrow:
        top = sheet.y + 3
        middle = top + height + 2 + _HALF_TRACK
        figure_top = top + height - FIGURE.line_height
        sheet.y = middle + _HALF_TRACK + 3
    else:
        middle = sheet.y + height / 2 + 5
        top, figure_top = middle - height / 2, middle - FIGURE.line_height / 2
        sheet.y += height + 10
    sheet.write(lines, LABEL, sheet.left, top)
    sheet.write([_text(row, scale)], FIGURE, sheet.right, figure_top, "right")
    return middle


def _tracks(axes: Axes, middles: Sequence[float], limits: Limits, scale: Scale) -> None:
    spans = [(middle - _HALF_TRACK, middle + _HALF_TRACK) for middle in middles]
    boxes(axes, [(*limits, *span) for span in spans], TRACK, zorder=0)
    if scale.mark is not None:
        margin = scale.mark - scale.margin, scale.mark + scale.margin
        boxes(axes, [(*margin, *span) for span in spans if scale.margin], RULE, zorder=1)
        level = [(scale.mark, scale.mark, top - 2, bottom + 2) for top, bottom in spans]
        strokes(axes, level, MUTED, zorder=3)


def _marks(axes: Axes, rows: Sequence[Row], middles: Sequence[float], *, bars: bool) -> None:
    placed = list(zip(rows, middles, strict=True))
    known = [(row.found.mean, y, row.colour) for row, y in placed if row.found.mean is not None]
    if not known:
        return
    means, ys, colours = zip(*known, strict=True)
    whiskers(axes, [(y, row.found.low, row.found.high) for row, y in placed], cap=4, upright=False)
    if bars:
        boxes(
            axes,
            [(0, mean, y - _HALF_TRACK, y + _HALF_TRACK) for mean, y, _ in known],
            colours,
            zorder=2,
        )
    else:
        axes.scatter(means, ys, s=120, c=colours, edgecolors=PAPER, linewidths=1, zorder=5)


def _second_marks(axes: Axes, rows: Sequence[Row], middles: Sequence[float]) -> None:
    placed = [(row.second, y + 5) for row, y in zip(rows, middles, strict=True) if row.second]
    if known := [(found.mean, y) for found, y in placed if found.mean is not None]:
        ends = [(y, found.low, found.high) for found, y in placed]
        whiskers(axes, ends, cap=0, upright=False, colour=MUTED)
        means, ys = zip(*known, strict=True)
        axes.scatter(means, ys, s=20, c=PAPER, marker="D", edgecolors=INK, linewidths=0.9, zorder=6)


def _axis(sheet: Sheet, axes: Axes, limits: Limits, scale: Scale, columns: _Columns) -> None:
    ticks = value_ticks(limits, scale, most=6)
    ends = columns.track_left, columns.track_left + columns.track_width
    places = {value: float(np.interp(value, limits, ends)) for value in ticks}
    ticks = spaced(ticks, places, (sheet.left - BLEED, sheet.right + BLEED))
    strokes(axes, [(value, value, *axes.get_ylim()) for value in ticks], PAPER, zorder=1.5)
    for value, label in ticks.items():
        sheet.write([label], SMALL, places[value], sheet.y + 1, "center")
    sheet.y += SMALL.line_height + 6

"""Draws `Scatter`: marked spots with an interval each way, and below them what each mark is."""

import numpy as np

from tienlen_sim.report.charts import Scatter
from tienlen_sim.report.drawing.lettering import HEADING, LABEL, SMALL
from tienlen_sim.report.drawing.marks import strokes, whiskers
from tienlen_sim.report.drawing.sheet import BLEED, Sheet
from tienlen_sim.report.drawing.ticks import limits_for, spaced, value_ticks
from tienlen_sim.report.palette import MUTED, PAPER, RULE

_BESIDE = 7  # from a spot to its mark


def draw(sheet: Sheet, chart: Scatter) -> None:
    spots = [each for each in chart.spots if each.x.mean is not None and each.y.mean is not None]
    x_limits = limits_for((each.x for each in spots), chart.across, from_zero=False)
    y_limits = limits_for((each.y for each in spots), chart.scale, from_zero=False)
    y_ticks = value_ticks(y_limits, chart.scale, most=6)
    sheet.paragraph(chart.scale.label, SMALL)
    left = sheet.left + max(map(SMALL.width, y_ticks.values())) + 6
    top = sheet.y + HEADING.line_height + 2
    bottom = top + (240 if sheet.narrow else 320)
    axes = sheet.axes(left, top, sheet.right - left, bottom - top)
    axes.set(xlim=x_limits, ylim=y_limits)

    def along(x: float) -> float:
        return float(np.interp(x, x_limits, (left, sheet.right)))

    def down(y: float) -> float:
        return float(np.interp(y, y_limits, (bottom, top)))

    x_ticks = value_ticks(x_limits, chart.across, most=6)
    x_ticks = spaced(x_ticks, {x: along(x) for x in x_ticks}, (sheet.left, sheet.right + BLEED))
    grid = [*((*x_limits, y, y) for y in y_ticks), *((x, x, *y_limits) for x in x_ticks)]
    strokes(axes, grid, RULE, zorder=0)
    for y, label in y_ticks.items():
        sheet.write([label], SMALL, left - 6, down(y) - SMALL.line_height / 2, "right")
    for x, label in x_ticks.items():
        sheet.write([label], SMALL, along(x), bottom + 4, "center")

    for spot in spots:
        x, y = spot.x.mean or 0, spot.y.mean or 0
        whiskers(axes, [(y, spot.x.low, spot.x.high)], cap=0, upright=False, colour=MUTED)
        whiskers(axes, [(x, spot.y.low, spot.y.high)], cap=0, upright=True, colour=MUTED)
        marker = "s" if spot.is_base else "o"
        axes.scatter(x, y, s=110, c=spot.colour, marker=marker, edgecolors=PAPER, zorder=5)
        fits = along(x) + _BESIDE + HEADING.width(spot.mark) <= sheet.right
        place, align = (along(x) + _BESIDE, "left") if fits else (along(x) - _BESIDE, "right")
        sheet.write([spot.mark], HEADING, place, down(y) - HEADING.line_height - 3, align)

    sheet.y = bottom + SMALL.line_height + 7
    sheet.paragraph(chart.across.label, SMALL, centre=(left + sheet.right) / 2)
    sheet.y += 6
    for spot in spots:
        sheet.y += 3
        sheet.paragraph(f"{spot.mark}: {spot.label}", LABEL)

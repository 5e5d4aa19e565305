"""Draws `Plot`: bars or lines, in one panel or in a grid of panels with the same axes."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from tienlen_sim.report.charts import Plot, Series
from tienlen_sim.report.drawing.lettering import FIGURE, LABEL, SMALL
from tienlen_sim.report.drawing.marks import boxes, strokes, whiskers
from tienlen_sim.report.drawing.sheet import KEY_WIDTH, Sheet
from tienlen_sim.report.drawing.ticks import (
    Limits,
    Ticks,
    across_ticks,
    limits_for,
    spaced,
    value_ticks,
)
from tienlen_sim.report.palette import INK, MUTED, PAPER, RULE
from tienlen_sim.stats.estimate import Estimate

_MARKERS = "osD^v"  # one for each line that may share a panel
_MOST_POINTS_WITH_WHISKERS = 16  # more get a band
_MOST_NAMES_TO_FIT = 8  # more are thinned out
_NARROWEST_FOR_WHISKERS = 9  # thinner bars get a band, as whiskers would hide them
_GUTTER = 18


def draw(sheet: Sheet, chart: Plot) -> None:
    series = [each for each in chart.series if _known(each)]
    apart = chart.bars or chart.apart or len(series) > len(_MARKERS)
    panels = [[each] for each in series] if apart else [series]
    if not apart and any(each.label for each in series):
        sheet.legend((s.label, s.colour, m) for s, m in zip(series, _MARKERS, strict=False))
        sheet.y += 8
    sheet.paragraph(chart.scale.label, SMALL)
    grid = _Grid(sheet, chart, len(panels))
    for start in range(0, len(panels), grid.columns):
        row = panels[start : start + grid.columns]
        sheet.y += 16 if start else 8
        if apart and any(each.label for each in series):
            grid.name([panel[0] for panel in row])
        for column, panel in enumerate(row):
            axes = grid.panel(column)
            if chart.bars:
                _bars(axes, panel[0], grid, percent=chart.scale.percent)
            else:
                _lines(axes, panel, grid, band=chart.band)
        sheet.y += grid.height + grid.tick_height
    sheet.paragraph(chart.across.label, SMALL, centre=(grid.left + sheet.right) / 2)


class _Grid:
    """The size, ranges and ticks that all of a chart's panels have."""

    def __init__(self, sheet: Sheet, chart: Plot, panels: int) -> None:
        self._sheet, self._chart = sheet, chart
        self.xs = sorted({x for series in chart.series for x, _ in _known(series)})
        places = sorted({*self.xs, *chart.across.names})
        self.step = min((b - a for a, b in pairwise(places)), default=1)
        self._x_limits = self._across_limits()
        others = [Estimate(y) for series in chart.series for y, _ in series.others.values()]
        low, high = limits_for([*chart.estimates, *others], chart.scale, from_zero=chart.bars)
        has_figures = chart.bars or bool(others)  # above the marks
        self._y_limits = low, high + 0.12 * (high - low) * has_figures
        self._y_ticks = value_ticks(self._y_limits, chart.scale, most=5 if panels > 1 else 6)
        self.left = sheet.left + max(map(SMALL.width, self._y_ticks.values())) + 6
        self.columns = self._columns(panels)
        self.width = (sheet.right - self.left + _GUTTER) / self.columns - _GUTTER
        self.height = (
            (190 if sheet.narrow else 230)
            if panels == 1
            else 150
            if panels <= self.columns
            else 115
        )
        self.step_width = self.width * self.step / (self._x_limits[1] - self._x_limits[0])
        self._x_ticks = self._across_ticks()
        lines = max((label.count("\n") + 1 for label in self._x_ticks.values()), default=1)
        self.tick_height = lines * SMALL.line_height + 7

    def name(self, row: Sequence[Series]) -> None:
        """Head a row of panels."""
        sheet = self._sheet
        names = [LABEL.wrap(series.label, self.width - KEY_WIDTH) for series in row]
        sheet.y += max(map(len, names)) * LABEL.line_height
        for column, (series, lines) in enumerate(zip(row, names, strict=True)):
            top = sheet.y - len(lines) * LABEL.line_height
            sheet.key(series.colour, self._left_of(column), top)
            sheet.write(lines, LABEL, self._left_of(column) + KEY_WIDTH, top)
        sheet.y += 4

    def panel(self, column: int) -> Axes:
        sheet, left, scale = self._sheet, self._left_of(column), self._chart.scale
        axes = sheet.axes(left, sheet.y, self.width, self.height)
        if self._chart.across.log:
            axes.set_xscale("log")
        axes.set(xlim=self._x_limits, ylim=self._y_limits)
        bottom = sheet.y + self.height
        for x, label in self._x_ticks.items():
            sheet.write(label.split("\n"), SMALL, left + self._along(x), bottom + 4, "center")
        for y, label in self._y_ticks.items() if column == 0 else ():
            middle = float(np.interp(y, self._y_limits, (bottom, sheet.y)))
            sheet.write([label], SMALL, left - 6, middle - SMALL.line_height / 2, "right")
        strokes(axes, [(*self._x_limits, y, y) for y in self._y_ticks], RULE, zorder=0)
        if scale.mark is not None:
            margin = (*self._x_limits, scale.mark - scale.margin, scale.mark + scale.margin)
            boxes(axes, [margin] if scale.margin else [], RULE, zorder=0)
            level = (*self._x_limits, scale.mark, scale.mark)
            strokes(axes, [level], MUTED, linestyle="dashed", zorder=1)
        return axes

    def _along(self, x: float) -> float:
        """How far into a panel `x` lies."""
        low, high, at = (math.log(v) if self._chart.across.log else v for v in (*self._x_limits, x))
        return self.width * (at - low) / (high - low)

    def _left_of(self, column: int) -> float:
        return self.left + column * (self.width + _GUTTER)

    def _columns(self, panels: int) -> int:
        names = self._chart.across.names.values()
        least = 130.0 if len(self.xs) <= _MOST_NAMES_TO_FIT else 190.0
        if 0 < len(names) <= _MOST_NAMES_TO_FIT:
            widest = max(SMALL.width(word) for name in names for word in name.split())
            least = max(least, len(names) * (widest + 8))
        fitting = max(1, int((self._sheet.right - self.left + _GUTTER) // (least + _GUTTER)))
        rows = -(-panels // fitting)
        return -(-panels // rows)  # no fewer rows, but as even as they can be

    def _across_limits(self) -> Limits:
        xs = [*self.xs, *self._chart.across.names]
        low, high = min(xs), max(xs)
        if self._chart.across.log:
            air = max(1.1, (high / low) ** 0.06)
            return low / air, high * air
        air = max(self.step / 2, (high - low) * 0.03)
        return low - air, high + air

    def _across_ticks(self) -> Ticks:
        across = self._chart.across
        ticks = across_ticks(across, self.xs, self._x_limits)
        if 0 < len(across.names) <= _MOST_NAMES_TO_FIT:
            room = max(self.step_width - 8, *(SMALL.width(w) + 1 for w in _words(ticks)))
            ticks = {x: "\n".join(SMALL.wrap(name, room)) for x, name in ticks.items()}
        return spaced(ticks, {x: self._along(x) for x in ticks}, (-5, self.width + 5))


def _words(ticks: Ticks) -> list[str]:
    return [word for label in ticks.values() for word in label.split()]


def _known(series: Series) -> list[tuple[float, float]]:
    return sorted((x, found.mean) for x, found in series.points.items() if found.mean is not None)


def _bars(axes: Axes, series: Series, grid: _Grid, *, percent: bool) -> None:
    half = grid.step * min(0.4, 34 / grid.step_width)
    points = _known(series)
    boxes(axes, [(x - half, x + half, 0, y) for x, y in points], series.colour, zorder=2)
    ends = [(x, found.low, found.high) for x, found in series.points.items()]
    if grid.step_width >= _NARROWEST_FOR_WHISKERS:
        whiskers(axes, ends, cap=min(half / 2, grid.step * 4 / grid.step_width), upright=True)
    else:
        bands = [
            (x - half, x + half, low, high)
            for x, low, high in ends
            if low is not None and high is not None
        ]
        boxes(axes, bands, INK, alpha=0.2, zorder=3)
    if grid.step_width >= FIGURE.width("100%"):
        decimals = int(grid.step_width >= FIGURE.width("100.0%"))
        for x, y in points:
            axes.annotate(
                f"{y:.{decimals}%}" if percent else f"{y:.{decimals + 1}f}",
                (x, series.points[x].high or y),
                (0, 4),
                textcoords="offset points",
                horizontalalignment="center",
                size=FIGURE.size,
                bbox={"facecolor": PAPER, "linewidth": 0, "pad": 0.5},
            )


def _lines(axes: Axes, panel: Sequence[Series], grid: _Grid, *, band: bool) -> None:
    for number, (series, marker) in enumerate(zip(panel, _MARKERS, strict=False)):
        xs, ys = np.array(_known(series)).T
        found = [series.points[x] for x in xs]
        many = len(grid.xs) > _MOST_POINTS_WITH_WHISKERS or axes.get_xscale() == "log"
        if many or band:
            lows, highs = np.array([(each.low, each.high) for each in found], float).T
            axes.fill_between(xs, lows, highs, color=series.colour, alpha=0.22, linewidth=0)
            marked = [-1] if many else list(range(len(xs)))
        else:
            point = grid.step / grid.step_width
            xs = xs + (number - (len(panel) - 1) / 2) * 4 * point  # so whiskers stand apart
            ends = [(x, each.low, each.high) for x, each in zip(xs, found, strict=True)]
            whiskers(axes, ends, cap=3 * point, upright=True, colour=series.colour)
            marked = list(range(len(xs)))
        axes.plot(
            xs, ys, color=series.colour, marker=marker, markevery=marked, zorder=5, clip_on=False
        )
        _others(axes, series)


def _others(axes: Axes, series: Series) -> None:
    for x, (y, label) in series.others.items():
        strokes(axes, [(x, x, series.points[x].mean or 0, y)], INK, linestyle="dotted", zorder=4)
        axes.scatter([x], [y], s=24, c=PAPER, edgecolors=INK, linewidths=0.9, zorder=6)
        low, high = axes.get_xlim()
        side = ("left", "center", "center", "right")[int(4 * (x - low) / (high - low))]
        backing = {"facecolor": PAPER, "linewidth": 0, "pad": 0.5}
        axes.annotate(label, (x, y), (0, 7), textcoords="offset points", ha=side, bbox=backing)

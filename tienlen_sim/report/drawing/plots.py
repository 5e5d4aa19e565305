"""Draws `Plot`: bars or lines, in one panel or in a grid of panels with the same axes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from tienlen_sim.report.charts import Plot, Series
from tienlen_sim.report.drawing.lettering import FIGURE, LABEL, SMALL
from tienlen_sim.report.drawing.marks import boxes, whiskers
from tienlen_sim.report.drawing.sheet import KEY_WIDTH, Sheet
from tienlen_sim.report.drawing.ticks import (
    Limits,
    Ticks,
    across_ticks,
    limits_for,
    spaced,
    value_ticks,
)
from tienlen_sim.report.palette import MUTED, PAPER, RULE

_MARKERS = "osD^v"  # one for each line that may share a panel
_MOST_POINTS_WITH_WHISKERS = 16  # more get a band
_MOST_NAMES_TO_FIT = 8  # more are thinned out
_GUTTER = 14


def draw(sheet: Sheet, chart: Plot) -> None:
    series = [each for each in chart.series if _known(each)]
    apart = chart.bars or len(series) > len(_MARKERS)
    panels = [[each] for each in series] if apart else [series]
    if not apart and any(each.label for each in series):
        sheet.legend((s.label, s.colour, m) for s, m in zip(series, _MARKERS, strict=False))
        sheet.y += 8
    sheet.paragraph(chart.scale.label, SMALL)
    grid = _Grid(sheet, chart, len(panels))
    for start in range(0, len(panels), grid.columns):
        row = panels[start : start + grid.columns]
        sheet.y += 8
        if apart and any(each.label for each in series):
            grid.name([panel[0] for panel in row])
        for column, panel in enumerate(row):
            axes = grid.panel(column)
            if chart.bars:
                _bars(axes, panel[0], grid, percent=chart.scale.percent)
            else:
                _lines(axes, panel, grid)
        sheet.y += grid.height + grid.tick_height
    sheet.paragraph(chart.across.label, SMALL, centre=(grid.left + sheet.right) / 2)


class _Grid:
    """The size, ranges and ticks that all of a chart's panels have."""

    def __init__(self, sheet: Sheet, chart: Plot, panels: int) -> None:
        self._sheet, self._chart = sheet, chart
        self.xs = sorted({x for series in chart.series for x, _ in _known(series)})
        self.step = _usual_step(chart)
        self._x_limits = self._across_limits()
        low, high = limits_for(chart.estimates, chart.scale, from_zero=chart.bars)
        self._y_limits = low, high + 0.12 * (high - low) * chart.bars  # room for their figures
        self._y_ticks = value_ticks(self._y_limits, chart.scale, most=4 if panels > 1 else 6)
        self.left = sheet.left + max(map(SMALL.width, self._y_ticks.values())) + 6
        self.columns = self._columns(panels)
        self.width = (sheet.right - self.left + _GUTTER) / self.columns - _GUTTER
        self.height = (
            (190 if sheet.narrow else 230)
            if panels == 1
            else 150
            if panels <= self.columns
            else 105
        )
        self.step_width = self.width * self.step / (self._x_limits[1] - self._x_limits[0])
        self._x_ticks = self._across_ticks()
        lines = max((label.count("\n") + 1 for label in self._x_ticks.values()), default=1)
        self.tick_height = lines * SMALL.line_height + 7

    def name(self, row: Sequence[Series]) -> None:
        """Head a row of panels."""
        sheet = self._sheet
        names = [LABEL.wrap(series.label, self.width - KEY_WIDTH) for series in row]
        for column, (series, lines) in enumerate(zip(row, names, strict=True)):
            sheet.key(series.colour, self._left_of(column), sheet.y)
            sheet.write(lines, LABEL, self._left_of(column) + KEY_WIDTH, sheet.y)
        sheet.y += max(map(len, names)) * LABEL.line_height + 6

    def panel(self, column: int) -> Axes:
        axes = self._sheet.axes(self._left_of(column), self._sheet.y, self.width, self.height)
        if self._chart.across.log:
            axes.set_xscale("log")
            axes.minorticks_off()
        axes.set(xlim=self._x_limits, ylim=self._y_limits)
        axes.set_xticks(list(self._x_ticks), list(self._x_ticks.values()))
        if column:
            axes.yaxis.set_visible(False)
        else:
            axes.set_yticks(list(self._y_ticks), list(self._y_ticks.values()))
        axes.hlines(list(self._y_ticks), *self._x_limits, RULE, lw=0.8, zorder=0, clip_on=False)
        if (mark := self._chart.scale.mark) is not None:
            margin = self._chart.scale.margin
            boxes(axes, [(*self._x_limits, mark - margin, mark + margin)], RULE, layer=0)
            axes.hlines(mark, *self._x_limits, MUTED, "dashed", lw=0.9, zorder=1)
        return axes

    def _left_of(self, column: int) -> float:
        return self.left + column * (self.width + _GUTTER)

    def _columns(self, panels: int) -> int:
        names = self._chart.across.names.values()
        least = 135.0 if len(self.xs) <= _MOST_NAMES_TO_FIT else 190.0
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
            return low / 1.1, high * 1.1
        air = max(self.step / 2, (high - low) * 0.03)
        return low - air, high + air

    def _across_ticks(self) -> Ticks:
        across = self._chart.across
        ticks = across_ticks(across, self.xs, self._x_limits)
        if 0 < len(across.names) <= _MOST_NAMES_TO_FIT:
            room = max(self.step_width - 8, *(SMALL.width(w) + 1 for w in _words(ticks)))
            ticks = {x: "\n".join(SMALL.wrap(name, room)) for x, name in ticks.items()}
        warp = np.log if across.log else np.asarray
        places = np.interp(warp(list(ticks)), warp(self._x_limits), (0, self.width))
        return spaced(ticks, dict(zip(ticks, places, strict=True)), (-4, self.width + 4))


def _words(ticks: Ticks) -> list[str]:
    return [word for label in ticks.values() for word in label.split()]


def _known(series: Series) -> list[tuple[float, float]]:
    return sorted((x, found.mean) for x, found in series.points.items() if found.mean is not None)


def _usual_step(chart: Plot) -> float:
    """The gap between neighbours. Rare bars do not count: a split point must not thin them all."""
    points = [point for series in chart.series for point in _known(series)]
    least = max(abs(y) for _, y in points) / 5
    xs = chart.across.names or {x for x, y in points if abs(y) >= least or not chart.bars}
    return min((b - a for a, b in pairwise(sorted(xs))), default=1)


def _bars(axes: Axes, series: Series, grid: _Grid, *, percent: bool) -> None:
    half = grid.step * min(0.4, 34 / grid.step_width)
    points = _known(series)
    boxes(axes, [(x - half, x + half, 0, y) for x, y in points], series.colour)
    intervals = [(x, found.low, found.high) for x, found in series.points.items()]
    whiskers(axes, intervals, cap=min(half / 2, grid.step * 4 / grid.step_width), upright=True)
    evenly_spaced = all(b - a >= grid.step for a, b in pairwise(grid.xs))
    if evenly_spaced and grid.step_width >= FIGURE.width("100%"):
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


def _lines(axes: Axes, panel: Sequence[Series], grid: _Grid) -> None:
    for number, (series, marker) in enumerate(zip(panel, _MARKERS, strict=False)):
        xs, ys = np.array(_known(series)).T
        found = [series.points[x] for x in xs]
        if len(grid.xs) > _MOST_POINTS_WITH_WHISKERS or axes.get_xscale() == "log":
            lows, highs = np.array([(each.low, each.high) for each in found], float).T
            axes.fill_between(xs, lows, highs, color=series.colour, alpha=0.22, linewidth=0)
            marked = [-1]
        else:
            point = grid.step / grid.step_width
            xs = xs + (number - (len(panel) - 1) / 2) * 4 * point  # so whiskers stand apart
            ends = [(x, each.low, each.high) for x, each in zip(xs, found, strict=True)]
            whiskers(axes, ends, cap=3 * point, upright=True, colour=series.colour)
            marked = list(range(len(xs)))
        axes.plot(
            xs, ys, color=series.colour, marker=marker, markevery=marked, zorder=5, clip_on=False
        )

"""The marks that several forms of chart share. Each call makes one artist, however many it draws:
`Axes.bar` and `Axes.errorbar` make several for every value, which is most of their time."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from tienlen_sim.report.palette import INK, PAPER

Box = tuple[float, float, float, float]  # x from, x to, y from, y to


def boxes(axes: Axes, spans: Iterable[Box], colours: str | Sequence[str], **style: Any) -> None:
    if corners := [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in spans]:
        filled = PolyCollection(corners, facecolors=colours, linewidths=0, **style)
        axes.add_collection(filled, autolim=False)


def strokes(axes: Axes, spans: Iterable[Box], colour: str, **style: Any) -> None:
    """A thin line across each box, from corner to corner."""
    xs: list[float] = []
    ys: list[float] = []
    for x0, x1, y0, y1 in spans:
        xs += x0, x1, math.nan  # which lifts the pen
        ys += y0, y1, math.nan
    if xs:
        axes.add_artist(Line2D(xs, ys, linewidth=1, color=colour, clip_on=False, **style))


def whiskers(
    axes: Axes,
    intervals: Iterable[tuple[float, float | None, float | None]],
    *,
    cap: float,
    upright: bool,
    colour: str = INK,
) -> None:
    """A capped line for each (place, low, high) that has its ends."""
    lines: list[Box] = []
    for at, low, high in intervals:
        if low is not None and high is not None and low < high:
            lines += [(at, at, low, high), *((at - cap, at + cap, y, y) for y in (low, high))]
    if not upright:
        lines = [(y0, y1, x0, x1) for x0, x1, y0, y1 in lines]
    halo = withStroke(linewidth=2.6, foreground=PAPER, alpha=0.4)  # to show on a dark bar
    strokes(axes, lines, colour, zorder=4, path_effects=[halo])

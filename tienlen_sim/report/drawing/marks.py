"""The marks that several forms of chart share."""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from tienlen_sim.report.palette import INK

Box = tuple[float, float, float, float]  # x from, x to, y from, y to
Segment = tuple[tuple[float, float], tuple[float, float]]


def boxes(axes: Axes, spans: Iterable[Box], colours: str | Sequence[str], layer: float = 2) -> None:
    """Rectangles as one artist, which draws far faster than `Axes.bar` with its one each."""
    corners = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in spans]
    filled = PolyCollection(corners, facecolors=colours, linewidths=0, zorder=layer)
    axes.add_collection(filled, autolim=False)


def whiskers(
    axes: Axes,
    intervals: Iterable[tuple[float, float | None, float | None]],
    *,
    cap: float,
    upright: bool,
    colour: str = INK,
) -> None:
    """A capped line for each (place, low, high) that has its ends."""
    lines: list[Segment] = []
    for at, low, high in intervals:
        if low is not None and high is not None:
            lines.append(((at, low), (at, high)))
            lines += [((at - cap, end), (at + cap, end)) for end in (low, high)]
    segments = lines if upright else [(a[::-1], b[::-1]) for a, b in lines]
    drawn = LineCollection(segments, colors=colour, linewidths=1, zorder=4, clip_on=False)
    axes.add_collection(drawn, autolim=False)

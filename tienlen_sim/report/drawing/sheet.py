"""A figure that is filled from the top down, and is as tall as its content turns out to be.

Lengths are points from the top left corner. Matplotlib's own layout engines would draw each
chart twice, and they shrink the plot to fit a long label where this wraps the label.
"""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

from tienlen_sim.report.drawing.lettering import LABEL, Style

POINTS_PER_INCH = 72
KEY_WIDTH = 16  # a strategy's coloured mark and the gap after it
BLEED = 9  # how far a label may overhang; report.css allows the same
_NARROWER_THAN = 480


class Sheet:
    def __init__(self, width: float, margin: float) -> None:
        self.figure = Figure(dpi=POINTS_PER_INCH)
        self.left, self.right, self.width = margin, margin + width, width
        self.y = margin  # where the next thing goes
        self.narrow = width < _NARROWER_THAN
        self._margin = margin
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}
        self._from_top_left = (
            Affine2D().scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
            + self.figure.dpi_scale_trans
            + ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))
        )

    def write(
        self,
        lines: Sequence[str],
        style: Style,
        x: float,
        top: float,
        align: str = "left",
        gid: str | None = None,
    ) -> None:
        for number, line in enumerate(lines):
            self.figure.text(
                x,
                top + number * style.line_height + style.size * 1.03,
                line,
                size=style.size,
                color=style.colour,
                weight="bold" if style.bold else "normal",
                horizontalalignment=align,
                transform=self._from_top_left,
                gid=gid,
            )

    def paragraph(
        self, text: str, style: Style, *, centre: float | None = None, gid: str | None = None
    ) -> None:
        """Write across the sheet, or around `centre`, and move down past the text."""
        if not text:
            return
        if centre is None:
            lines = style.wrap(text, self.width, most_lines=8)
            self.write(lines, style, self.left, self.y, gid=gid)
        else:
            lines = style.wrap(text, 2 * min(centre - self.left, self.right - centre))
            self.write(lines, style, centre, self.y, "center", gid)
        self.y += len(lines) * style.line_height

    def key(self, colour: str, x: float, top: float, marker: str = "o") -> None:
        """The coloured mark before a name whose first line starts at `top`."""
        place = [x + 5], [top + LABEL.line_height / 2]
        mark = Line2D(*place, marker=marker, markersize=8, markeredgewidth=0, color=colour)
        mark.set_transform(self._from_top_left)
        self.figure.add_artist(mark)

    def legend(self, entries: Iterable[tuple[str, str, str]]) -> None:
        """(label, colour, marker) side by side, on as many lines as they need."""
        x, bottom = self.left, self.y
        for label, colour, marker in entries:
            lines = LABEL.wrap(label, self.width - KEY_WIDTH)
            width = KEY_WIDTH + max(map(LABEL.width, lines))
            if x + width > self.right and x > self.left:
                x, self.y = self.left, bottom + 3
            self.key(colour, x, self.y, marker)
            self.write(lines, LABEL, x + KEY_WIDTH, self.y)
            x, bottom = x + width + 14, max(bottom, self.y + len(lines) * LABEL.line_height)
        self.y = bottom

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """A place to plot, without ticks: those are written as text, in half the time."""
        axes = self.figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        axes.set_axis_off()
        self._boxes[axes] = left, top, width, height
        return axes

    def finish(self) -> Figure:
        across, down = self.right + self._margin, self.y + self._margin
        self.figure.set_size_inches(across / POINTS_PER_INCH, down / POINTS_PER_INCH)
        for axes, (left, top, width, height) in self._boxes.items():
            axes.set_position(
                (left / across, 1 - (top + height) / down, width / across, height / down)
            )
        return self.figure

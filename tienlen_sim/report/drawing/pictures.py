"""A chart as files, and as markup for the page."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

from tienlen_sim.files import write_new
from tienlen_sim.report.charts import Chart, Plot, Rows, Scatter
from tienlen_sim.report.drawing import matrix, plots, rows, scatter
from tienlen_sim.report.drawing.lettering import CAPTION, FONT, SMALL, TITLE
from tienlen_sim.report.drawing.sheet import BLEED, POINTS_PER_INCH, Sheet
from tienlen_sim.report.palette import INK, PAPER

WIDE, NARROW = 680, 330  # points, which the page shows at about a pixel each
_MARGIN = 20
_FILES_ONLY = "files-only"  # marks the text that the page sets in HTML instead
_MOST_PIXELS = 30_000  # down a PNG
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))

_STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": [FONT],
    "font.size": SMALL.size,
    "text.color": INK,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured
    "text.parse_math": False,  # a $ in a name is a dollar
    "svg.fonttype": "none",
    "lines.linewidth": 1.8,
    "lines.markersize": 7,
    "lines.markeredgecolor": PAPER,
    "lines.markeredgewidth": 0.8,
    "lines.solid_capstyle": "butt",
}


@dataclass(frozen=True)
class Picture:
    """`png` and `svg` stand alone, with a title and a source. The page shows the other two."""

    png: bytes
    svg: bytes
    wide: str
    narrow: str


def picture(chart: Chart, source: str) -> Picture:
    with _styled(f"{chart.name} wide"):
        figure, body = _figure([chart], WIDE, source)
        png, svg = _png(figure), _svg(figure)
    with _styled(f"{chart.name} narrow"):
        small, small_body = _figure([chart], NARROW)
        narrow = _inline(_svg(small), small_body)
    return Picture(png, svg, _inline(svg, body), narrow)


def png_of(chart: Chart, source: str) -> bytes:
    with _styled(chart.name):
        return _png(_figure([chart], WIDE, source)[0])


def write_picture(path: Path, charts: Sequence[Chart], source: str) -> None:
    """Write charts one below another, in a new SVG file if the name says so, or else a PNG."""
    with _styled(charts[0].name):
        figure, _ = _figure(charts, WIDE, source)
        write_new(path, _svg(figure) if path.suffix.lower() == ".svg" else _png(figure))


@contextmanager
def _styled(salt: str) -> Iterator[None]:
    """Our style and none of the user's. The salt keeps the ids of two drawings on a page apart."""
    style = {**_STYLE, "svg.hashsalt": salt}
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _figure(charts: Sequence[Chart], width: float, source: str | None = None) -> tuple[Figure, str]:
    """The figure, titled if it has a source, and the SVG view box of its last chart alone."""
    sheet = Sheet(width, _MARGIN)
    for number, chart in enumerate(charts):
        sheet.y += 26 * bool(number)
        if source is not None:
            sheet.paragraph(chart.title, TITLE, gid=_FILES_ONLY)
            sheet.y += 3
            sheet.paragraph(chart.caption, CAPTION, gid=_FILES_ONLY)
            sheet.y += 14
        top = sheet.y
        if isinstance(chart, Rows):
            rows.draw(sheet, chart)
        elif isinstance(chart, Plot):
            plots.draw(sheet, chart)
        elif isinstance(chart, Scatter):
            scatter.draw(sheet, chart)
        else:
            matrix.draw(sheet, chart)
    body = (sheet.left - BLEED, top - BLEED, width + 2 * BLEED, sheet.y - top + 2 * BLEED)
    if source is not None:
        sheet.y += 12
        sheet.paragraph(source, SMALL, gid=_FILES_ONLY)
    return sheet.finish(), " ".join(f"{length:.1f}" for length in body)


def _png(figure: Figure) -> bytes:
    file = BytesIO()
    dpi = min(2 * POINTS_PER_INCH, _MOST_PIXELS / figure.get_figheight())
    figure.savefig(file, format="png", dpi=dpi, metadata={"Software": None})
    return file.getvalue()


def _svg(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="svg", metadata=_NO_METADATA)
    return file.getvalue()


def _inline(svg: bytes, view_box: str) -> str:
    """As HTML wants it: no namespaces, no fixed size, and no ids but those that are referred to."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(name): value for name, value in element.attrib.items()}
        element[:] = [child for child in element if child.get("id") != _FILES_ONLY]
        element.tail = None
        if element.tag == "g":
            element.attrib.pop("id", None)
    root.attrib = {"viewBox": view_box}
    return ElementTree.tostring(root, encoding="unicode")


def _local(name: str) -> str:
    return name.rpartition("}")[2]

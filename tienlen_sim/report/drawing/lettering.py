"""Measures and wraps text, so that a layout is known before anything is drawn."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

from tienlen_sim.report.palette import INK, MUTED
from tienlen_sim.text import printable

# Matplotlib ships it, it has every Vietnamese letter, and no font that a browser would put in
# its place is wider.
FONT = "DejaVu Sans"
_MISSING_GLYPH_EMS = 1.3  # room for a browser's emoji
_PIECES = re.compile(r"[^ ,:/\\_]*[ ,:/\\_]*")  # a line may end after any of these


@dataclass(frozen=True)
class Style:
    size: float
    colour: str = INK
    bold: bool = False

    @property
    def line_height(self) -> float:
        return self.size * 1.35

    def width(self, text: str) -> float:
        return self.size * sum(_ems(char, self.bold) for char in text)

    def wrap(self, text: str, width: float, most_lines: int = 3) -> list[str]:
        """Lines that fit. Too long a text loses its middle, as names tend to differ at the end."""
        text = unicodedata.normalize("NFC", printable(text))
        lines = [""]
        for piece in self._pieces(text, width):
            if self.width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        if len(lines) > most_lines:
            rest = "".join(lines[most_lines - 1 :])[-int(width) :]
            while rest and self.width("…" + rest) > width:
                rest = rest[1:]
            lines[most_lines - 1 :] = ["…" + rest]
        return [line.strip() for line in lines]

    def _pieces(self, text: str, width: float) -> Iterator[str]:
        for piece in _PIECES.findall(text):
            yield from [piece] if self.width(piece.rstrip()) <= width else piece


TITLE = Style(17, bold=True)
CAPTION = Style(12, MUTED)
HEADING = Style(12, bold=True)
LABEL = Style(12)
SMALL = Style(11, MUTED)
FIGURE = Style(11)


@cache
def _ems(char: str, bold: bool) -> float:
    font = get_font(findfont(FontProperties(family=[FONT], weight="bold" if bold else "normal")))
    if not font.get_char_index(ord(char)):
        return _MISSING_GLYPH_EMS
    return font.load_char(ord(char), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM

"""A search for rules on the screen: each proposal in words, and then their figures side by side."""

import textwrap
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from tienlen_sim.cli.output import safe, wrapped
from tienlen_sim.cli.screens.grid import grids
from tienlen_sim.experiments.design import telling
from tienlen_sim.experiments.design.result import Design

_WIDEST_LABEL = 34


def draw(result: Design, width: int) -> Iterator[RenderableType]:
    if not result.finished:
        return
    for each in result.shown:
        told = wrapped(" ".join(telling.outcome(result.final, each.name)), width - 2)
        # A segment is never wrapped, so that a path can be copied in one piece.
        file = [Segment(f"  Its rules: {safe(each.file)}"), Segment.line()] if each.file else []
        heading = Text(wrapped(result.heading(each), width), "bold")
        yield Group(heading, Text(textwrap.indent(told, "  ")), Segments(file))
    for remark in result.remarks():
        yield Text(wrapped(remark, width))
    listing = result.listing()
    yield from grids([listing.title, *listing.columns], listing.rows, width, _WIDEST_LABEL)
    yield Text(wrapped(result.who_plays(), width), "dim")
    if result.shown and result.folder:
        usage = "A rules file goes after --rules, --against or 'tienlen rules sheet'."
        usage += " --report draws the trade-off." * result.goal.is_trade_off
        yield Text(wrapped(usage, width), "dim")

"""Effects on the screen: the rest of the findings, and then the figures behind them."""

import textwrap
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from tienlen_sim.cli.output import safe
from tienlen_sim.cli.screens.grid import grids
from tienlen_sim.experiments.effects.listings import listings
from tienlen_sim.experiments.effects.result import Effects

_WIDEST_LABEL = 56  # a change in plain words is long


def draw(result: Effects, width: int) -> Iterator[RenderableType]:
    for finding in result.findings()[1 + bool(result.caution()) :]:
        yield Text(textwrap.fill(safe(finding), width, break_on_hyphens=False))
    yield Text(textwrap.fill(safe(result.who_plays()), width, break_on_hyphens=False), "dim")
    for listing in listings(result.story):
        yield from grids([listing.title, *listing.columns], listing.rows, width, _WIDEST_LABEL)
    yield Text("--json and --report have every measure.", "dim")

"""The colours of every chart. None carries meaning alone: each mark also has a label."""

from collections.abc import Iterable
from itertools import cycle

INK = "#1d2a2b"
MUTED = "#5d6b6b"
RULE = "#dfe3e0"
TRACK = "#f1f2ee"
PAPER = "#ffffff"

NEUTRAL = "#56707a"  # whatever belongs to no one strategy
FAINT = "#a9b4b6"  # what the games cannot tell from nothing
AHEAD, BEHIND = "#5fb0a5", "#d9ac63"  # ColorBrewer's brown to blue-green, light enough for text

# Okabe and Ito's colours, then Paul Tol's muted ones. Both sets are made for colour blindness.
STRATEGY_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#332288",
    "#999933",
    "#882255",
    "#44aa99",
    "#ddcc77",
    "#117733",
)


def colours_of(strategies: Iterable[str]) -> dict[str, str]:
    """A colour for each name, in order. Past twelve the colours come round again."""
    return dict(zip(strategies, cycle(STRATEGY_COLOURS)))

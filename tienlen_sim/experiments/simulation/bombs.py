"""Bomb usage: what was dealt, what became of it, what chopped what, and what a hand is worth."""

from collections.abc import Iterator
from typing import Any

from tienlen_sim.drivers.counting.counters import BOMB_FATES, BOMB_KINDS, chop_of
from tienlen_sim.experiments.common.tables import Maker, Sides, maker
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.stats.estimate import Ratio
from tienlen_sim.stats.intervals import estimate

ANY_KIND = "any"
HOLDINGS = ("no bomb", "4+ of a kind", "run of pairs", "both")
WITH_A_BOMB = range(1, len(HOLDINGS))
MOST_TWOS = 4  # stands for four or more

CAPTIONS = {
    "bombs_dealt": "Bombs dealt per hand, whether or not the rules let them chop.",
    "bomb_fates": "What became of each bomb: chopped with, played as an ordinary combination, "
    "broken up, or still held at the end.",
    "chops": "Chops per seat per deal, by what was chopped and by which bomb.",
    "twos_worth": "Points per deal by the number of 2s dealt; 4 stands for four or more.",
    "bomb_worth": "Points per deal by the bombs dealt.",
}


def makers(sides: Sides) -> dict[str, Maker]:
    return {
        "bombs_dealt": maker(_dealt, sides, strategy=str, kind=str, count=int),
        "bomb_fates": maker(_fates, sides, strategy=str, kind=str, fate=str, count=int),
        "chops": maker(_chops, sides, strategy=str, role=str, target=str, bomb=str, count=int),
        "twos_worth": maker(_twos_worth, sides, strategy=str, twos=int, deals=int),
        "bomb_worth": maker(_bomb_worth, sides, strategy=str, holding=str, deals=int),
    }


def worth(tally: Sums, held: str, keys: int | range) -> Ratio:
    """Points per deal with these hands. `held` is "twos" or "bomb"."""
    points, deals = (tally.sum(f"{held}_{counter}", keys) for counter in ("points", "deals"))
    return tally.ratio(points, deals, signed=tally.can_lose_points)


def fate_share(tally: Sums, kind: str, fate: str) -> Ratio:
    """The share of the bombs of this kind that met this fate."""
    met, dealt = (tally.sum("bomb_fate", keys) for keys in (_keys(kind, fate), _keys(kind)))
    return tally.ratio(met, dealt)


def _keys(kind: str, fate: str | None = None) -> list[int]:
    return [
        k * len(BOMB_FATES) + f
        for k, each_kind in enumerate(BOMB_KINDS)
        for f, each_fate in enumerate(BOMB_FATES)
        if kind in (each_kind, ANY_KIND) and fate in (each_fate, None)
    ]


def _dealt(sides: Sides) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for kind in BOMB_KINDS:
            if kind != "5+ of a kind" or tally.table.decks > 1:
                ratio = tally.per("bomb_fate", "deals", _keys(kind))
                yield name, kind, ratio.count, estimate(ratio)


def _fates(sides: Sides) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for kind in (ANY_KIND, *BOMB_KINDS):
            for fate in BOMB_FATES:
                if (ratio := fate_share(tally, kind, fate)).base:
                    yield name, kind, fate, ratio.count, estimate(ratio, share=True)


def _chops(sides: Sides) -> Iterator[tuple[Any, ...]]:
    # Every strategy gets a row for each chop that anyone made, as its zero has an interval too.
    seen = sorted({key for tally in sides.values() for key in tally.by_key("chop_made")})
    for name, tally in sides.items():
        for role in ("made", "suffered"):
            for key in seen:
                target, bomb = chop_of(key)
                ratio = tally.per(f"chop_{role}", "deals", key)
                yield name, role, str(target), str(bomb), ratio.count, estimate(ratio)


def _twos_worth(sides: Sides) -> Iterator[tuple[Any, ...]]:
    return _worth(sides, "twos", range(MOST_TWOS + 1))


def _bomb_worth(sides: Sides) -> Iterator[tuple[Any, ...]]:
    return _worth(sides, "bomb", HOLDINGS)


def _worth(sides: Sides, held: str, labels: range | tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for key in tally.by_key(f"{held}_deals"):
            ratio = worth(tally, held, key)
            yield name, labels[key], round(ratio.base), estimate(ratio, span=tally.points_span)

"""What a rule can change, each declared once. Counts are of the whole table, not of one seat."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from tienlen_sim.drivers.counters import BOMB_FATES, BOMB_KINDS
from tienlen_sim.experiments.common.metrics import FIRST_PLACES, METRICS, POINTS
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.rules import Rules
from tienlen_sim.stats.estimate import Floats, Ratio

_BOMB_PLAYED = [
    kind * len(BOMB_FATES) + BOMB_FATES.index(fate)
    for kind in range(len(BOMB_KINDS))
    for fate in ("chopped_with", "played")
]


@dataclass(frozen=True)
class VariantSums:
    """The totals of one variant at one table: of all the seats, and of each entrant's."""

    table: Sums
    entrants: Mapping[int, Sums]

    def per(self, amounts: Floats, base: str = "deals") -> Ratio:
        """For each deal or game that the table played. The totals count one for every seat."""
        return self.table.ratio(amounts, self.table.sum(base) / self.table.table.players)


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    ratio: Callable[[VariantSums], Ratio]
    is_share: bool = False
    strategy: str | None = None
    # What two variants must have in common for their values to be compared.
    needs_same: Literal["scoring", "players"] | None = None
    applies: Callable[[Rules], object] = lambda rules: True
    settled_by_the_deal: bool = False  # whatever is played afterwards


def standing(tally: Sums) -> Floats:
    """Places scaled to the table, from 1 for first to 0 for last, summed in each bucket."""
    last = tally.table.players - 1
    scaled = (count * (last - key) / last for key, count in tally.by_key("place").items())
    return sum(scaled, np.zeros(tally.totals.buckets))


def mean_standing(tally: Sums) -> Ratio:
    return tally.ratio(standing(tally), tally.sum("deals"))


def _opener_edge(played: VariantSums) -> Ratio:
    """In places, not points, so that it can be compared across scorings and table sizes."""
    table, players = played.table, played.table.table.players
    openers = (players * table.sum("opener_deals") - table.sum("opener_places")) / (players - 1)
    return played.per(openers - standing(table) / players)


def _skill(strongest: int, weakest: int, played: VariantSums) -> Ratio:
    """Seat against seat: a gap in mean places would shrink as the table grew, skill or no."""
    ahead = played.entrants[strongest].outscored(weakest)
    behind = played.entrants[weakest].outscored(strongest)
    return played.table.ratio(ahead - behind, ahead + behind, signed=True)


def _of_table(name: str, label: str) -> Measure:
    """One of the metrics of a seat, added up over the table."""
    metric = METRICS[name]

    def ratio(played: VariantSums) -> Ratio:
        if metric.is_share:
            return metric.ratio(played.table)
        return played.per(played.table.sum(metric.counter), metric.per)

    return Measure(name, label, ratio, metric.is_share, applies=metric.applies)


_OF_ANY_TABLE = (
    _of_table("chops_per_deal", "Chops per deal"),
    replace(_of_table("bombs_per_deal", "Bombs dealt per deal"), settled_by_the_deal=True),
    Measure(
        "bombs_played_per_deal",
        "Bombs played per deal",
        lambda played: played.per(played.table.sum("bomb_fate", _BOMB_PLAYED)),
    ),
    _of_table("twos_chopped_share", "2s chopped"),
    _of_table("turns_per_deal", "Turns per deal"),
    Measure("opener_edge", "Opener's edge", _opener_edge),
    _of_table("repeat_wins_share", "Winner wins again"),
    _of_table("instant_wins_per_deal", "Instant wins per deal"),
    _of_table("frozen_per_deal", "Seats frozen per deal"),
    _of_table("paid_per_deal", "Points paid per deal"),
    _of_table("shots_per_game", "Shots per game"),
    _of_table("courtesy_shots_per_game", "Courtesy shots per game"),
    _of_table("cheats_per_deal", "Cheats per deal"),
)


def table_measures(rule_sets: Iterable[Rules]) -> list[Measure]:
    """Those that mean something under at least one of these rule sets."""
    tried = list(rule_sets)
    return [measure for measure in _OF_ANY_TABLE if any(map(measure.applies, tried))]


def strategy_measures(ranked: Mapping[int, str]) -> Iterator[Measure]:
    """For a table of two or more entrants, given with their names from strongest to weakest."""
    strongest, *_, weakest = ranked
    yield Measure("skill", "How much skill counts", partial(_skill, strongest, weakest))
    for entrant, name in ranked.items():
        yield from _of_entrant(entrant, name)


def _of_entrant(entrant: int, strategy: str) -> Iterator[Measure]:
    def measure(
        name: str,
        label: str,
        ratio: Callable[[Sums], Ratio],
        needs_same: Literal["scoring", "players"] | None = None,
    ) -> Measure:
        return Measure(
            f"{name}:{strategy}",
            f"{label}: {strategy}",
            lambda played: ratio(played.entrants[entrant]),
            name == FIRST_PLACES.name,
            strategy,
            needs_same,
        )

    yield measure("scaled_place", "Scaled place", mean_standing)
    yield measure(FIRST_PLACES.name, "Deals won", FIRST_PLACES.ratio, "players")
    yield measure(POINTS.name, "Points", POINTS.ratio, "scoring")

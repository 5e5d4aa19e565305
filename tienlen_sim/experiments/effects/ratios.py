"""How each measure is worked out from one variant's totals. Counts are of the whole table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tienlen_sim.drivers.counting.counters import BOMB_FATES, BOMB_KINDS
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.stats.combining import derived
from tienlen_sim.stats.estimate import Floats, Ratio

BAD_NIGHTS = 1 / 20  # of a seat's games


@dataclass(frozen=True)
class VariantSums:
    """The totals of one variant at one table: of all the seats, and of each strategy's.

    A strategy goes by its index in the run's plan, even where a trained copy played for it.
    """

    table: Sums
    entrants: Mapping[int, Sums]

    @cached_property
    def ranked(self) -> list[int]:
        """The strategies by their points under these rules, the best first."""
        points = {entrant: POINTS.ratio(sums).mean for entrant, sums in self.entrants.items()}
        return sorted(points, key=points.__getitem__, reverse=True)

    @property
    def best_seats(self) -> float:
        """The share of the seats that the better player holds."""
        return float(
            self.entrants[self.ranked[0]].sum("deals").sum() / self.table.sum("deals").sum()
        )

    def per(self, amounts: Floats, base: str = "deals", *, signed: bool = False) -> Ratio:
        """For each deal or game that the table played. The totals count one for every seat."""
        bases = self.table.sum(base) / self.table.table.players
        return self.table.ratio(amounts, bases, signed=signed)


def bombs_that_were(played: VariantSums, *fates: str) -> Floats:
    kinds = range(len(BOMB_KINDS))
    keys = [kind * len(BOMB_FATES) + BOMB_FATES.index(fate) for kind in kinds for fate in fates]
    return played.table.sum("bomb_fate", keys)


def bombs_kept(played: VariantSums) -> Ratio:
    kept = bombs_that_were(played, "chopped_with", "played", "held")
    return played.table.ratio(kept, played.table.sum("bomb_fate"))


def standing(sums: Sums, by_places: bool) -> Ratio:
    """The share of the other seats that a seat beats: 1 for first, and 0 for last."""
    others = sums.table.players - 1
    if by_places:
        beaten = (count * (others - key) for key, count in sums.by_key("place").items())
        amounts = sum(beaten, np.zeros(sums.totals.buckets))
    else:
        amounts = sums.sum("outscored")
    return sums.ratio(amounts / others, sums.sum("deals") * _is_known(sums, by_places))


def opener_edge(played: VariantSums, by_places: bool) -> Ratio:
    """The opener's standing, less the table's."""
    table, players = played.table, played.table.table.players
    if not by_places:
        edge = table.sum("opener_outscored") / (players - 1) - table.sum("opener_deals") / 2
        return played.per(edge, signed=True)
    openers = (players * table.sum("opener_deals") - table.sum("opener_places")) / (players - 1)
    lead = played.per(openers - standing(table, by_places).amounts / players, signed=True)
    return replace(lead, bases=lead.bases * _is_known(table, by_places))


def _is_known(sums: Sums, by_places: bool) -> bool:
    """Release 1.0.0 counted only places, which say nothing where points do not follow them."""
    return sums.points_follow_places or not by_places


def skill(played: VariantSums) -> Ratio:
    """Seat against seat: a gap in mean places would shrink as the table grew, skill or no."""
    strong, weak = played.entrants[played.ranked[0]], played.entrants[played.ranked[-1]]
    ahead, behind = strong.outscored(weak.entrants[0]), weak.outscored(strong.entrants[0])
    return played.table.ratio(ahead - behind, ahead + behind, signed=True)


def better_player_wins(played: VariantSums) -> Ratio:
    return played.per(played.entrants[played.ranked[0]].sum("game_wins"), "games")


def score_spread(played: VariantSums) -> Ratio:
    squares, scores = (played.table.per(name, "games") for name in ("score_squares", "points"))
    spread = math.sqrt(max(squares.mean - scores.mean**2, 0))
    slope = 1 / (2 * spread) if spread else 0
    return derived(spread, [(slope, squares), (-2 * scores.mean * slope, scores)])


def bad_night(played: VariantSums) -> Ratio:
    """The mean loss in the worst games, written so that a slip in the threshold cancels out."""
    table = played.table
    games, counts, losses = table.sum("games"), *map(table.by_key, ("loss_games", "loss_points"))
    threshold, left, worse = 0.0, BAD_NIGHTS * games.sum(), []
    for bar in reversed(counts):
        left -= counts[bar].sum()
        if left <= 0:
            threshold = losses[bar].sum() / counts[bar].sum()
            break
        worse.append(bar)
    beyond = table.sum("loss_points", worse) - threshold * table.sum("loss_games", worse)
    return table.ratio(threshold * games + beyond / BAD_NIGHTS, games)


def wildness(played: VariantSums) -> Ratio:
    """A bad night against a score's mean distance from the table's, so the same at any stakes.

    Not against the spread: a few huge wins would widen that, and make a wild game look tame.
    """
    bad, lost = bad_night(played), played.table.per("loss_points", "games")
    slope = 1 / (2 * lost.mean) if lost.mean else 0  # gains are as large as losses
    return derived(bad.mean * slope, [(slope, bad), (-2 * bad.mean * slope**2, lost)])

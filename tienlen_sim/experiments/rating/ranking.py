"""The ranking of one group of players who have met, and what can be said of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.multiplicity import p_value
from tienlen_sim.stats.ratings import split_into_tiers, surely_apart
from tienlen_sim.stats.table_ratings import (
    EVENINGS_FOR_AN_INTERVAL,
    Sittings,
    TableRatings,
    growth_to_tell,
)

_MOST_NAMED = 5
_LEVEL = 10  # players are as good as level if it takes so many times the sheet to tell


@dataclass(frozen=True)
class RankedPlayer:
    name: str
    games: int
    evenings: int
    rank: int
    tied: bool
    provisional: bool
    rating: Estimate


class Ranking:
    """`seats` are the group's rows of `ScoreSheet.seats`, with the better score the higher."""

    def __init__(self, seats: pl.DataFrame, names: Sequence[str], unit: str, alpha: float) -> None:
        self._names = [names[player] for player in seats["player"].unique().sort()]
        self._unit = unit
        numbered = seats.with_columns(pl.col("game", "evening", "player").rank("dense") - 1)
        columns = numbered.cast({pl.UInt32: pl.Int64}).select(Sittings._fields)
        self._rated = rated = TableRatings(Sittings(*(column.to_numpy() for column in columns)))
        self.games, self.evenings = seats["game"].n_unique(), seats["evening"].n_unique()
        self.luck = rated.share_of_luck()

        order = [int(player) for player in np.argsort(-rated.strengths.round(9), kind="stable")]
        self._regulars = regulars = [player for player in order if rated.regular[player]]
        if len(regulars) == 2:
            alpha /= 2  # one test, only roughly calibrated, would use up the whole 5%
        apart = surely_apart(regulars, rated.gap, alpha)
        # Each player has their share of alpha as the chance to be named the winner falsely.
        self._winners_alpha = 2 * alpha / len(regulars)
        leads = [(regulars[0], other) for other in regulars[1:]]
        if all(p_value(rated.gap(*pair)) <= self._winners_alpha for pair in leads):
            apart |= dict.fromkeys(leads, True)
        self._any_apart = any(apart.values())
        self._behind_leader = [each for each in regulars[1:] if apart[regulars[0], each]]
        unsure = [each for each in regulars[1:] if not apart[regulars[0], each]]
        self._rival = max(
            unsure, key=lambda each: p_value(rated.gap(regulars[0], each)), default=None
        )

        self.players: list[RankedPlayer] = []
        visitors = [player for player in order if not rated.regular[player]]
        for tier in (*split_into_tiers(regulars, apart), visitors):
            rank, provisional = len(self.players) + 1, tier is visitors
            self.players += [
                RankedPlayer(
                    self._names[player],
                    int(rated.games[player]),
                    int(rated.evenings[player]),
                    rank,
                    provisional or len(tier) > 1,
                    provisional,
                    rated.rating(player),
                )
                for player in tier
            ]

    @property
    def more_evenings(self) -> int | None:
        """To tell the leader from the nearest rival, if their gap holds. None if nobody can say."""
        if self._rival is None:
            return 0
        gap = self._rated.gap(self._regulars[0], self._rival)
        if (growth := growth_to_tell(gap, self._winners_alpha)) is None:
            return None
        more = max(math.ceil(self.evenings * (growth - 1)), 1)
        return round(more, min(2 - len(str(more)), 0))

    def findings(self) -> Iterator[str]:
        leader, second = (self._names[player] for player in self._regulars[:2])
        everyone = "player" if len(self._regulars) == len(self._names) else "regular"
        if self._rival is None:
            others = second if len(self._regulars) == 2 else f"every other {everyone}"
            yield f"{leader} is the best: clearly ahead of {others}."
        else:
            yield from self._undecided(leader, self._rival, everyone)
        if self.luck == 1 or (self.luck is not None and not self._any_apart):
            yield f"Luck alone could explain all of the spread between the {everyone}s."
        elif self.luck is not None:
            share = "Under 1%" if self.luck < 0.01 else f"About {self.luck:.0%}"
            yield f"{share} of the spread between the {everyone}s is luck."

    def _undecided(self, leader: str, rival: int, everyone: str) -> Iterator[str]:
        other, gap = self._names[rival], self._rated.gap(self._regulars[0], rival)
        if gap.low is None:
            needed = counted(EVENINGS_FOR_AN_INTERVAL, self._unit)
            yield f"It is too early to tell. To compare {leader} and {other}, each needs {needed}."
            return
        if behind := [self._names[each] for each in self._behind_leader]:
            who = f"{len(behind)} {everyone}s" if len(behind) > _MOST_NAMED else series(behind)
            yield f"{leader} leads, and is clearly ahead of {who}, but not yet of {other}."
        elif gap.mean:
            yield f"{leader} leads, but is not yet clearly ahead of any other {everyone}."
        else:
            yield f"No {everyone} is clearly the best."
        if (more := self.more_evenings) is None:
            yield f"{leader} and {other} are level, so you may never know who is better."
            return
        level = f"{leader} and {other} are as good as level. " * (more > _LEVEL * self.evenings)
        yield (
            f"{level}If the gap holds, it would take about {counted(more, f'more {self._unit}')} "
            f"to tell {leader} from {other}."
        )

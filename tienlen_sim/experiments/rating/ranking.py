"""The ranking of one group of players who have met, and what can be said of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.ratings import split_into_tiers, surely_apart
from tienlen_sim.stats.table_ratings import (
    EVENINGS_FOR_AN_INTERVAL,
    Sittings,
    TableRatings,
    growth_to_tell,
)

_MOST_NAMED = 5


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
        beaten = {below for (_, below), is_sure in apart.items() if is_sure}
        self._contenders = [player for player in regulars if player not in beaten]
        self._rival = next((each for each in regulars[1:] if not apart[regulars[0], each]), None)
        self._alpha_of_a_pair = alpha / max(list(apart.values()).count(False), 1)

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
        if (growth := growth_to_tell(gap, self._alpha_of_a_pair)) is None:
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
        if self.luck == 1:
            yield f"Luck alone could explain all of the spread between the {everyone}s."
        elif self.luck is not None:
            share = "Under 1%" if self.luck < 0.01 else f"About {self.luck:.0%}"
            yield f"{share} of the spread between the {everyone}s is luck."

    def _undecided(self, leader: str, rival: int, everyone: str) -> Iterator[str]:
        contenders, other = [self._names[each] for each in self._contenders], self._names[rival]
        gap = self._rated.gap(self._regulars[0], rival)
        start = f"{leader} leads, but nobody" if gap.mean else "Nobody"
        if len(contenders) == 1:
            yield f"{leader} leads, but is not clearly ahead of {other}."
        elif len(contenders) == len(self._regulars):
            yield f"{start} is clearly better than any other {everyone}."
        else:
            many = len(contenders) > _MOST_NAMED
            who = f"{len(contenders)} {everyone}s" if many else series(contenders)
            yield f"{start} is clearly the best. It is between {who}."
        if gap.low is None:
            needed = counted(EVENINGS_FOR_AN_INTERVAL, self._unit)
            yield f"It is too early to compare {leader} and {other}: each needs at least {needed}."
        elif (more := self.more_evenings) is None:
            yield f"{leader} and {other} are so close that more {self._unit}s may never part them."
        else:
            yield (
                f"If the gap holds, it would take about {counted(more, f'more {self._unit}')} to "
                f"tell {leader} from {other}."
            )

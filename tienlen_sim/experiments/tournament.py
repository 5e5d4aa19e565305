"""How do these strategies rank, when there may be more than a table holds?"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, enter, listed
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.wording import figure, series
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import MOST_BUCKETS, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Schedule
from tienlen_sim.stats.estimate import Estimate, Floats, Ratio
from tienlen_sim.stats.intervals import difference, estimate
from tienlen_sim.stats.multiplicity import holm
from tienlen_sim.stats.ratings import RESAMPLES, Ratings, circles, tiers

_MOST_CIRCLES_NAMED = 3
# Every bucket holds a total for each pair. So that a large field stays small in memory, it keeps
# only the counters that are read, in fewer buckets.
_COUNTERS = ("deals", "games", "points", "place", "outscored", "cheats", "play_digest")
_MOST_PAIR_TOTALS = 2**19


def tournament(
    strategies: Iterable[StrategyLike],
    *,
    rules: str | Path | Rules = DEFAULT_PRESET,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
    keep: str = "rows",
    on_fault: str = "stop",
) -> "Tournament":
    """Rate and rank two or more strategies over a balanced schedule of tables."""
    plan = plan_tournament(strategies, Conditions(rules, players, games, seed, keep, on_fault))
    return Tournament.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_tournament(strategies: Iterable[StrategyLike], asked: Conditions) -> Plan:
    named = listed(strategies)
    if len(named) < 2:
        raise BadInput("A tournament needs two or more strategies, such as: greedy random")
    seated = asked.table()
    variant = Variant("base", seated.rules, Schedule(tuple(range(len(named))), seated.players))
    plan = asked.plan("tournament", enter(named), [variant])
    buckets = min(MOST_BUCKETS, _MOST_PAIR_TOTALS // len(named) ** 2)
    return replace(plan, counters=_COUNTERS, buckets=buckets)


class Tournament(Result):
    """The result of `tournament`."""

    kind = "tournament"
    _CAPTIONS: ClassVar = {
        **tables.CAPTIONS,
        "ratings": "Plackett–Luce ratings, with a mean of 0. A lead of 1 means finishing ahead "
        "on points 73% of the time. Strategies that the games cannot separate share a rank.",
        "head_to_head": "How often a strategy finished a deal ahead of an opponent, on points. "
        "Equal points count half.",
    }
    _SHOWN_IN_NOTEBOOKS = ("ratings", "points")

    @property
    def title(self) -> str:
        return f"A tournament of {len(self.strategies)} strategies"

    @cached_property
    def _ahead(self) -> Floats:
        """[bucket, i, j]: how often a seat of i scored more than a seat of j."""
        sides = self._sides.values()
        counts = [[tally.outscored(other) for other in range(len(sides))] for tally in sides]
        return np.array(counts).transpose(2, 0, 1)

    def _meetings(self, side: int, other: int) -> Ratio:
        won = self._ahead[:, side, other]
        return Ratio(won, won + self._ahead[:, other, side], self.blocks)

    @cached_property
    def _ratings(self) -> Ratings:
        return Ratings(self._ahead if self._is_rated else self._ahead[:0], self.seed, self.blocks)

    @cached_property
    def _is_rated(self) -> bool:
        return self._totals.of().knows_who_outscored

    @cached_property
    def _tiers(self) -> list[list[int]]:
        if self._is_rated:
            return self._ratings.tiers()
        points = [POINTS.ratio(tally) for tally in self._sides.values()]
        span = self._totals.of().points_span
        return tiers(
            np.array([each.mean for each in points]),
            lambda a, b: difference(points[a], points[b], span=span),
        )

    @cached_property
    def _circles(self) -> list[list[str]]:
        names = self.strategies
        pairs = list(combinations(range(len(names)), 2))
        leads = [difference(self._meetings(a, b), self._meetings(b, a)) for a, b in pairs]
        beats = np.zeros((len(names), len(names)), bool)
        for (a, b), lead, real in zip(pairs, leads, holm(leads), strict=True):
            beats[a, b], beats[b, a] = real and lead.sign > 0, real and lead.sign < 0
        return [[names[side] for side in circle] for circle in circles(beats)]

    def _arguments(self) -> list[str]:
        return [entry.as_typed for entry in self._plan.entrants]

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        names = self.strategies
        ranked: list[tuple[int, bool, str, Estimate]] = []
        for tier in self._tiers:
            rank, tied = len(ranked) + 1, len(tier) > 1
            ranked += [(rank, tied, names[side], self._ratings.rating(side)) for side in tier]
        order = [side for tier in self._tiers for side in tier]
        meetings = (
            (names[a], names[b], estimate(self._meetings(a, b), share=True))
            for a, b in permutations(order, 2)
        )
        return {
            "ratings": table(ranked, rank=int, tied=bool, strategy=str),
            "head_to_head": table(meetings, strategy=str, opponent=str),
            "points": tables.points(self._sides),
            "places": tables.places(self._sides),
        }

    def _summary(self) -> dict[str, Any]:
        def entry(rank: int, tied: bool, name: str, rating: dict[str, float]) -> dict[str, Any]:
            met = self._tables["head_to_head"].filter(strategy=name)
            return {
                "name": name,
                "rank": rank,
                "tied": tied,
                "rating": rating,
                **tables.standing_json(self._tables, name),
                "ahead_of": dict(zip(met["opponent"], tables.as_json(met), strict=True)),
            }

        rows = self._tables["ratings"].select("rank", "tied", "strategy", tables.ESTIMATE).rows()
        return {"strategies": [entry(*row) for row in rows], "circles": self._circles}

    def _findings(self) -> list[str]:
        names = self.strategies
        top, *rest = ranks = [[names[side] for side in tier] for tier in self._tiers]
        if not rest:
            return [f"These games cannot separate {series(top)}."]
        order = " > ".join(" = ".join(tier) for tier in ranks)
        if len(top) > 1:
            return [f"{series(top)} share first rank.", f"The order is {order}."]
        if not self._is_rated:
            return [f"{top[0]} ranks first, by points per deal.", f"The order is {order}."]
        ahead = estimate(self._meetings(self._tiers[0][0], self._tiers[1][0]), share=True)
        return [
            f"{top[0]} ranks first. It finishes ahead of the next, {rest[0][0]}, in "
            f"{figure(ahead, percent=True)} of their meetings.",
            f"The order is {order}.",
        ]

    def _notes(self) -> list[str]:
        notes = [
            f"{a} beats {b}, {b} beats {c} and {c} beats {a}: no single ranking shows that."
            for a, b, c in self._circles[:_MOST_CIRCLES_NAMED]
        ]
        if more := self._circles[_MOST_CIRCLES_NAMED:]:
            notes.append(f"There are {len(more)} more such circles.")
        if not self._is_rated:
            notes.append(
                "This run cannot give ratings or head-to-head figures: an older release counted "
                "who finished ahead by place, and under these rules points do not follow places. "
                f"Its ranks go by points per deal. For the rest, play it again: {self.command}"
            )
        return notes

    def _method(self) -> list[str]:
        return [
            "Each block stands the strategies in a random circle and seats every stretch of "
            f"{self.players} neighbours, so each plays every seat's cards once. A circle smaller "
            "than the table goes round again.",
            "Each deal's seats are compared in pairs by their points, and Plackett–Luce "
            f"strengths are fitted to those. Their intervals come from {RESAMPLES} resamples of "
            "the buckets. Ranks differ only where every strategy above is rated higher than every "
            "one below, with Holm's correction over all pairs.",
        ]

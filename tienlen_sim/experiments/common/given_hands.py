"""How each hand of a deal file did, in the hands of each strategy."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from tienlen_sim.experiments.common.tables import Sides, table
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.runs.hand_totals import DEALT, POINTS, WINS
from tienlen_sim.runs.plan import Plan
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.intervals import estimate

CAPTION = "What each hand of the deal file scored, and how often it came first, by who played it."


class HandResult(NamedTuple):
    deal: int
    seat: int
    player: str  # as the file names the hand
    is_known: bool
    strategy: str
    points: Estimate
    first_place: Estimate

    def as_json(self) -> dict[str, Any]:
        named = {key: getattr(self, key) for key in ("deal", "seat", "player", "strategy")}
        return named | {"points": self.points.as_json(), "first_place": self.first_place.as_json()}


def hand_results(plan: Plan, sides: Sides) -> Iterator[HandResult]:
    for number, deal in enumerate(plan.deals):
        for seat, (hand, player) in enumerate(zip(deal.hands, deal.names, strict=True)):
            key = number * len(deal.hands) + seat
            for strategy, tally in sides.items():
                if (dealt := tally.sum(DEALT, key)).any():
                    scored = tally.ratio(tally.sum(POINTS, key), dealt, signed=True)
                    points = estimate(scored, span=tally.points_span)
                    wins = estimate(tally.ratio(tally.sum(WINS, key), dealt), share=True)
                    yield HandResult(number, seat, player, bool(hand), strategy, points, wins)


def hands_table(results: list[HandResult]) -> pl.DataFrame:
    rows = (
        (each.deal, each.seat, each.player, each.strategy, measure, getattr(each, measure))
        for each in results
        for measure in ("points", "first_place")
    )
    return table(rows, deal=int, seat=int, player=str, strategy=str, measure=str)


def first_hand(results: list[HandResult]) -> Iterator[str]:
    """A sentence on the file's first known hand, for each strategy that played it."""
    known = [each for each in results if each.is_known]
    for each in known:
        if each[:2] == known[0][:2]:
            yield (
                f"Played by {each.strategy}, {each.player}'s hand scores {figure(each.points)} "
                f"points and comes first {figure(each.first_place, percent=True)} of the time."
            )

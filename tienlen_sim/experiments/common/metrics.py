"""Every one-number measure of a strategy, declared once. Each counts one seat, not the table."""

from collections.abc import Callable
from dataclasses import dataclass

from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.rules import Rules, has_payments
from tienlen_sim.stats.estimate import Estimate, Ratio
from tienlen_sim.stats.intervals import estimate


@dataclass(frozen=True)
class Metric:
    """`counter` (at `key`, or at all its keys) for each one of `per`."""

    name: str
    label: str
    counter: str
    per: str = "deals"
    key: int | None = None
    is_share: bool = False
    applies: Callable[[Rules], object] = lambda rules: True

    def ratio(self, tally: Sums) -> Ratio:
        return tally.per(self.counter, self.per, self.key)

    def span(self, tally: Sums) -> float:
        """See stats/intervals.py. A whole table's points and places are fixed by the rules."""
        if tally.whole_table and self.counter in ("points", "place"):
            return 0.0
        return tally.points_span if self.counter == "points" else 1.0

    def estimate(self, tally: Sums) -> Estimate:
        return estimate(self.ratio(tally), share=self.is_share, span=self.span(tally))


POINTS = Metric("points_per_deal", "Points per deal", "points")
FIRST_PLACES = Metric("first_places", "Deals won", "place", key=0, is_share=True)
GAMES_WON = Metric("games_won", "Games won", "game_place", "games", key=0, is_share=True)

_OF_EVERY_GAME = (
    POINTS,
    FIRST_PLACES,
    GAMES_WON,
    Metric("turns_per_deal", "Turns per deal", "turns"),
    Metric("cards_left_per_deal", "Cards left per deal", "cards_left"),
    Metric("bombs_per_deal", "Bombs dealt per deal", "bomb_fate"),
    Metric("chops_per_deal", "Chops made per deal", "chops"),
    Metric("chopped_per_deal", "Chops suffered per deal", "chopped"),
    Metric("chops_after_pass_per_deal", "Chops after passing per deal", "chops_after_pass"),
    Metric("over_chops_per_deal", "Over-chops per deal", "over_chops"),
    Metric("twos_chopped_share", "2s chopped", "twos_chopped", "twos_played", is_share=True),
    Metric("dragons_per_deal", "Dragons per deal", "dragon"),
)
OF_HOUSE_RULES = (
    Metric(
        "instant_wins_per_deal",
        "Instant wins per deal",
        "instant_win",
        applies=lambda rules: rules.instant_wins,
    ),
    Metric("frozen_per_deal", "Times frozen per deal", "frozen", applies=lambda r: r.frozen),
    Metric(
        "stuck_per_deal",
        "Times stuck per deal",
        "stuck",
        applies=lambda rules: rules.finish_on_twos == "forbidden",
    ),
    Metric(
        "failed_to_block_per_deal",
        "Failures to block per deal",
        "failed_to_block",
        applies=lambda rules: rules.must_block,
    ),
    Metric("paid_per_deal", "Points paid per deal", "paid", applies=has_payments),
    Metric("received_per_deal", "Points received per deal", "received", applies=has_payments),
    Metric("shots_per_game", "Shots per game", "shots", "games", applies=lambda r: r.shots),
    Metric(
        "courtesy_shots_per_game",
        "Courtesy shots per game",
        "courtesy_shots",
        "games",
        applies=lambda rules: rules.shots,
    ),
    Metric(
        "blunders_per_game",
        "Blunders per game",
        "blunders",
        "games",
        applies=lambda rules: rules.shots and rules.blunder_chance,
    ),
    Metric("cheats_per_deal", "Cheats per deal", "cheats", applies=lambda r: r.cheating),
    Metric(
        "cheats_caught_share",
        "Cheats caught",
        "cheats_caught",
        "cheats",
        is_share=True,
        applies=lambda rules: rules.cheating,
    ),
)
_REPEAT_WINS = Metric(
    "repeat_wins_share",
    "Wins followed by a win",
    "repeat_wins",
    "repeat_chances",
    is_share=True,
    applies=lambda rules: rules.deals_per_game > 1,
)

METRICS = {metric.name: metric for metric in (*_OF_EVERY_GAME, _REPEAT_WINS, *OF_HOUSE_RULES)}


def metrics_under(rules: Rules) -> list[Metric]:
    return [metric for metric in METRICS.values() if metric.applies(rules)]

"""The chart of a review."""

from pathlib import Path

from tienlen_sim.experiments.review.deal_result import DealReview, ReviewedHand
from tienlen_sim.experiments.review.result import StrategyReview
from tienlen_sim.report.charts import Across, Chart, Group, Plot, Row, Rows, Scale, Series
from tienlen_sim.report.drawing.pictures import write_picture
from tienlen_sim.report.palette import colours_of
from tienlen_sim.stats.estimate import Estimate

_MOST_DEALS_DRAWN = 10
_MOST_LABELS = 2  # in a panel; more would run into each other


def write_chart(review: StrategyReview | DealReview, path: Path) -> None:
    """Write a new SVG file if the name says so, and otherwise a PNG."""
    if isinstance(review, StrategyReview):
        source = review.subtitle + " · 95% intervals" * (review.lost.low is not None)
        write_picture(path, [_losses(review)], source)
        return
    deals = sorted({hand.deal for player in review.players for hand in player.hands})
    source = f"{review.source} · {review.subtitle} · 95% intervals"
    if len(deals) > _MOST_DEALS_DRAWN:
        source += f" · only the first {_MOST_DEALS_DRAWN} deals are drawn"
    charts = [_course(review, deal, explains=deal == deals[0]) for deal in deals]
    write_picture(path, charts[:_MOST_DEALS_DRAWN], source)


def _losses(review: StrategyReview) -> Chart:
    rows = [Row(each.name.capitalize(), each.lost) for each in review.shown]
    group = Group(rows or [Row("All", review.lost)], Scale("Points lost per deal", mark=0))
    return Rows("review", review.findings()[0], " ".join(review.notes()), [group], bars=True)


def _course(review: DealReview, deal: int, *, explains: bool) -> Chart:
    colours = colours_of(player.name for player in review.players)
    hands = {p.name: hand for p in review.players for hand in p.hands if hand.deal == deal}
    series = [_series(name, hand, colours[name]) for name, hand in hands.items()]
    caption = (
        "The points to expect on what the player could see: as dealt, after each of their moves, "
        "and at the end. The dashed line is an average hand."
    )
    if any(hand.mistakes for player in review.players for hand in player.hands):
        caption += " A hollow mark shows where the better move would have led."
    title = _headline(hands, f" in deal {deal + 1}" * (review.deals > 1))
    scale = Scale("Expected points", signed=True, mark=review.par)
    across = Across("Moves made at the table")
    return Plot("review", title, caption * explains, series, across, scale, apart=True, band=True)


def _headline(hands: dict[str, ReviewedHand], in_deal: str) -> str:
    mistakes = [(name, each) for name, hand in hands.items() for each in hand.mistakes]
    if not mistakes:
        return f"No decision{in_deal} clearly cost anything."
    name, worst = max(mistakes, key=lambda pair: pair[1].mistake.cost.mean or 0)
    where = "at " * worst.is_written + worst.place
    return f"The costliest decision{in_deal}: {name} {worst.mistake.deed} {where}."


def _series(name: str, hand: ReviewedHand, colour: str) -> Series:
    points: dict[float, Estimate] = {0: hand.dealt}
    points |= {turn + 1: found for turn, found in hand.course.items()}
    if hand.turns or hand.is_settled:
        points[max(hand.turns, 1)] = hand.outcome
    others: dict[float, tuple[float, str]] = {}
    by_cost = sorted(hand.mistakes, key=lambda each: -(each.mistake.cost.mean or 0))
    for rank, each in enumerate(by_cost):
        turn = each.mistake.turn
        better = (hand.course[turn].mean or 0) + (each.mistake.cost.mean or 0)
        others[turn + 1] = better, each.place if rank < _MOST_LABELS else ""
    return Series(name, points, colour, others)

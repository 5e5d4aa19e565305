"""A review on the screen: the points lost by situation, then the worst decisions."""

from collections.abc import Iterator

from rich.text import Text

from tienlen_sim.cards import format_cards
from tienlen_sim.cli.output import console, safe, wrapped
from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.experiments.review.judging import Mistake
from tienlen_sim.experiments.review.result import StrategyReview

_LONGEST_BAR = 10


def show_review(review: StrategyReview) -> None:
    screen = console()
    screen.print(Text(safe(review.title), "bold"))
    screen.print(Text(safe(review.subtitle), "dim"), end="\n\n")
    screen.print(Text(wrapped(review.findings()[0], screen.width), "bold cyan"), end="\n\n")
    if review.situations:
        headers = ["Situation", "Lost per deal", "", "Decisions"]
        for table in grids(headers, list(_rows(review)), screen.width):
            screen.print(table)
            screen.line()
    if review.worst:
        screen.print(Text("The worst decisions", "bold"), end="\n\n")
    for mistake in review.worst:
        screen.print(_described(mistake), soft_wrap=True, end="\n\n")
    if review.lost.low is not None:
        screen.print(Text("± and (low–high) are 95% intervals.", "dim"))
    for caveat in review.notes():
        screen.print(Text(wrapped(caveat, screen.width), "yellow"))


def _rows(review: StrategyReview) -> Iterator[list[str]]:
    """Only a loss that is clear of zero gets a bar."""
    most = max(each.lost.mean or 0 for each in review.shown) or 1
    cells = figures([each.lost for each in review.shown])
    for each, cell in zip(review.shown, cells, strict=True):
        length = round(_LONGEST_BAR * (each.lost.mean or 0) / most) * (each.lost.sign > 0)
        bar = ("█" * length).ljust(_LONGEST_BAR, "\N{NO-BREAK SPACE}")
        yield [each.name.capitalize(), cell, bar, f"{each.decisions:,}"]


def _described(mistake: Mistake) -> Text:
    facing = f"to beat {mistake.pile}" if mistake.pile else "to lead"
    left = ", ".join(map(str, mistake.cards_left))
    text = Text.assemble(
        (f"Game {mistake.game}, deal {mistake.deal - 1}, seat {mistake.seat}: ", "bold"),
        (f"{figure(mistake.cost)} points by {mistake.situation}\n", "bold"),
        f"  held    {format_cards(mistake.hand)}, {facing}; the others held {left}\n",
        f"  chose   {mistake.made}\n  better  {mistake.better}\n",
        (f"  {safe(mistake.advise)}", "dim"),
    )
    text.highlight_regex(r"\w+[♦♥]", "red")
    return text

"""A review on the screen: a run's losses by situation, or a file's mistakes and then its luck."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from tienlen_sim.cards import format_cards
from tienlen_sim.cli.output import console, safe, say
from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.review.deal_result import DealReview, PlayerReview
from tienlen_sim.experiments.review.judging import Mistake
from tienlen_sim.experiments.review.result import StrategyReview

_LONGEST_BAR = 10


def show_review(review: StrategyReview | DealReview) -> None:
    screen = console()
    screen.print(Text(safe(review.title), "bold"))
    screen.print(Text(safe(review.subtitle), "dim"), end="\n\n")
    if isinstance(review, StrategyReview):
        _show_run(screen, review)
    else:
        for player in review.players:
            _show_player(screen, player, review.deals)
        _show_luck_and_play(screen, review)
    if isinstance(review, DealReview) or review.lost.low is not None:
        screen.print(Text("± and (low–high) are 95% intervals.", "dim"))
    for caveat in review.notes():
        say(screen, caveat, "yellow")


def _show_run(screen: Console, review: StrategyReview) -> None:
    say(screen, review.findings()[0], "bold cyan", end="\n\n")
    if review.shown:
        _show_table(screen, ["Mistake", "Lost per deal", "", "Decisions"], list(_rows(review)))
    if review.worst:
        screen.print(Text("The worst decisions", "bold"), end="\n\n")
    for each in review.worst:
        where = f"Game {each.game}, deal {each.deal - 1}: seat {each.seat}"
        _show_mistake(screen, where, each, ", ".join(map(str, each.cards_left)))
        screen.print(Text(f"  {safe(each.advise)}", "dim"), soft_wrap=True, end="\n\n")


def _show_player(screen: Console, player: PlayerReview, deals: int) -> None:
    if not player.decisions:
        return
    made = f"{player.name} made {counted(player.decisions, 'decision')}"
    costly = f"{len(player.mistakes) or 'none'} clearly cost something"
    say(screen, f"{made}, and {costly}.", "bold cyan", end="\n\n")
    for each in player.mistakes:
        place = f"Deal {each.mistake.deal}, {each.place}" if deals > 1 else each.place.capitalize()
        counts = zip(each.others, each.mistake.cards_left, strict=True)
        left = ", ".join(f"{name} ({count})" for name, count in counts)
        _show_mistake(screen, f"{place}: {player.name}", each.mistake, left)
        screen.line()


def _show_luck_and_play(screen: Console, review: DealReview) -> None:
    screen.print(Text("Luck and play", "bold"), end="\n\n")
    rows = [
        [
            each.name,
            figure(each.dealt, signed=True, decimals=2),
            figure(-each.lost, signed=True, decimals=2),
            f"{each.luck_in_play:+z.2f}",
            f"{each.outcome.mean:+z.2f}",
        ]
        for each in review.players
    ]
    _show_table(screen, ["Points", "As dealt", "Decisions", "The rest", "Outcome"], rows)
    for finding in review.findings():
        say(screen, finding, end="\n\n")
    average = f"An average hand is worth {review.par:g} points."
    say(screen, f"{average} The rest is how the hidden cards lay, and how others played.", "dim")


def _show_table(screen: Console, headers: list[str], rows: list[list[str]]) -> None:
    for table in grids(headers, rows, screen.width):
        screen.print(table)
        screen.line()


def _rows(review: StrategyReview) -> Iterator[list[str]]:
    """Only a loss that is clear of zero gets a bar."""
    most = max(each.lost.mean or 0 for each in review.shown) or 1
    cells = figures([each.lost for each in review.shown])
    for each, cell in zip(review.shown, cells, strict=True):
        length = round(_LONGEST_BAR * (each.lost.mean or 0) / most) * (each.lost.sign > 0)
        bar = ("█" * length).ljust(_LONGEST_BAR, "\N{NO-BREAK SPACE}")
        yield [each.name.capitalize(), cell, bar, f"{each.decisions:,}"]


def _show_mistake(screen: Console, who: str, mistake: Mistake, left: str) -> None:
    cost = figure(mistake.cost, decimals=2)
    say(screen, f"{who} {mistake.deed}. Cost: {cost} points.", "bold")
    facing = f"to beat {mistake.pile}" if mistake.pile else "to lead"
    text = Text(
        f"  held    {format_cards(mistake.hand)}\n"
        f"          {facing}; cards left: {left}\n"
        f"  chose   {mistake.made}\n"
        f"  better  {mistake.better}"
    )
    text.highlight_regex(r"\w+[♦♥]", "red")
    screen.print(text, soft_wrap=True)

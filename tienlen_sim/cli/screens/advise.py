"""Advice, for people to read."""

from collections.abc import Iterator

from rich import box
from rich.table import Table
from rich.text import Text

from tienlen_sim.cards import format_cards
from tienlen_sim.cli.output import console, safe, say
from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.review.hand_worth import HandWorth
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.play.advice.advice import Advised
from tienlen_sim.play.advice.position import DescribedPosition, PositionAdvice
from tienlen_sim.rules.writing import rules_label

_SHOWN = 12


def show_answer(answer: PositionAdvice, *, everything: bool) -> None:
    out, moves = console(), answer.advice.moves
    out.print(Text(_verdict(moves), "bold"))
    for name, move in answer.choices.items():
        doing = f"play {move}" if move.cards else str(move)
        out.print(safe(f"{name} would {doing}."))
    asked = answer.choices.values()
    shown = [
        (rank, each)
        for rank, each in enumerate(moves, 1)
        if everything or rank <= _SHOWN or each.move in asked
    ]
    out.print()
    out.print(_ranking(shown))
    if len(shown) < len(moves):
        out.print(Text(f"and {counted(len(moves) - len(shown), 'more move')}: add --all", "dim"))
    out.print()
    out.print(Text(safe(" ".join(_assumptions(answer))), "dim"))


def show_worth(worth: HandWorth) -> None:
    out, (headline, *others) = console(), worth.findings()
    say(out, headline, "bold")
    for finding in others:
        say(out, finding)
    out.line()
    say(
        out,
        f"You hold {format_cards(worth.hand)}, in a first deal of {worth.players} players under "
        f"{rules_label(worth.rules)}. champion played every seat in {worth.deals:,} deals of the "
        f"other cards, and the hand was compared with {worth.others:,} random ones "
        f"(seed {worth.seed}). ± is a 95% interval.",
        "dim",
    )
    if reason := beyond_range(worth.rules, worth.players):
        say(out, f"champion is a weaker judge at this table: {reason}.", "yellow")


def _verdict(moves: list[Advised]) -> str:
    best = f"Play {moves[0].move}" if moves[0].move else "Pass"
    if len(moves) == 1:
        return f"{best}: it is your only move."
    if close := sum(each.shortfall.sign <= 0 for each in moves[1:]):
        return f"{best}, though {counted(close, 'other move')} may be as good."
    return f"{best}."


def _ranking(shown: list[tuple[int, Advised]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
    table.add_column("", justify="right")
    table.add_column("Move")
    for heading in ("Points", "95% interval", "Behind the best", "Comes first"):
        table.add_column(heading, justify="right", no_wrap=True)
    for rank, each in shown:
        points, behind = each.points, each.shortfall
        spread = max((behind.high or 0) - (behind.mean or 0), 0.01)
        table.add_row(
            str(rank),
            str(each.move),
            f"{points.mean:z.2f}",
            Text(f"{points.low:z.2f} to {points.high:z.2f}", "dim"),
            "" if rank == 1 else f"{behind.mean:z.2f} ±{spread:.2f}",
            f"{each.first_place.mean:.0%}",
        )
    return table


def _assumptions(answer: PositionAdvice) -> Iterator[str]:
    view, question = answer.view, answer.question
    described = question if isinstance(question, DescribedPosition) else None
    names = question.names or [f"seat {seat}" for seat in range(view.players)]
    yield f"{'You hold' if described else f'{names[view.seat]} holds'} {view.hand},"
    if view.pile:
        yield f"against {view.pile} from {names[view.pile_owner]}."
        passed = [name for seat, name in enumerate(names) if view.has_passed(seat)]
        yield f"Passed: {series(passed)}." if passed else "Nobody has passed."
    elif described and described.opening:
        yield "and open the deal."
    else:
        yield "and may lead anything." if described or view.played else "and opens the deal."
    guessed = " (a guess: set --left)" if described and described.cards_left is None else ""
    yield f"The others hold {', '.join(map(str, answer.cards_left))}{guessed}."
    if described:
        yield f"Earlier cards seen: {len(described.seen) or 'none'}."
    yield f"Points are for this deal under {rules_label(view.rules)}, over"
    yield f"{answer.advice.guesses:,} guesses at the hidden hands (seed {answer.seed})."
    if reason := beyond_range(view.rules, view.players):
        yield f"They were played out by champion, and {reason}."

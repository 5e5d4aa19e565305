"""Advice, for people to read."""

from collections.abc import Iterator

from rich import box
from rich.table import Table
from rich.text import Text

from tienlen_sim.cli.output import console, safe
from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.play.advice.advice import Advised
from tienlen_sim.play.advice.position import PositionAdvice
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
    yield f"You hold {view.hand},"
    if view.pile:
        yield f"against {view.pile} from seat {view.pile_owner}."
        passed = [str(seat) for seat in answer.passed]
        yield (
            f"Passed: seat{'s' * (len(passed) > 1)} {series(passed)}."
            if passed
            else "Nobody has passed."
        )
    else:
        yield "and open the deal." if question.opening else "and may lead anything."
    guessed = " (a guess: set --left)" if question.cards_left is None else ""
    yield f"The others hold {', '.join(map(str, answer.cards_left))}{guessed}."
    yield f"Earlier cards seen: {len(question.seen) or 'none'}."
    yield f"Points are for this deal under {rules_label(question.rules)}, over"
    yield f"{answer.advice.guesses:,} guesses at the hidden hands (seed {answer.seed})."
    if reason := beyond_range(question.rules, view.players):
        yield f"They were played out by champion, and {reason}."

"""The table's lines of text: its title, the prompt, and what the chosen cards would do."""

from collections.abc import Sequence
from dataclasses import dataclass

from tienlen_sim.drivers.positions.refusals import shape_of
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.engine.move import Move
from tienlen_sim.experiments.common.wording import ordinal
from tienlen_sim.play.daily.scores import points_text, ranks
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import card_to_open_with
from tienlen_sim.play.game.table import YOU
from tienlen_sim.rules.writing import rules_label


@dataclass(frozen=True)
class Proposal:
    """Chosen cards: the line that names them, and their move if it may be made now."""

    line: str
    move: Move | None = None


def title_of(session: Session) -> str:
    table = session.table
    if not table.day:
        return f"seed {session.seed} · {rules_label(table.rules)}"
    marks = ["practice"] * session.practice + ["hinted"] * session.hinted
    return " · ".join([f"daily {table.day}", *marks, table.player])


def game_outcome(session: Session) -> str:
    scores = [session.view_of(YOU).score(seat) for seat in range(session.table.players)]
    places = ranks(scores)
    tied = places.count(places[YOU]) > 1
    how = f"{'tie for' if tied else 'finish'} {ordinal(places[YOU])}"
    return f"You {'win' if how == 'finish 1st' else how} with {points_text(scores[YOU])}."


def proposal_of(session: Session, cards: Sequence[int]) -> Proposal:
    view = session.view_of(YOU)
    move = view.move(cards_of(cards))
    shape = shape_of(view, move.cards)
    name = f"{str(shape).capitalize()}. " if shape else ""
    if not session.person_to_move:
        return Proposal(f"{name or 'No combination. '}It is not your turn.")
    if why_not := session.game.refusal(move):
        return Proposal(name + why_not)
    if view.leading:
        return Proposal(f"{name}Ready to lead.", move)
    return Proposal(f"{name}{'Chops' if view.is_chop(move) else 'Beats'} {view.pile}.", move)


def pile_caption(session: Session) -> str:
    view, names = session.view_of(YOU), session.table.seat_names
    if view.pile:
        owner = "you" if view.pile_owner == YOU else names[view.pile_owner]
        return f"{shape_of(view, view.pile.cards)} from {owner}"
    if view.over:
        return "no cards were played"
    return "clear"


def prompt_of(session: Session) -> str:
    view = session.view_of(YOU)
    if session.game.over:
        return f"The game is over. {game_outcome(session)}"
    if view.over:
        place, points = ordinal(view.place(YOU)), points_text(view.points(YOU))
        return f"The deal is over. You are {place}: {points}."
    if session.person_to_move:
        return _turn_prompt(session)
    if view.place(YOU):
        return f"You are out, {ordinal(view.place(YOU))}. The others play on."
    return f"{session.table.seat_names[session.game.turn]} is to move."


def _turn_prompt(session: Session) -> str:
    view = session.view_of(YOU)
    if view.leading:
        if card_to_open_with(view) is None:
            return "Your lead."
        return f"You open. Lead any combination with {view.hand.lowest}."
    if view.has_passed(YOU):
        return f"You have passed, but you may chop {view.pile}!"
    if not session.plays(YOU):
        return f"Your turn. Nothing of yours beats {view.pile}."
    return f"Your turn. Beat {view.pile}, or pass."

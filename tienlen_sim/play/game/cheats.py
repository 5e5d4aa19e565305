"""The cheats that are open to a seat now, each under the words that offer it."""

from tienlen_sim.cards import card_symbol
from tienlen_sim.engine.move import Move
from tienlen_sim.play.game.session import Session

CHEATS = {
    "peek": "Peek at whose hand?",
    "sneak": "Sneak which card under your play?",
    "pocket": "Pocket which card for the next deal?",
}


def ways_to_cheat(session: Session, seat: int, cheat: str, play: Move | None) -> dict[str, Move]:
    """`play` is the legal play that is selected, if any: a sneak goes under it."""
    view, names = session.view_of(seat), session.table.seat_names
    if not (session.game.turn == seat and session.table.rules.cheating):
        return {}
    if cheat == "peek":
        ways = {name: view.peek(at) for at, name in enumerate(names) if not view.place(at)}
    elif cheat == "pocket":
        ways = {card_symbol(card): view.pocket(card) for card in view.hand}
    else:
        ways = {card_symbol(card): view.sneak(play, card) for card in view.hand} if play else {}
    return {words: move for words, move in ways.items() if view.is_legal(move)}

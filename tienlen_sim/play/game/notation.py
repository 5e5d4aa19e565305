"""Moves as saved games and exported scores hold them.

A deal is one text with every seat's moves in order, declined chops and cheats included:

    3S 4C 5D, pass, peek 2, pocket 2H, 6S 7C 8D sneak 3C
"""

from collections.abc import Iterator

from tienlen_sim.cards import card_code
from tienlen_sim.engine.move import PASS, PEEK, POCKET, SNEAK, Move, action_of, subject_of
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.rules.shapes import MAX_HAND


def write_move(move: Move) -> str:
    action, subject = action_of(move), subject_of(move)
    if action == PEEK:
        return f"peek {subject}"
    if action == POCKET:
        return f"pocket {card_code(subject)}"
    cards = " ".join(map(card_code, move.cards)) or "pass"
    return f"{cards} sneak {card_code(subject)}" if action == SNEAK else cards


def read_deal(view: View, text: str) -> Iterator[Move]:
    """The moves, legal or not. Any view will do."""
    return (read_move(view, written) for written in text.split(",") if written.strip())


def read_move(view: View, text: str) -> Move:
    match text.lower().split():
        case ["pass"]:
            return PASS
        case ["peek", seat] if seat.isdecimal() and len(seat) <= 2:
            return view.peek(int(seat))
        case ["pocket", card]:
            return view.pocket(card)
        case [*cards, "sneak", card] if len(cards) < MAX_HAND:
            return view.sneak(view.move(" ".join(cards)), card)
        case cards if len(cards) <= MAX_HAND:
            return view.move(text)
    raise BadInput(f"{text.strip()[:40]!r} is not a move.")

"""A mistake in a player's words, and as a question for `advise`."""

from collections.abc import Iterable

from tienlen_sim.cards import TWO, card_code
from tienlen_sim.engine.codes import NO_CARD, NOBODY
from tienlen_sim.engine.move import Move
from tienlen_sim.kit.view import View
from tienlen_sim.shell import command

NO_BETTER_MOVE = "had no better move"


def situation_of(view: View, made: Move, better: Move) -> str:
    """How the better move differs: the first name that fits. It reads on from a player's name."""
    if view.is_chop(better) and not view.is_chop(made):
        return "should have chopped"
    if not made:
        return f"should have played on {_family(view, view.pile)}"
    if view.is_bomb(made) and not view.is_bomb(better):
        return "spent a bomb"
    if view.breaks_bomb(made) and not (better and view.breaks_bomb(better)):
        return "broke a bomb"
    if made.rank == TWO and better.rank != TWO:
        return "spent a 2"
    if not better:
        return "should have passed"
    last_card = " against a last card" * (view.fewest_cards == 1)
    if view.leading and (made.width, made.length) != (better.width, better.length):
        return f"led the wrong shape{last_card}"
    if _plays_left(view, made) > _plays_left(view, better):
        return "broke a run or a pair"
    is_higher = list(made.cards)[::-1] > list(better.cards)[::-1]
    return "went too high" if is_higher else f"went too low{last_card}"


def _plays_left(view: View, move: Move) -> int:
    return len(view.split(view.hand - move.cards))


def _family(view: View, play: Move) -> str:
    if play.is_twos:
        return "2s"
    if view.is_bomb(play):
        return "bombs"
    if play.length > 1:
        return "sequences" if play.width == 1 else "runs of pairs or more"
    return {1: "singles", 2: "pairs", 3: "triples"}.get(play.width, "four or more of a kind")


def opponents_cards(view: View) -> list[int]:
    """Clockwise from the seat. One that is out has none in play."""
    seats = [(view.seat + step) % view.players for step in range(1, view.players)]
    return [0 if view.place(seat) else view.cards_left(seat) for seat in seats]


def advise_command(view: View) -> str:
    """`advise` counts seats from the one to move."""
    state, seats = view._state, range(view.players)
    passed = [step for step in seats if view.has_passed((view.seat + step) % view.players)]
    return command(
        "advise",
        rules=view.rules,
        hand=_typed(view.hand),
        pile=_typed(view.pile.cards) or None,
        seen=_typed(view.played - view.pile.cards) or None,
        left=",".join(map(str, opponents_cards(view))),
        passed=",".join(map(str, passed)) or None,
        owner=(view.pile_owner - view.seat) % view.players if view.pile else None,
        chopped=state.chopped_seat != NOBODY,
        opening=state.lowest_dealt != NO_CARD and not state.turn_count,
    )


def _typed(cards: Iterable[int]) -> str:
    return " ".join(map(card_code, cards))

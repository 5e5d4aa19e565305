"""A decision in a player's words, and as a question for `advise`."""

from collections.abc import Iterable

from tienlen_sim.cards import TWO, card_code
from tienlen_sim.engine.codes import NO_CARD, NOBODY
from tienlen_sim.engine.move import Move
from tienlen_sim.kit.view import View
from tienlen_sim.rules.writing import rules_options
from tienlen_sim.runs.storage.commands import shell_line


def situation_of(view: View, made: Move) -> str:
    """The first name that fits. It depends on the move that was made, and not on the better one."""
    if not made:
        can_chop = any(map(view.is_chop, view.cheapest_moves()))
        return "passing up a chop" if can_chop else f"passing on {_family(view, view.pile)}"
    if view.is_chop(made):
        return "chopping"
    if view.fewest_cards == 1:
        return "leading at a one-card hand" if view.leading else "answering at a one-card hand"
    if made.rank == TWO:
        is_early = 2 * len(view.hand) > view._state.rules.cards_each
        return "spending a 2 early" if is_early else "spending a 2 late"
    if view.breaks_bomb(made):
        return "breaking up a bomb"
    return f"{'leading' if view.leading else 'answering'} {_family(view, made)}"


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
    options = {
        "--hand": _typed(view.hand),
        "--pile": _typed(view.pile.cards),
        "--seen": _typed(view.played - view.pile.cards),
        "--left": ",".join(map(str, opponents_cards(view))),
        "--passed": ",".join(map(str, passed)),
        "--owner": str((view.pile_owner - view.seat) % view.players) if view.pile else "",
    }
    words = [word for option in options.items() if option[1] for word in option]
    words += ["--chopped"] * (state.chopped_seat != NOBODY)
    words += ["--opening"] * (state.lowest_dealt != NO_CARD and not state.turn_count)
    return shell_line("tienlen", "advise", *words, *rules_options(view.rules))


def _typed(cards: Iterable[int]) -> str:
    return " ".join(map(card_code, cards))

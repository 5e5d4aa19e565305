"""Noticing an *eager* rival: one that, like most beginners, plays whenever it can, and low.

Such a seat leads its lowest card, passes on a single only when it must, and beats one as cheaply as
it can. So each of those moves rules cards out of its hand, until it plays one of them after all.
"""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import faces, is_single
from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.native.machine import highest_bit, lowest_bit
from tienlen_sim.engine.state import State, is_among
from tienlen_sim.kit.scene import MEMORY_SIZE
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS

_PLAYS_TO_CONVINCE = 5
_NOT_EAGER = -1
_FIRST_NOTE = MEMORY_SIZE - MAX_PLAYERS  # out of the way of a strategy that calls `master`


@compiled
def ruled_out(state: State, seat: int) -> tuple[int, int]:
    """The cards that the seat cannot hold if it is eager, and how many plays bear that out."""
    absent, plays, single = 0, 0, codes.NO_CARD
    for index in range(state.turn_count):
        turn = state.turns[index]
        beating = -2 << single if single >= 0 and not state.rules.follow_suit else 0
        if turn.kind == codes.PASSED:
            absent |= beating if turn.seat == seat else 0
            continue
        cards = faces(turn.cards)
        if turn.seat == seat:
            if cards & absent:
                return 0, _NOT_EAGER
            lower = (1 << lowest_bit(cards)) - 1
            absent |= lower if turn.kind == codes.LEAD else beating & lower
            plays += 1
        single = highest_bit(cards) if is_single(turn.cards) else codes.NO_CARD
    return absent, plays


@compiled
def eager_rivals(view: View) -> int:
    """Their seat mask. It remembers what each has shown earlier in the game."""
    notes, eager = view.memory[_FIRST_NOTE:], 0
    for seat in range(view.players):
        if seat != view.seat and notes[seat] != _NOT_EAGER:
            plays = ruled_out(view._state, seat)[1]
            notes[seat] = plays if plays == _NOT_EAGER else max(notes[seat], plays)
            is_eager = notes[seat] >= _PLAYS_TO_CONVINCE and is_among(view._state.still_in, seat)
            eager |= is_eager << seat
    return eager

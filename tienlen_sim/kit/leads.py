"""The largest plays that start on a given card, and the quick policy built from them."""

from tienlen_sim.engine.cardset import (
    BLACK,
    EACH_RANK,
    FIRST_TWO,
    NO_CARDS,
    RED,
    Cards,
    faces,
    longest_run,
    lowest_of_each,
    only,
    ranks_with,
    single,
)
from tienlen_sim.engine.move import Move, play_of, play_or_pass
from tienlen_sim.engine.native.functions import inlined
from tienlen_sim.engine.native.machine import bit_count, highest_bit, lowest_bit
from tienlen_sim.engine.plays import cheapest_answer
from tienlen_sim.engine.setup import Setup
from tienlen_sim.engine.state import State


@inlined
def sequence_from(rules: Setup, hand: Cards, card: int) -> Cards:
    usable = -1 << card & (EACH_RANK << (card & 3) if rules.follow_suit else -1)
    cards, first_rank = only(hand, usable), 1 << (card & ~3)
    span = longest_run(ranks_with(cards, 1) & rules.run_ranks[1])
    is_long_enough = (span & first_rank != 0) & (bit_count(span) >= rules.shortest_sequence)
    return lowest_of_each(cards, span, 1) if is_long_enough else NO_CARDS


@inlined
def set_with(rules: Setup, hand: Cards, card: int) -> Cards:
    cards = only(hand, 15 << (card & ~3))
    if rules.follow_suit and card < FIRST_TWO and len(cards) == 2:
        return only(cards, BLACK if BLACK >> card & 1 else RED)
    if rules.twos_cannot_finish and card >= FIRST_TWO and len(cards) > 1:
        return cards - single(highest_bit(faces(cards)))
    return cards


@inlined
def quick_move(state: State) -> Move:
    """What `greedy` would do: the policy of `View.rollout`."""
    if state.pile_width:
        return play_or_pass(cheapest_answer(state, state.turn, state.pile_top))
    hand = state.seats[state.turn].hand
    lowest = lowest_bit(faces(hand))
    sequence = sequence_from(state.rules, hand, lowest)
    return play_of(sequence if sequence else set_with(state.rules, hand, lowest))

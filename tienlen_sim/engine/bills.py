"""A loser's bill: all that it owes the winner when a played deal ends, chops aside.

Its parts are paid as they arise. Each factor, paying for everyone, and what the winner gives
back over the cap, is then one more payment.
"""

from tienlen_sim.cards import THREE_OF_SPADES
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import TWOS, Cards, faces, is_single
from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.native.machine import highest_bit
from tienlen_sim.engine.payments import pay, price_of_rotten, rotten_payee
from tienlen_sim.engine.state import State, is_among, next_clockwise, note


@compiled
def note_last_play(state: State, seat: int, cards: Cards) -> None:
    """See how a seat goes out, before its cards cover the pile."""
    takes_last_place = state.rules.twos_finish_last and not faces(cards) & ~TWOS
    if state.best_free_place > 1 or takes_last_place or not is_single(cards):
        return
    card, owner = highest_bit(faces(cards)), state.pile_owner
    state.won_on_three_spades = card == THREE_OF_SPADES
    if state.rules.must_block and is_single(state.pile):
        is_just_before = next_clockwise(state.still_in | state.forfeited, owner) == seat
        if is_just_before and state.seats[owner].hand.above(card):
            state.failed_to_block = owner


@compiled
def bill_parts(state: State, seat: int) -> tuple[float, float, float]:
    """The seat's stake, what it pays for being frozen, and its rotten cards."""
    rules, hand = state.rules, state.seats[seat].hand
    stake = len(hand) if rules.pays_cards_left else int(rules.pays_pot)
    rots = rules.rotten_payments and rotten_payee(state, seat) == state.winner
    frozen = rules.price_frozen if is_among(state.frozen, seat) else 0.0
    return float(stake), frozen, price_of_rotten(rules, hand) if rots else 0.0


@compiled
def bill_factor(state: State, seat: int, reason: int) -> int:
    rules = state.rules
    if reason == codes.FOR_FROZEN_FACTOR:
        return rules.frozen_factor if is_among(state.frozen, seat) else 1
    if reason == codes.FOR_THREE_SPADES_WIN:
        return rules.three_spades_win_factor if state.won_on_three_spades else 1
    return rules.three_spades_loss_factor if THREE_OF_SPADES in state.seats[seat].hand else 1


@compiled
def over_cap(state: State, owed: float) -> float:
    return max(owed - state.rules.bill_cap, 0.0) if state.rules.bill_cap else 0.0


@compiled
def settle_bills(state: State) -> None:
    blamed, all_bills = state.failed_to_block, 0.0
    for seat in range(state.rules.players):
        if seat == state.winner:
            continue
        stake, frozen, rotten = bill_parts(state, seat)
        bill = stake + frozen + rotten
        for reason in codes.FACTORS:
            factor = bill_factor(state, seat, reason)
            pay(state, seat, state.winner, bill * (factor - 1), reason)
            bill *= factor
        all_bills += bill
        if blamed == codes.NOBODY:
            pay(state, state.winner, seat, over_cap(state, bill), codes.FOR_THE_CAP)
        elif blamed != seat:
            pay(state, blamed, seat, bill, codes.FOR_NOT_BLOCKING)
    if blamed != codes.NOBODY:
        pay(state, state.winner, blamed, over_cap(state, all_bills), codes.FOR_THE_CAP)
        note(state, codes.FAILED_TO_BLOCK, blamed)

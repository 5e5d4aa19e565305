"""Points that pass between seats."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    BLACK,
    RED,
    TWOS,
    Cards,
    faces,
    longest_run,
    only,
    ranks_in_runs,
    ranks_with,
)
from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.native.machine import bit_count
from tienlen_sim.engine.setup import Setup
from tienlen_sim.engine.state import State, is_among, note


@compiled
def pay(state: State, payer: int, payee: int, amount: float, reason: int) -> None:
    if amount:
        state.seats[payer].points -= amount
        state.seats[payee].points += amount
        note(state, codes.PAYMENT, payer, payee, reason).amount = amount


@compiled
def _price_of_twos(rules: Setup, cards: Cards) -> float:
    black, red = len(only(cards, TWOS & BLACK)), len(only(cards, TWOS & RED))
    return black * rules.price_black_two + red * rules.price_red_two


@compiled
def _price_of_pairs(rules: Setup, pairs: int) -> float:
    return rules.price_three_pairs if pairs == 3 else rules.price_four_pairs


@compiled
def price_of_pile(state: State) -> float:
    if not faces(state.pile) & ~TWOS:
        return _price_of_twos(state.rules, state.pile)
    if state.pile_width == 2 and state.pile_ranks > 1:
        return _price_of_pairs(state.rules, state.pile_ranks)
    return state.rules.price_quad if state.pile_width >= 4 else 0.0


@compiled
def pay_for_chops(state: State) -> None:
    """Settle a chopped pile, whose owner is the last seat that chopped."""
    if state.rules.chop_payments:
        pay(state, state.chopped_seat, state.pile_owner, state.chop_debt, codes.FOR_CHOP)
    state.chopped_seat, state.chop_debt = codes.NOBODY, 0.0


@compiled
def price_of_rotten(rules: Setup, hand: Cards) -> float:
    rest = only(hand, ~TWOS if rules.rotten_bombs else 0)
    quads = ranks_with(rest, 4)
    price = _price_of_twos(rules, hand) + bit_count(quads) * rules.price_quad
    pairs = ranks_in_runs(ranks_with(rest, 2) & ~quads & rules.run_ranks[2])
    while pairs:
        run = longest_run(pairs)
        price += _price_of_pairs(rules, bit_count(run))
        pairs ^= run
    return price


@compiled
def rotten_payee(state: State, seat: int) -> int:
    """The seat placed just above one that played to the end; for any other, the winner."""
    above = 0
    if is_among(state.still_in, seat):
        above = state.seats[seat].place - 1
    elif state.still_in and is_among(state.forfeited & ~state.frozen, seat):
        above = state.best_free_place  # the last seat in would have gone out before it
    if above and not state.rules.ends_at_first_out:
        for other in range(state.rules.players):
            if state.seats[other].place == above:
                return other
    return state.winner


@compiled
def pay_for_rotten_cards(state: State) -> None:
    for seat in range(state.rules.players):
        if seat != state.winner and state.seats[seat].hand:
            price = price_of_rotten(state.rules, state.seats[seat].hand)
            pay(state, seat, rotten_payee(state, seat), price, codes.FOR_ROTTEN)

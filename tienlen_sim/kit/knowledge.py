"""What a seat can work out from its own hand and from what it has seen."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    EACH_RANK,
    FIRST_TWO,
    NO_CARDS,
    TWOS,
    Cards,
    faces,
    is_single,
    only,
    suits_of,
)
from tienlen_sim.engine.legality import choppers_of, combination, locks_suit
from tienlen_sim.engine.move import shape_number, width_and_ranks
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import highest_bit, lowest_bit
from tienlen_sim.engine.plays import cheapest_of_one_suit, top_ranks, top_ranks_above
from tienlen_sim.engine.setup import Setup
from tienlen_sim.engine.state import State


@inlined
def unseen_by(state: State, seat: int) -> Cards:
    own = state.seats[seat]
    return state.rules.all_cards - state.played - own.hand - own.hidden


@compiled
def played_since(state: State, seat: int, first_turn: int) -> Cards:
    cards = NO_CARDS
    for index in range(first_turn, state.turn_count):
        turn = state.turns[index]
        if turn.seat == seat and turn.kind != codes.PASSED:
            cards += turn.cards
    return cards


@compiled
def peeked_by(state: State, seat: int, other: int) -> Cards:
    """What the seat saw of another's hand, less what that one has played since."""
    own = state.seats[seat]
    if own.peeked_seat != other:
        return NO_CARDS
    return own.peeked_hand - played_since(state, other, own.peeked_turn)


@inlined
def shortest_hand(state: State, seats: int) -> int:
    """The fewest cards held by any of these seats; 0 if there are none."""
    fewest = 64
    for seat in range(state.rules.players):  # all of them: a loop of one length is predictable
        fewest = min(fewest, len(state.seats[seat].hand) + 64 * (~seats >> seat & 1))
    return fewest & 63


@inlined
def _any_holds(state: State, seats: int, cards: int) -> bool:
    while seats and len(state.seats[lowest_bit(seats)].hand) < cards:
        seats &= seats - 1
    return seats != 0


@inlined
def is_bomb(rules: Setup, cards: Cards) -> bool:
    width, ranks = combination(rules, cards)
    return width > 0 and rules.bombs >> shape_number(width, ranks) & 1 == 1


@compiled
def breaks_bomb(rules: Setup, hand: Cards, cards: Cards) -> bool:
    shapes, rest = rules.bombs, hand - cards
    while shapes:
        width, ranks = width_and_ranks(lowest_bit(shapes))
        shapes &= shapes - 1
        if top_ranks(rules, hand, width, ranks) != top_ranks(rules, rest, width, ranks):
            return not is_bomb(rules, cards)
    return False


@inlined
def can_be_beaten(state: State, seat: int, cards: Cards, by_chops: bool) -> bool:
    rules = state.rules
    if by_chops or rules.has_limits:
        return _can_be_beaten_somehow(state, seat, cards, by_chops)
    answering = state.still_in & ~(1 << seat) & ~(state.passed * rules.pass_locks_out)
    unseen, top = unseen_by(state, seat), highest_bit(faces(cards))
    if is_single(cards):
        return (faces(unseen) >> top > 1) & (answering != 0)
    width, ranks = combination(rules, cards)
    if not width:
        return True
    has_answer = top_ranks_above(rules, unseen, width, ranks, top) != 0
    return has_answer and _any_holds(state, answering, width * ranks)


@compiled
def _can_be_beaten_somehow(state: State, seat: int, cards: Cards, by_chops: bool) -> bool:
    rules, unseen = state.rules, unseen_by(state, seat)
    width, ranks = combination(rules, cards)
    if not width:  # a pass wins nothing
        return True
    others = state.still_in & ~(1 << seat)
    answering = others & ~state.passed if rules.pass_locks_out else others
    chops_the_pile = state.pile_choppers >> shape_number(width, ranks) & 1 == 1
    higher = unseen
    if rules.follow_suit and not chops_the_pile and lowest_bit(faces(cards)) < FIRST_TWO:
        higher = only(unseen, suits_of(cards) * EACH_RANK | (TWOS if ranks == 1 else 0))
    top = highest_bit(faces(cards))
    has_answer = top_ranks_above(rules, higher, width, ranks, top) != 0
    if locks_suit(rules, cards, width, ranks) and not chops_the_pile:
        has_answer = bool(cheapest_of_one_suit(rules, higher, ranks, top))
    if has_answer:
        seats = others if chops_the_pile and by_chops else answering
        if _any_holds(state, seats, width * ranks):
            return True
    is_chop = chops_the_pile or state.chopped_seat != codes.NOBODY
    shapes = choppers_of(rules, cards, width, ranks, is_chop) if by_chops else 0
    while shapes:
        shape = lowest_bit(shapes)
        shapes &= shapes - 1
        width, ranks = width_and_ranks(shape)
        seats = others if rules.chops_after_pass >> shape & 1 else answering
        if top_ranks(rules, unseen, width, ranks) and _any_holds(state, seats, width * ranks):
            return True
    return False

"""`step`: check a move, make it, and find who is offered the turn next."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.bills import note_last_play
from tienlen_sim.engine.cardset import FIRST_TWO, NO_CARDS, Cards, faces, from_the_deck, is_single
from tienlen_sim.engine.cheats import judge_cheat, try_cheat
from tienlen_sim.engine.legality import choppers_of, combination, judge_combination, judge_play
from tienlen_sim.engine.move import PASSING, PLAY, SHAPE_COUNT, Move, shape_number
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.native.machine import (
    choose,
    highest_bit,
    lowest_bit,
    wrapping_add,
    wrapping_multiply,
)
from tienlen_sim.engine.payments import pay_for_chops, price_of_pile
from tienlen_sim.engine.places import go_out, remove_stuck_leaders
from tienlen_sim.engine.plays import can_be_chopped, cheapest_chop, may_hold_bomb
from tienlen_sim.engine.state import State, happens, is_among, next_clockwise, note

_DIGEST_FACTOR = 0x5851F42D4C957F2D


@inlined
def _judge_own_play(state: State, seat: int, cards: Cards) -> int:
    if not state.seats[seat].hand.holds(cards):
        return codes.NOT_IN_HAND
    return judge_play(state, seat, from_the_deck(cards))


@entry
def judge_move(state: State, seat: int, move: Move) -> int:
    """What `step` would answer if it were this seat's turn."""
    if state.turn == codes.NOBODY:
        return codes.DEAL_IS_OVER
    if move._action == PASSING:
        return codes.PASSED if state.pile_width else codes.LEADER_MUST_PLAY
    if move._action == PLAY:
        return _judge_own_play(state, seat, move.cards)
    return judge_cheat(state, seat, move)


@entry
def step(state: State, move: Move) -> int:
    """Make a move for the seat whose turn it is. A refusal is negative, and changes nothing."""
    if state.turn == codes.NOBODY:
        return codes.DEAL_IS_OVER
    return step_in_open_deal(state, state.turn, move)


@inlined
def step_in_open_deal(state: State, seat: int, move: Move) -> int:
    """`seat` is the one whose turn it is."""
    if move._action == PASSING:
        if not state.pile_width:
            return codes.LEADER_MUST_PLAY
        _pass(state, seat)
        _offer_turn(state, seat)
        return codes.PASSED
    if move._action != PLAY:
        return _cheat(state, seat, move)
    if not state.seats[seat].hand.holds(move.cards):
        return codes.NOT_IN_HAND
    cards = from_the_deck(move.cards)
    if is_single(cards):  # most plays are; apart, so that the compiler can fold what follows
        return _play_if_legal(state, seat, cards, 1, 1)
    width, ranks = combination(state.rules, cards)
    return _play_if_legal(state, seat, cards, width, ranks)


@inlined
def _play_if_legal(state: State, seat: int, cards: Cards, width: int, ranks: int) -> int:
    kind = judge_combination(state, seat, cards, width, ranks)
    if kind >= 0:
        _play(state, seat, cards, width, ranks, kind)
    return kind


@compiled
def _cheat(state: State, seat: int, move: Move) -> int:
    kind = judge_cheat(state, seat, move)
    if kind >= 0:
        try_cheat(state, seat, move)
        if kind != codes.CHEATED:
            width, ranks = combination(state.rules, move.cards)
            _play(state, seat, move.cards, width, ranks, kind)
        elif state.rules.twos_cannot_finish and not state.pile_width:  # after a pocket
            remove_stuck_leaders(state)
    return kind


@inlined
def _pass(state: State, seat: int) -> None:
    state.waiting &= ~(1 << seat)
    if is_among(state.passed, seat):  # it declines a chop, and nobody learns of that
        return
    state.passed |= 1 << seat
    turn = state.turns[state.turn_count]
    turn.seat, turn.kind = seat, codes.PASSED
    state.turn_count += 1
    state.seats[seat].turns += 1


@inlined
def put_on_pile(
    state: State, seat: int, cards: Cards, width: int, ranks: int, is_chop: bool
) -> None:
    state.pile, state.pile_owner, state.pile_top = cards, seat, highest_bit(faces(cards))
    state.pile_width, state.pile_ranks, state.pile_shape = width, ranks, shape_number(width, ranks)
    state.pile_choppers = choppers_of(state.rules, cards, width, ranks, is_chop)


@inlined
def _play(state: State, seat: int, cards: Cards, width: int, ranks: int, kind: int) -> None:
    hand = state.seats[seat].hand - cards
    if _is_bomb(width, ranks, kind) or not hand:  # apart, so that the usual play stays short
        _play_bomb_or_last_cards(state, seat, cards, width, ranks, kind)
        return
    put_on_pile(state, seat, cards, width, ranks, False)
    _record_play(state, seat, cards, hand, width, kind)
    _offer_answers(state, seat)


@inlined
def _is_bomb(width: int, ranks: int, kind: int) -> bool:
    return (kind == codes.CHOP) | (width * ranks >= 4) & (width >= 2)


@compiled
def _play_bomb_or_last_cards(
    state: State, seat: int, cards: Cards, width: int, ranks: int, kind: int
) -> None:
    hand = state.seats[seat].hand - cards
    if _is_bomb(width, ranks, kind):
        _note_bomb(state, seat, kind)
    if state.rules.adjusts_bills and not hand:
        note_last_play(state, seat, cards)
    put_on_pile(state, seat, cards, width, ranks, kind == codes.CHOP)
    _record_play(state, seat, cards, hand, width, kind)
    if not hand:
        go_out(state, seat)
        if state.turn == codes.NOBODY:
            return
        if state.rules.going_out_clears:
            _clear_pile(state)
            return
    _offer_answers(state, seat)


@inlined
def _record_play(state: State, seat: int, cards: Cards, hand: Cards, width: int, kind: int) -> None:
    player, turn = state.seats[seat], state.turns[state.turn_count]
    turn.seat, turn.kind, turn.cards = seat, kind, cards
    state.turn_count += 1
    player.hand = hand
    player.turns += 1
    player.twos_played += choose(lowest_bit(faces(cards)) >= FIRST_TWO, width, 0)
    state.played += cards
    state.must_include = 0
    summary = faces(cards) << 11 ^ width << 6 ^ seat
    state.digest = wrapping_multiply(wrapping_add(state.digest, summary), _DIGEST_FACTOR)


@inlined
def _offer_answers(state: State, seat: int) -> None:
    rules = state.rules
    state.passed = choose(rules.pass_locks_out, state.passed, 0)
    left_out = choose(can_be_chopped(state) & (rules.chops_after_pass != 0), 0, state.passed)
    state.waiting = state.still_in & ~(1 << seat) & ~left_out
    _offer_turn(state, seat)


@compiled
def _note_bomb(state: State, seat: int, kind: int) -> None:
    if kind != codes.CHOP:
        note(state, codes.BOMB_PLAYED, seat)
        return
    on_twos = lowest_bit(faces(state.pile)) >= FIRST_TWO
    target = SHAPE_COUNT + state.pile_width - 1 if on_twos else state.pile_shape
    event = codes.CHOPPED if state.chopped_seat == codes.NOBODY else codes.OVER_CHOPPED
    note(state, event, seat, state.pile_owner, target).flag = is_among(state.passed, seat)
    state.chopped_seat = state.pile_owner
    state.chop_debt += price_of_pile(state)


@inlined
def _offer_turn(state: State, after: int) -> None:
    if state.waiting & (state.passed | state.unsteady):
        _skip_seats_that_miss_the_turn(state, after)
    if state.waiting:
        state.turn = next_clockwise(state.waiting, after)
    else:
        _clear_pile(state)


@compiled
def _skip_seats_that_miss_the_turn(state: State, after: int) -> None:
    """Those that have passed and hold no chop, and those that are too drunk."""
    while state.waiting:
        seat = next_clockwise(state.waiting, after)
        is_free = not is_among(state.passed, seat)
        if is_free or (may_hold_bomb(state, seat) and cheapest_chop(state, seat, state.pile_top)):
            risk = state.rules.blunder_chance * state.seats[seat].drunk
            if not (risk > 0 and happens(state, risk)):
                return
            if is_free:  # nobody learns of a missed chop
                note(state, codes.BLUNDER, seat)
        _pass(state, seat)


@inlined
def _clear_pile(state: State) -> None:
    if state.chopped_seat != codes.NOBODY:
        pay_for_chops(state)
    state.pile, state.pile_width, state.pile_choppers = NO_CARDS, 0, 0
    state.passed, state.waiting = 0, 0
    owner = state.pile_owner
    state.turn = choose(
        is_among(state.still_in, owner), owner, next_clockwise(state.still_in, owner)
    )
    if state.rules.twos_cannot_finish:
        remove_stuck_leaders(state)

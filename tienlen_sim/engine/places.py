"""Going out, places and the end of a deal."""

from tienlen_sim.cards import THREE_OF_SPADES
from tienlen_sim.engine import codes
from tienlen_sim.engine.bills import settle_bills
from tienlen_sim.engine.cardset import TWOS, faces, is_single
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.native.machine import bit_count, lowest_bit
from tienlen_sim.engine.payments import pay, pay_for_chops, pay_for_rotten_cards
from tienlen_sim.engine.shots import drink_to_the_deal
from tienlen_sim.engine.state import State, is_among, next_clockwise, note


@inlined
def _place_one(state: State, seat: int, place: int) -> None:
    state.seats[seat].place = place
    state.seats[seat].points += state.rules.place_points[place - 1]
    if place == 1:
        state.winner = seat


@compiled
def _place_tied(state: State, seats: int, place: int) -> None:
    """The seats share `place`, and split the points of the places that they cover."""
    tied, points = bit_count(seats), 0.0
    for covered in range(place - 1, place - 1 + tied):
        points += state.rules.place_points[covered]
    while seats:
        seat = state.seats[lowest_bit(seats)]
        seat.place = place
        seat.points += points / tied
        seats &= seats - 1


@inlined
def go_out(state: State, seat: int) -> None:
    """Place a seat that has just played its last card, and end the deal if that settles it."""
    rules = state.rules
    state.still_in ^= 1 << seat
    if rules.twos_finish_last and not faces(state.pile) & ~TWOS:
        _place_one(state, seat, state.worst_free_place)
        state.worst_free_place -= 1
    else:
        _place_one(state, seat, state.best_free_place)
        state.best_free_place += 1
        if rules.frozen and state.best_free_place == 2:
            _freeze(state, state.still_in | state.forfeited)
    first_is_taken = state.best_free_place > 1
    if bit_count(state.still_in) <= 1 or (rules.ends_at_first_out and first_is_taken):
        _finish_played_deal(state)


@compiled
def remove_stuck_leaders(state: State) -> None:
    """Where a 2 may not go last, a leader with nothing else is out, and the next seat leads."""
    while state.turn != codes.NOBODY:
        seat, hand = state.turn, state.seats[state.turn].hand
        if not (is_single(hand) and faces(hand) & TWOS):
            return
        note(state, codes.STUCK, seat)
        state.stuck |= 1 << seat
        state.still_in ^= 1 << seat
        _place_one(state, seat, state.worst_free_place)
        state.worst_free_place -= 1
        state.turn = next_clockwise(state.still_in, seat)
        if bit_count(state.still_in) == 1:
            _finish_played_deal(state)


@entry
def put_out(state: State) -> None:
    """Give the seat to move the worst free place. If it faces a pile, it must then pass."""
    seat = state.turn
    state.still_in ^= 1 << seat
    _place_one(state, seat, state.worst_free_place)
    state.worst_free_place -= 1
    if bit_count(state.still_in) == 1:
        _finish_played_deal(state)
    elif not state.pile_width:
        if not state.turn_count:  # the lowest card leaves with its holder
            state.must_include, state.lowest_dealt = 0, codes.NO_CARD
        state.turn = next_clockwise(state.still_in, seat)
        if state.rules.twos_cannot_finish:
            remove_stuck_leaders(state)


@compiled
def _freeze(state: State, seats: int) -> None:
    """Those of these seats that have not played. One that has forfeited keeps its place."""
    frozen = 0
    for index in range(state.rules.players):
        player = state.seats[index]
        frozen |= (len(player.hand) + len(player.hidden) == len(player.dealt)) << index
    frozen = state.frozen = frozen & seats
    unplaced = frozen & state.still_in
    state.still_in ^= unplaced
    state.worst_free_place -= bit_count(unplaced)
    _place_tied(state, unplaced, state.worst_free_place + 1)
    while frozen:
        seat = lowest_bit(frozen)
        note(state, codes.FROZEN, seat)
        pay(state, seat, state.winner, state.rules.price_frozen, codes.FOR_FROZEN)
        frozen &= frozen - 1


@compiled
def _finish_played_deal(state: State) -> None:
    if bit_count(state.still_in) == 1:
        _place_one(state, lowest_bit(state.still_in), state.best_free_place)
    else:
        _place_by_fewest_cards(state)
    if state.forfeited:
        _charge_forfeits(state)
    if state.chopped_seat != codes.NOBODY:
        pay_for_chops(state)
    if state.rules.rotten_payments:
        pay_for_rotten_cards(state)
    if state.rules.adjusts_bills:
        settle_bills(state)
    _finish(state, state.rules.pays_cards_left)


@compiled
def _charge_forfeits(state: State) -> None:
    """A fault never pays: not by ending the deal early, nor where a low place scores well."""
    rules, winner = state.rules, state.seats[state.winner]
    if state.best_free_place == 1:  # the winner did not have to go out
        state.won_on_three_spades = THREE_OF_SPADES in winner.hand
        if rules.frozen:
            _freeze(state, state.forfeited)
    for seat in range(rules.players):
        if is_among(state.forfeited, seat):
            place, gain = state.seats[seat].place, 0.0
            for better in range(place - 1):
                gain = max(gain, rules.place_points[place - 1] - rules.place_points[better])
            state.seats[seat].points -= gain
            winner.points += gain


@compiled
def _place_by_fewest_cards(state: State) -> None:
    unplaced, place = state.still_in, state.best_free_place
    while unplaced:
        fewest, holders, seats = 64, 0, unplaced
        while seats:
            cards = len(state.seats[lowest_bit(seats)].hand)
            if cards <= fewest:
                holders = (holders if cards == fewest else 0) | seats & -seats
                fewest = cards
            seats &= seats - 1
        _place_tied(state, holders, place)
        place += bit_count(holders)
        unplaced ^= holders


@compiled
def win_instantly(state: State, winner: int, kind: int) -> None:
    note(state, codes.INSTANT_WIN, winner, detail=kind)
    _place_one(state, winner, 1)
    _place_tied(state, state.still_in ^ 1 << winner, 2)
    rules = state.rules
    for seat in range(rules.players):
        if not rules.instant_win_scores:
            state.seats[seat].points = 0.0
    for seat in range(rules.players):
        if seat != winner:
            pay(state, seat, winner, rules.price_instant_win, codes.FOR_INSTANT_WIN)
    _finish(state, rules.pays_cards_left and rules.instant_win_scores)


@inlined
def _finish(state: State, pays_cards_left: bool) -> None:
    rules = state.rules
    if pays_cards_left:
        for seat in range(rules.players):
            if seat != state.winner:
                cards = len(state.seats[seat].hand)
                state.seats[seat].points -= cards
                state.seats[state.winner].points += cards
    for seat in range(rules.players):
        state.seats[seat].score += state.seats[seat].points
    if rules.shots:
        drink_to_the_deal(state)
    state.turn = codes.NOBODY

"""The counters that cost time, which are compiled and filled only for a plan that asks for them."""

from tienlen_sim.drivers.counting import counters
from tienlen_sim.engine.cardset import TWOS, only
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.move import PASSING, PLAY, SNEAK, Move, action_of
from tienlen_sim.engine.native.functions import compiled, entry, inlined, primitive
from tienlen_sim.engine.native.machine import highest_bit, lower_call
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.plays import cheapest_answer, list_legal_plays
from tienlen_sim.engine.state import State, is_among
from tienlen_sim.rules import MAX_PLAYERS

_SAME = counters.SAME_SCORE


class ExtraCounters(Struct):
    state: State
    cells: Array[float]
    plays: Array[Move]  # room to list them
    at_half_way: Array[float] = inline(MAX_PLAYERS)  # each seat's score


@inlined
def _count(extras: ExtraCounters, seat: int, cell: int, amount: float) -> None:
    extras.cells[extras.state.seats[seat].entrant * counters.CELLS + cell] += amount


@entry
def count_extras(extras: ExtraCounters, move: Move) -> None:
    """Count the move that is about to be made, or else the deal that has ended."""
    state = extras.state
    if state.turn != NOBODY:
        _count_turn(extras, state.turn, move)
        return
    _count_deal(extras)
    if state.deal + 1 == state.rules.deals_per_game:
        _count_game(extras)


@primitive(lower_call)
def call_extra_counting(address: int, extras: ExtraCounters, move: Move) -> None:
    count_extras(extras, move)


@inlined
def _count_turn(extras: ExtraCounters, seat: int, move: Move) -> None:
    state, action = extras.state, action_of(move)
    hand, faces_a_pile = state.seats[seat].hand, state.pile_width != 0
    # Adding 0 or 1 is quicker than a branch that the processor cannot predict.
    if action == PASSING:
        # Declining a chop after a pass is no turn.
        if faces_a_pile and not is_among(state.passed, seat):
            is_free = bool(cheapest_answer(state, seat, state.pile_top))
            _count(extras, seat, counters.CHOICES, is_free)
            _count(extras, seat, counters.COULD_BEAT, is_free)
            _count(extras, seat, counters.FREE_PASSES, is_free)
    elif (action == PLAY) | (action == SNEAK):
        has_choice = faces_a_pile | (len(hand) > 2) & (state.must_include == 0)
        if not has_choice and len(hand) > 1:
            has_choice = list_legal_plays(state, seat, True, extras.plays) > 1
        is_early = 2 * len(hand) > len(state.seats[seat].dealt)
        _count(extras, seat, counters.COULD_BEAT, faces_a_pile)
        _count(extras, seat, counters.CHOICES, has_choice)
        _count(extras, seat, counters.EARLY_TWOS, is_early * len(only(move.cards, TWOS)))


@compiled
def _count_deal(extras: ExtraCounters) -> None:
    state = extras.state
    opener = state.seats[state.opener].points
    for seat in range(state.rules.players):
        points = state.seats[seat].points
        halves = (opener > points + _SAME) + (opener > points - _SAME) - (seat == state.opener)
        _count(extras, state.opener, counters.OPENER_OUTSCORED, halves / 2)
        if state.deal + 1 == state.rules.deals_per_game // 2:
            extras.at_half_way[seat] = state.seats[seat].score


@compiled
def _count_game(extras: ExtraCounters) -> None:
    seats, players = extras.state.seats, extras.state.rules.players
    total, best, lowest = 0.0, seats[0].score, extras.at_half_way[0]
    for seat in range(players):
        total += seats[seat].score
        best, lowest = max(best, seats[seat].score), min(lowest, extras.at_half_way[seat])
    winners, trailers = 0, 0
    for seat in range(players):
        winners += seats[seat].score > best - _SAME
        trailers += extras.at_half_way[seat] < lowest + _SAME
    for seat in range(players):
        score = seats[seat].score
        won = (score > best - _SAME) / winners
        _count(extras, seat, counters.GAME_WINS, won)
        _count(extras, seat, counters.SCORE_SQUARES, score * score)
        _count_loss(extras, seat, total / players - score)
        if trailers < players and extras.at_half_way[seat] < lowest + _SAME:
            _count(extras, seat, counters.COMEBACK_CHANCES, 1 / trailers)
            _count(extras, seat, counters.COMEBACKS, won / trailers)


@compiled
def _count_loss(extras: ExtraCounters, seat: int, loss: float) -> None:
    """By size: four bars for each doubling, so that losses of any scale are told apart."""
    units = int(loss * 256 + 0.5)
    if units > 0:
        top = highest_bit(units)
        bar = min(4 * top + (4 * units >> top & 3), counters.LOSS_BARS - 1)
        _count(extras, seat, counters.LOSS_GAMES + bar, 1)
        _count(extras, seat, counters.LOSS_POINTS + bar, loss)

"""The counters that cost time, which are filled only for a plan that asks for them."""

from tienlen_sim.drivers import counters
from tienlen_sim.engine.cardset import TWOS, only
from tienlen_sim.engine.move import PASSING, PLAY, SNEAK, Move, action_of
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import highest_bit
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.plays import cheapest_answer, list_legal_plays
from tienlen_sim.engine.state import State, is_among
from tienlen_sim.rules import MAX_PLAYERS

_SAME = counters.SAME_SCORE


class Watch(Struct):
    state: State
    cells: Array[float]
    plays: Array[Move]  # room to list them
    at_half_way: Array[float] = inline(MAX_PLAYERS)  # each seat's score


@inlined
def _count(watch: Watch, seat: int, cell: int, amount: float) -> None:
    watch.cells[watch.state.seats[seat].entrant * counters.CELLS + cell] += amount


@compiled
def watch_turn(watch: Watch, seat: int, move: Move) -> None:
    """Count a move that is about to be made."""
    state, action = watch.state, action_of(move)
    hand = state.seats[seat].hand
    if action == PASSING:
        # Declining a chop after a pass is no turn.
        is_turn = state.pile_width != 0 and not is_among(state.passed, seat)
        if is_turn and cheapest_answer(state, seat, state.pile_top):
            _count(watch, seat, counters.CHOICES, 1)
            _count(watch, seat, counters.COULD_BEAT, 1)
            _count(watch, seat, counters.FREE_PASSES, 1)
    elif (action == PLAY) | (action == SNEAK):
        if state.pile_width:
            _count(watch, seat, counters.COULD_BEAT, 1)
        is_open = state.pile_width != 0 or (len(hand) > 2 and not state.must_include)
        if is_open or list_legal_plays(state, seat, True, watch.plays) > 1:
            _count(watch, seat, counters.CHOICES, 1)
        if 2 * len(hand) > len(state.seats[seat].dealt):
            _count(watch, seat, counters.EARLY_TWOS, len(only(move.cards, TWOS)))


@compiled
def watch_deal(watch: Watch) -> None:
    state = watch.state
    opener = state.seats[state.opener].points
    for seat in range(state.rules.players):
        points = state.seats[seat].points
        halves = (opener > points + _SAME) + (opener > points - _SAME) - (seat == state.opener)
        _count(watch, state.opener, counters.OPENER_OUTSCORED, halves / 2)
        if state.deal + 1 == state.rules.deals_per_game // 2:
            watch.at_half_way[seat] = state.seats[seat].score


@compiled
def watch_game(watch: Watch) -> None:
    seats, players = watch.state.seats, watch.state.rules.players
    total, best, lowest = 0.0, seats[0].score, watch.at_half_way[0]
    for seat in range(players):
        total += seats[seat].score
        best, lowest = max(best, seats[seat].score), min(lowest, watch.at_half_way[seat])
    winners, trailers = 0, 0
    for seat in range(players):
        winners += seats[seat].score > best - _SAME
        trailers += watch.at_half_way[seat] < lowest + _SAME
    for seat in range(players):
        score = seats[seat].score
        won = (score > best - _SAME) / winners
        _count(watch, seat, counters.GAME_WINS, won)
        _count(watch, seat, counters.SCORE_SQUARES, score * score)
        _count_loss(watch, seat, total / players - score)
        if trailers < players and watch.at_half_way[seat] < lowest + _SAME:
            _count(watch, seat, counters.COMEBACK_CHANCES, 1 / trailers)
            _count(watch, seat, counters.COMEBACKS, won / trailers)


@compiled
def _count_loss(watch: Watch, seat: int, loss: float) -> None:
    """By size: four bars for each doubling, so that losses of any scale are told apart."""
    units = int(loss * 256 + 0.5)
    if units > 0:
        top = highest_bit(units)
        bar = min(4 * top + (4 * units >> top & 3), counters.LOSS_BARS - 1)
        _count(watch, seat, counters.LOSS_GAMES + bar, 1)
        _count(watch, seat, counters.LOSS_POINTS + bar, loss)

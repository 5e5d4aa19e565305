"""Who drinks, under the `shots` rule."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.state import State, happens, note

_STATIONS_TO_AN_END = 2


@compiled
def _swallow(state: State, seat: int) -> None:
    state.seats[seat].drunk += 1
    state.unsteady |= (state.rules.blunder_chance > 0) << seat


@compiled
def drink(state: State, seat: int, reason: int) -> None:
    _swallow(state, seat)
    note(state, codes.SHOT, seat, detail=reason)
    for other in range(state.rules.players):
        if other != seat and happens(state, state.rules.courtesy_chance):
            _swallow(state, other)
            note(state, codes.COURTESY_SHOT, other)


@compiled
def drink_to_the_deal(state: State) -> None:
    players = state.rules.players
    if players == 2:
        loser = 1 - state.winner
        state.glass += 1 if loser else -1
        if abs(state.glass) == _STATIONS_TO_AN_END:
            state.glass = 0
            drink(state, loser, codes.FOR_GLASS)
        return
    worst = 0
    for seat in range(players):
        worst = max(worst, state.seats[seat].place)
    for seat in range(players):
        is_last = state.seats[seat].place == worst
        if is_last and state.seats[seat].came_last:
            drink(state, seat, codes.FOR_LOSSES)
        state.seats[seat].came_last = is_last

"""What a network plays for at a table: points, on a common scale, and a little pride."""

import math
from functools import lru_cache
from itertools import accumulate, pairwise

from tienlen_sim.engine import codes
from tienlen_sim.engine.dealing import start_deal, start_game
from tienlen_sim.engine.native.functions import entry, entry_point
from tienlen_sim.engine.setup import set_up
from tienlen_sim.engine.state import State, new_state
from tienlen_sim.engine.turns import step
from tienlen_sim.kit.leads import quick_move
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.network import Model

_PRIDE = 0.15  # in units, from the last place to the first


def set_rewards(model: Model, table: TrainedFor) -> None:
    model.par, model.unit, model.rules_key = table.par, unit_of(table), table.key
    for place, pride in enumerate(pride_in_places(table)):
        model.pride[place] = pride


def leads_again(table: TrainedFor) -> float:
    """The share of deals whose winner opens another."""
    deals = table.rules.deals_per_game
    return (table.rules.later_leader == "winner") * (deals - 1) / deals


@lru_cache(maxsize=8192)
def unit_of(table: TrainedFor) -> float:
    """The points that count as 1, so that every rule set's rewards are of one size.

    The terms of `champion@2` are measured in it, so it may not change.
    """
    state = new_state(set_up(table.rules, table.players))
    spread = entry_point(_spread_of_points, state.rules.words)(state, table.par)
    return spread if spread > 1e-9 * abs(table.par) else 1.0  # less is only rounding


def pride_in_places(table: TrainedFor) -> list[float]:
    """A slight reward for each place, in units, where it pays hardly more than the next.

    Without it, a player with nothing left at stake drifts into passing. People play on.
    """
    points, unit = table.rules.for_table(table.players).place_points, unit_of(table)
    least = _PRIDE / (table.players - 1)
    gaps = [(better - worse) / unit for better, worse in pairwise(points)]
    extras = [max(least - gap, 0.0) if gap >= 0 else 0.0 for gap in gaps]
    above_last = [*accumulate(reversed(extras), initial=0.0)][::-1]
    return [each - math.fsum(above_last) / table.players for each in above_last]


@entry
def _spread_of_points(state: State, par: float) -> float:
    """The standard deviation of a seat's points in a played deal, among greedy players."""
    squares, count = 0.0, 0
    for game in range(2_000):
        start_game(state, 0, game, 0)
        start_deal(state)
        while state.turn != codes.NOBODY:
            step(state, quick_move(state))
        for seat in range(state.rules.players if state.turn_count else 0):
            squares += (state.seats[seat].points - par) ** 2
            count += 1
    return math.sqrt(squares / max(count, 1))

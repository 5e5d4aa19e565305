"""The deal in which a strategy failed, as text that `advise` and `simulate` can read."""

from contextlib import suppress

from tienlen_sim.deals.writing import DealText, write_deals
from tienlen_sim.drivers.games.record import record_of
from tienlen_sim.engine.state import State
from tienlen_sim.errors import BadInput
from tienlen_sim.rules import Rules


def position_of(state: State, rules: Rules, strategy: str) -> DealText | None:
    """None if it cannot be written. The fault itself matters more."""
    remark = f"Seat {state.turn} is to move, and {strategy} failed there."
    with suppress(BadInput):
        return write_deals(rules, [record_of(state, [])], comments=[remark], to_move=state.turn)
    return None

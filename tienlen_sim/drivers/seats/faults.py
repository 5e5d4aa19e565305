"""A strategy's faults, and where in a run they fall."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tienlen_sim.drivers.counting.counters import FAULTS
from tienlen_sim.engine.state import State
from tienlen_sim.errors import StrategyFailed

CRASH, TIMEOUT, ILLEGAL_MOVE, BAD_REPLY = FAULTS


class Fault(StrategyFailed):
    """What stops a run, or else forfeits a deal."""

    kind: str


class OutOfTime(BaseException):
    """Raised by a signal within a strategy that takes too long, past its `except Exception`."""


class Moment(NamedTuple):
    """A seat's turn. It may have several before one move, if it cheats."""

    block: int
    seating: int
    deal: int
    seat: int
    turn: int  # the moves before it in the deal
    cheats: int  # those that the seat has tried in the deal


def moment_of(state: State, block: int, seating: int) -> Moment:
    cheats = state.seats[state.turn].cheats_used.bit_count()
    return Moment(block, seating, state.deal, state.turn, state.turn_count, cheats)


@dataclass(frozen=True)
class Forfeits:
    """Makes a fault lose the deal.

    A timeout or a crash need not happen twice, so playing those games again needs them `foreseen`.
    The strategy is then not asked. Unless it pays `in_full`, as it did not in older runs, a seat
    escapes some payments by leaving the deal.
    """

    foreseen: Mapping[Moment, str] = field(default_factory=dict)
    report: Callable[[Moment, Fault], None] = lambda moment, fault: None
    in_full: bool = True

"""The loop compiled again for one strategy and one rule set, for runs long enough to repay it."""

import ctypes
import hashlib
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import cast

from tienlen_sim.drivers.loop import Loop, run
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import Native
from tienlen_sim.engine.setup import Setup
from tienlen_sim.kit.compiler import inlined_call, key_of
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.strategy import Strategy

TAILORED = ("greedy@1", "planner@1")  # the built-ins that are known to gain
ROWS_WORTH_TAILORING = 20_000_000  # seats times deals: what one process must play to repay it
_ROWS_WORTH_LOOKING = 2_000_000  # for one that an earlier run has compiled


def tailored_loop(
    entrant: Entrant, rules: Setup, rows: int, workers: int
) -> Callable[[Loop, Move], int] | None:
    """`run`, with the strategy merged into it and the rules as constants; None if it won't pay."""
    if entrant.fingerprint not in TAILORED or rows < _ROWS_WORTH_LOOKING:
        return None
    loop = _loop_for(entrant.strategy, ctypes.string_at(rules.address, Setup.size))
    if rows < ROWS_WORTH_TAILORING * workers and not loop.is_stored(rules.words):
        return None
    return cast(Callable[[Loop, Move], int], loop.whole(rules.words).entry_point)


@cache  # machine code lives as long as its entry here
def _loop_for(strategy: Strategy, rules: bytes) -> Native:
    plain = vars(run)["__wrapped__"]
    scope = plain.__globals__ | {"call_strategy": inlined_call(strategy), "IS_TAILORED": True}
    copy = FunctionType(plain.__code__, scope)
    copy.__qualname__ = f"run_{key_of(strategy)}_{hashlib.sha256(rules).hexdigest()[:16]}"
    copy.__annotations__ = plain.__annotations__
    return Native(copy, nogil=True, constant=rules)

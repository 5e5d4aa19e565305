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
from tienlen_sim.kit.strategy import Strategy

# Seats times deals. `planner` repays its compile after half as many, and `greedy` after a quarter.
ROWS_WORTH_TAILORING = 100_000_000


def tailored_loop(strategy: Strategy, rules: Setup) -> Callable[[Loop, Move], int]:
    """`run`, with the strategy merged into it and the rules as constants."""
    return _compile(strategy, ctypes.string_at(rules.address, Setup.size), rules.words)


@cache  # machine code lives as long as its entry here
def _compile(strategy: Strategy, rules: bytes, words: int) -> Callable[[Loop, Move], int]:
    plain = vars(run)["__wrapped__"]
    scope = plain.__globals__ | {"call_strategy": inlined_call(strategy)}
    copy = FunctionType(plain.__code__, scope)
    copy.__qualname__ = f"run_{key_of(strategy)}_{hashlib.sha256(rules).hexdigest()[:16]}"
    copy.__annotations__ = plain.__annotations__
    whole = Native(copy, nogil=True, constant=rules).whole(words)
    return cast(Callable[[Loop, Move], int], whole.entry_point)

"""The loop built again for one strategy and one rule set, for runs long enough to repay it."""

import ctypes

from tienlen_sim.drivers.batches.loop import play_on
from tienlen_sim.engine.native.functions import Native
from tienlen_sim.engine.setup import Setup
from tienlen_sim.kit.compiler import native_of
from tienlen_sim.kit.entrant import Entrant

TAILORED = ("greedy@1", "planner@1", "planner@2")  # the built-ins that are known to gain
ROWS_WORTH_TAILORING = 20_000_000  # seats times deals: what one process must play to repay it
_ROWS_WORTH_LOOKING = 2_000_000  # for one that an earlier run has built


def tailored_loop(entrant: Entrant, rules: Setup, rows: int, workers: int) -> int:
    """The address of `play_on` with this strategy in it and these rules; 0 if it would not pay."""
    if entrant.fingerprint not in TAILORED or rows < _ROWS_WORTH_LOOKING:
        return 0
    loop: Native = vars(play_on)["native"]
    constants = ctypes.string_at(rules.address, Setup.size)
    repays = rows >= ROWS_WORTH_TAILORING * workers
    return loop.merged_address(native_of(entrant.strategy), rules.words, constants, build=repays)

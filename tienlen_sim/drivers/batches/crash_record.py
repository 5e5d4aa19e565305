"""Where a batch had got to, kept in a file that outlives its process.

The loop and the state simply live in the mapped file, so this costs nothing for each move.
"""

from pathlib import Path

import numpy as np

from tienlen_sim.drivers.batches.loop import Loop
from tienlen_sim.drivers.seats.faults import Moment, moment_of
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.native.structs import WORD, Array
from tienlen_sim.engine.state import State

_SIZE = WORD + Loop.size + State.size


class CrashRecord:
    def __init__(self, path: Path) -> None:
        """Open the file, or make it. Only its numbers mean anything in another process."""
        memory = np.memmap(path, np.uint8, "r+" if path.exists() else "w+", shape=_SIZE)
        self._mark, self._loop = memory[:WORD].view(np.int64), memory[WORD : WORD + Loop.size]
        self.state = Array.over(State, memory[WORD + Loop.size :])[0]

    def new_loop(self) -> Loop:
        self._loop.fill(0)
        return Array.over(Loop, self._loop)[0]

    def mark(self, batch: int | None) -> None:
        """Say which of several batches is playing."""
        self._mark[0] = 0 if batch is None else batch + 1

    def last_turn(self) -> tuple[int, Moment, int] | None:
        """The batch, the moment and the entrant to move; None if it was nobody's turn."""
        loop, state = Array.over(Loop, self._loop)[0], self.state
        if not self._mark[0] or state.turn == NOBODY:
            return None
        moment = moment_of(state, loop.block, loop.seating)
        return int(self._mark[0]) - 1, moment, state.seats[state.turn].entrant

"""The arrays that the loop fills with a batch's rows and totals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.batches.checkpoint import Counted
from tienlen_sim.drivers.batches.loop import Loop
from tienlen_sim.drivers.counting import columns
from tienlen_sim.drivers.counting.counters import CELLS, COUNTERS
from tienlen_sim.engine.native.machine import GLANCE
from tienlen_sim.engine.native.structs import Array, Byte
from tienlen_sim.rules import Rules

_FIRST_CELLS = np.array([counter.first_cell for counter in COUNTERS])


class Counts:
    def __init__(self, rows: int, entrants: int) -> None:
        self._rows = rows
        length = rows + 72  # columns a power of two apart would fight over the processor's cache
        self._narrow = np.zeros((len(columns.NARROW), length), np.int8)
        self._wide = np.zeros((len(columns.WIDE), length))
        self.cells = np.zeros(entrants * CELLS + GLANCE)  # of the bucket that is still open
        self._buffer = np.empty((2 * entrants * CELLS + 1, 3))
        self._totals = [np.empty((0, 3))]  # of closed buckets: bucket, cell and value
        self.forfeits: list[tuple[int, int, int]] = []  # row, kind and turn

    def attach(self, loop: Loop, keep_rows: bool) -> None:
        tally = loop.tally
        tally.narrow, tally.wide = Array.over(Byte, self._narrow), Array.over(float, self._wide)
        tally.keep_rows, tally.column_length = keep_rows, self._wide.shape[1]
        loop.totals = Array.over(float, self._buffer)

    def take_totals(self, loop: Loop) -> None:
        if loop.totals_written:
            self._totals.append(self._buffer[: loop.totals_written].copy())
        loop.totals_written = 0

    def so_far(self, loop: Loop) -> Counted:
        """Between two games, all that `restore` needs."""
        rows = min(loop.tally.row, self._rows)
        return {
            "games": np.array(loop.games_done),
            "narrow": self._narrow[:, :rows],
            "wide": self._wide[:, :rows],
            "cells": self.cells.copy(),
            "totals": np.concatenate(self._totals),
            "forfeits": np.array(self.forfeits, int).reshape(-1, 3),
        }

    def restore(self, loop: Loop, kept: Counted) -> None:
        games, rules = int(kept["games"]), loop.scene.state.rules
        if not 0 <= games <= (loop.end_block - loop.first_block) * loop.games_per_block:
            return
        loop.games_done, loop.block = games, loop.first_block + games // loop.games_per_block
        loop.tally.row = games * rules.deals_per_game * rules.players
        rows = min(loop.tally.row, self._rows)
        self._narrow[:, :rows], self._wide[:, :rows] = kept["narrow"], kept["wide"]
        self.cells[:], self._totals = kept["cells"], [kept["totals"]]
        self.forfeits = [*map(tuple, kept["forfeits"].tolist())]

    def named_rows(self, rules: Rules, digests: bool, faults: bool) -> dict[str, NDArray[Any]]:
        rows = self._rows
        named = columns.named_columns(self._narrow[:, :rows], self._wide[:, :rows], rules, digests)
        if faults:
            fault, fault_turn = np.zeros(rows, np.int8), np.zeros(rows, np.int32)
            for row, kind, turn in self.forfeits:
                fault[row], fault_turn[row] = kind + 1, turn
            named |= {"fault": fault, "fault_turn": fault_turn}
        return named

    def named_totals(self) -> dict[str, NDArray[Any]]:
        totals = np.concatenate(self._totals)
        entrant, cell = np.divmod(totals[:, 1].astype(np.int64), CELLS)
        counter = np.searchsorted(_FIRST_CELLS, cell, side="right") - 1
        return {
            "bucket": totals[:, 0].astype(np.int64),
            "counter": counter,
            "entrant": entrant,
            "key": cell - _FIRST_CELLS[counter],
            "value": totals[:, 2].copy(),
        }

"""Who sits where in each game of a block.

Every scheme holds indexes into a plan's entrants, and gives the seatings of a range of blocks as
an array [block, game, seat]. Where all blocks are seated alike, the array has one block.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

Seatings = NDArray[np.int8]

MOST_SEATS_TO_PERMUTE = 4


@dataclass(frozen=True)
class Lineup:
    """One table, an entrant for each seat.

    A block is every distinct seating up to four seats, and beyond that the rotations of a random
    order. A table that plays all alike has one seating.
    """

    seats: tuple[int, ...]

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.seats)))

    @property
    def games(self) -> int:
        return self.players if self._fixed is None else len(self._fixed)

    def seatings(self, seed: int, blocks: range) -> Seatings:
        if self._fixed is None:
            return _around_the_circle(self.seats, self.players, seed, blocks)
        return np.array([self._fixed], np.int8)

    @cached_property
    def _fixed(self) -> list[tuple[int, ...]] | None:
        if len(self.entrants) == 1:
            return [self.seats]
        if self.players <= MOST_SEATS_TO_PERMUTE:
            return sorted(set(permutations(self.seats)))
        return None


@dataclass(frozen=True)
class Listed:
    """The same given seatings in every block."""

    tables: tuple[tuple[int, ...], ...]

    @property
    def players(self) -> int:
        return len(self.tables[0])

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(sorted({entrant for table in self.tables for entrant in table}))

    @property
    def games(self) -> int:
        return len(self.tables)

    def seatings(self, seed: int, blocks: range) -> Seatings:
        return np.array([self.tables], np.int8)


@dataclass(frozen=True)
class Schedule:
    """A tournament's tables, for any number of entrants.

    Each block stands the entrants in a random circle, and seats every stretch of `players`
    neighbours. So within a block each entrant plays each seat's cards exactly once, and over
    many blocks every pair meets equally often. A circle smaller than the table goes round again.
    """

    entrants: tuple[int, ...]
    players: int

    @property
    def games(self) -> int:
        return len(self.entrants)

    def seatings(self, seed: int, blocks: range) -> Seatings:
        return _around_the_circle(self.entrants, self.players, seed, blocks)


Seating = Lineup | Listed | Schedule


def _around_the_circle(circle: tuple[int, ...], players: int, seed: int, blocks: range) -> Seatings:
    size = len(circle)
    shuffled = np.array(circle, np.int8)[_random_orders(size, seed, blocks)]
    stretches = (np.arange(size)[:, None] + np.arange(players)) % size
    return np.ascontiguousarray(shuffled[:, stretches])


def _random_orders(size: int, seed: int, blocks: range) -> NDArray[np.intp]:
    """A permutation for each block that depends on nothing but the seed and the block.

    Sorting hashes, unlike NumPy's generators, needs no state and cannot change between releases.
    """
    numbers = np.arange(blocks.start, blocks.stop, dtype=np.uint64)
    of_block = _mix(_mix(np.array([seed], np.uint64)) ^ numbers)
    keys = _mix(np.add.outer(of_block, np.arange(size, dtype=np.uint64)))
    return np.argsort(keys, axis=1, kind="stable")


def _mix(x: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's output function."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))

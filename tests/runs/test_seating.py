from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from tienlen_sim.runs.seating import Lineup, Schedule


@pytest.mark.parametrize(
    ("seats", "games"),
    [
        ((0, 1, 2, 3), 24),
        ((0, 1, 2, 2), 12),
        ((0, 0, 1, 1), 6),
        ((0, 1, 1, 1), 4),
        ((0, 0, 0, 0), 1),
        ((0, 1), 2),
        ((0,) * 9, 1),
    ],
)
def test_a_block_is_every_distinct_seating(seats, games):
    lineup = Lineup(seats)
    (block,) = lineup.seatings(1, range(5)).tolist()
    assert lineup.games == len(block) == len(set(map(tuple, block))) == games
    assert all(sorted(table) == list(seats) for table in block)


def test_a_large_table_plays_the_rotations_of_an_order_that_changes_with_the_block():
    blocks = Lineup((0, 1, 2, 3, 4, 4)).seatings(1, range(40)).tolist()
    for block in blocks:
        assert sorted(block[0]) == [0, 1, 2, 3, 4, 4]
        assert block == [block[0][turn:] + block[0][:turn] for turn in range(6)]
    assert len({tuple(block[0]) for block in blocks}) > 30


def test_a_block_is_seated_by_its_seed_and_number_alone():
    schedule = Schedule(tuple(range(7)), 4)
    whole = schedule.seatings(5, range(100))
    assert np.array_equal(whole[60:], schedule.seatings(5, range(60, 100)))
    assert not np.array_equal(whole, schedule.seatings(6, range(100)))


def test_the_random_order_is_that_of_splitmix64_keys():
    """Stored runs depend on it."""

    def mix(x):
        x = (x + 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    assert mix(0) == 0xE220A8397B1DCDAF
    order = sorted(range(8), key=lambda index: mix(mix(mix(42) ^ 1000) + index))
    assert Lineup(tuple(range(8))).seatings(42, range(1000, 1001))[0, 0].tolist() == order


@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 12])
def test_in_each_block_of_a_schedule_every_entrant_takes_every_seat_once(entrants):
    blocks = Schedule(tuple(range(entrants)), 4).seatings(3, range(20))
    assert (np.sort(blocks, axis=1) == np.arange(entrants)[:, None]).all()


def test_over_a_schedule_every_pair_meets_about_equally_often():
    tables = Schedule(tuple(range(9)), 4).seatings(3, range(4000)).reshape(-1, 4).tolist()
    meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    expected = len(tables) * 6 / 36
    assert len(meetings) == 36
    assert all(count == pytest.approx(expected, rel=0.05) for count in meetings.values())

"""A loop that is compiled for one strategy and one rule set plays the very same games."""

import numpy as np

import tienlen_sim as tl
from tienlen_sim.drivers.batch import Batch
from tienlen_sim.drivers.tailoring import ROWS_WORTH_TAILORING
from tienlen_sim.kit.loader import load_entrant


def played(preset, rows, strategies=("greedy",)):
    batch = Batch(tl.load_rules(preset), 4, [load_entrant(name) for name in strategies])
    batch.expect(rows)
    seating = [seat % len(strategies) for seat in range(4)]
    return batch.play(1, 0, 200, [[seating]], bucket_width=200, keep_rows=True).rows, batch._play_on


def test_each_rule_set_gets_its_own_loop_and_the_rows_of_the_general_one():
    loops = set()
    for preset in ("playpendium", "dem-la"):
        (plain, general), (rows, tailored) = (played(preset, n) for n in (1, ROWS_WORTH_TAILORING))
        assert all(np.array_equal(rows[column], plain[column]) for column in plain)
        loops |= {general, tailored}
    assert len(loops) == 3


def test_a_mixed_table_keeps_the_general_loop():
    _, mixed = played("playpendium", ROWS_WORTH_TAILORING, ("greedy", "random"))
    assert mixed is played("playpendium", 1)[1]

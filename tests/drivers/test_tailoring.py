"""A loop that is compiled for one strategy and one rule set plays the very same games."""

import numpy as np

import tienlen_sim as tl
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.batches.loop import play_on
from tienlen_sim.drivers.batches.tailoring import ROWS_WORTH_TAILORING
from tienlen_sim.engine.native import cache
from tienlen_sim.kit.loader import load_entrant

ENOUGH = ROWS_WORTH_TAILORING


def ready(preset, rows, workers=1, strategies=("greedy",), **options):
    entrants = [load_entrant(name) for name in strategies]
    batch = Batch(tl.load_rules(preset), 4, entrants, **options)
    batch.expect(rows, workers)
    return batch


def played(batch):
    return batch.play(1, 0, 200, [[[0] * 4]], bucket_width=16, keep_rows=True)


def test_each_rule_set_gets_its_own_loop_and_the_results_of_the_general_one():
    loops = set()
    for preset in ("playpendium", "dem-la"):
        general, tailored = ready(preset, 1), ready(preset, ENOUGH)
        for ours, theirs in zip(played(tailored), played(general), strict=True):
            assert all(np.array_equal(ours[column], theirs[column]) for column in theirs)
        loops |= {general._tailored, tailored._tailored}
    assert len(loops) == 3


def test_a_mixed_or_watched_table_keeps_the_general_loop():
    assert ready("playpendium", ENOUGH, strategies=("greedy", "random"))._tailored == 0
    assert ready("playpendium", ENOUGH, watch=True)._tailored == 0


def test_a_run_that_would_not_repay_the_compile_uses_only_a_loop_that_is_stored(monkeypatch):
    stored = ready("playpendium", ENOUGH)._tailored
    assert ready("playpendium", ENOUGH, workers=2)._tailored == stored != 0
    monkeypatch.setattr(play_on.native, "_merged", {})
    assert ready("playpendium", ENOUGH, workers=2)._tailored != 0  # from the disk
    load = cache.load
    monkeypatch.setattr(play_on.native, "_merged", {})
    monkeypatch.setattr(cache, "load", lambda f, form: None if "merged" in form else load(f, form))
    assert ready("playpendium", ENOUGH, workers=2)._tailored == 0
    assert ready("playpendium", ENOUGH - 1)._tailored == 0

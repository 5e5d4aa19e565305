"""An interruption loses only the game under way, however long a shard takes."""

from itertools import pairwise

import pytest

from tests.runs.support import execute, plan_of, stored_files
from tienlen_sim.drivers.batches import checkpoint
from tienlen_sim.rules import load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan, Variant
from tienlen_sim.runs.run import Interrupted, read_store
from tienlen_sim.runs.runner import Runner
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.runs.shards import blocks_in, shards_for, with_shard_size


class Counting:
    """A strategy that counts the games that it begins, and presses Ctrl-C in one of them."""

    def __init__(self, stop_in=None):
        self.games = 0

        def counting(view):
            if not view.notes:
                view.notes["begun"] = True
                self.games += 1
            if self.games == stop_in:
                raise KeyboardInterrupt
            return view.random_move()

        # Two variants of 2 blocks of 3 games, in one bucket. These points do not add exactly.
        rules = load_rules(deals_per_game=2, scoring=[0.7, 0.1, 0])
        variants = tuple(Variant(name, rules, Lineup((0, 1, 1))) for name in "ab")
        entrants = plan_of(counting, "greedy").entrants
        self.plan = Plan("simulate", 1, entrants, variants, 2, buckets=1, shard_blocks=2)


def resumed(folder):
    again, store = Counting(), read_store(folder)
    store.manifest.plan = again.plan
    with Runner(Machine(1)) as runner:
        runner.mend(store, [])
    return again.games


@pytest.fixture(autouse=True)
def always_due(monkeypatch):
    """And the loop is looked at after every turn, as it is when turns are slow."""
    monkeypatch.setattr(checkpoint.Checkpoint, "is_due", True)
    monkeypatch.setattr("tienlen_sim.drivers.batches.batch._SECONDS_A_STRETCH", 1e-9)


@pytest.mark.parametrize("stop_in", [2, 4, 7, 12])
def test_resume_plays_no_finished_game_again_and_ends_with_the_same_files(tmp_path, stop_in):
    execute(Counting().plan, tmp_path / "unbroken")
    with pytest.raises(Interrupted) as stop:
        execute(Counting(stop_in).plan, tmp_path / "run")
    assert (stop.value.run.games, stop.value.run.games_under_way) == (0, stop_in - 1)
    assert resumed(tmp_path / "run") == 12 - (stop_in - 1)
    assert stored_files(tmp_path / "run") == stored_files(tmp_path / "unbroken")
    assert not (tmp_path / "run/under-way").exists()


def test_the_games_of_a_damaged_checkpoint_are_played_again(tmp_path):
    with pytest.raises(Interrupted):
        execute(Counting(9).plan, tmp_path)
    (file,) = (tmp_path / "under-way").iterdir()
    file.write_bytes(file.read_bytes()[:-50])
    assert resumed(tmp_path) == 12


def test_with_plain_python_no_shard_is_over_an_eighth_of_those_before_it():
    plan = with_shard_size(plan_of(lambda view: None, "greedy", blocks=100_000))
    ends = [blocks_in(plan, shards) for shards in range(shards_for(plan, plan.blocks) + 1)]
    assert ends[:19] == [*range(17), 18, 20]
    assert all(0 < b - a <= max(1, a / 8) for a, b in pairwise(ends))
    assert max(b - a for a, b in pairwise(ends)) == plan.shard_blocks

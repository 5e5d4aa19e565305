from dataclasses import replace
from itertools import pairwise

import pytest

from tests.runs.support import entries, plan_of
from tienlen_sim.errors import BadInput
from tienlen_sim.rules import load_rules
from tienlen_sim.runs.plan import Plan, Variant, blocks_for
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.runs.shards import blocks_in, is_checkpoint, shards_for, with_shard_size

VARIANTS = (
    Variant("one", load_rules(), Lineup((0, 1, 1, 1))),
    Variant("two", load_rules(), Lineup((0, 0, 1, 1))),
)


def test_games_are_numbered_by_block_then_variant_then_seating():
    plan = Plan("compare", 1, entries("greedy", "random"), VARIANTS, 3)
    addresses = [
        (variant, block, seating)
        for block in range(3)
        for variant, seatings in enumerate((4, 6))
        for seating in range(seatings)
    ]
    assert [plan.locate(game) for game in range(plan.games)] == addresses
    assert [plan.game_number(plan.locate(game)) for game in range(30)] == list(range(30))


@pytest.mark.parametrize(("games", "blocks"), [(1, 1), (10, 1), (11, 2), (1000, 100)])
def test_games_are_rounded_up_to_whole_blocks(games, blocks):
    assert blocks_for(games, VARIANTS) == blocks


@pytest.mark.parametrize(("blocks", "width"), [(0, 1), (1024, 1), (1025, 2), (2048, 2), (2049, 4)])
def test_a_bucket_is_the_least_power_of_two_wide_that_fits(blocks, width):
    assert plan_of("greedy").bucket_width(blocks) == width


@pytest.mark.parametrize(
    "field", [{"seed": -1}, {"seed": 2**53}, {"blocks": 10**12 + 1}, {"keep": "total"}]
)
def test_a_plan_refuses_what_it_cannot_store(field):
    with pytest.raises(BadInput):
        plan_of("greedy", **field)


def test_a_shard_holds_at_most_a_million_rows():
    plan = with_shard_size(plan_of("greedy", blocks=10**9))
    assert plan.shard_blocks * plan.rows_per_block == 1_000_000


def test_a_long_run_starts_on_short_shards():
    plan = with_shard_size(plan_of("greedy", blocks=10**9))
    ends = [0, 3125, 6250, 12_500, 25_000, 50_000, 100_000, 150_000]
    assert [blocks_in(plan, shards) for shards in range(8)] == ends
    assert [shards_for(plan, blocks) for blocks in ends] == list(range(8))
    assert [shards_for(plan, blocks + 1) for blocks in ends] == list(range(1, 9))


def test_costlier_strategies_get_smaller_shards():
    plan = plan_of("greedy", blocks=10**9)
    sizes = [
        with_shard_size(replace(plan, entrants=(replace(plan.entrants[0], **cost),))).shard_blocks
        for cost in ({}, {"compiled": False}, {"slow": True})
    ]
    assert sizes[0] > sizes[1] > sizes[2] >= 1


def test_checkpoints_are_at_most_an_eighth_apart():
    checkpoints = [shards for shards in range(1, 5000) if is_checkpoint(shards)]
    assert checkpoints[:18] == [*range(1, 17), 18, 20]
    assert all(b <= a * 9 / 8 for a, b in pairwise(checkpoints[7:]))
    assert len(checkpoints) < 90

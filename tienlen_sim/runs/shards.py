"""How a plan's blocks are cut into shards, the units of work and of storage.

The cut depends on the plan alone, never on the workers or on a clock, so that every way of
playing a run stores the same files and stops at the same game.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace

from tienlen_sim.runs.costs import COMPILED, block_cost
from tienlen_sim.runs.plan import Plan

# Many shards keep the workers evenly busy, but each has an overhead. The longest bounds the rows
# in memory, as no row is cheaper than COMPILED.
WANTED_SHARDS = 32
SHORTEST_SHARD, LONGEST_SHARD = 0.1, 1.0
# A long run starts on shorter shards, so that it soon has results, and may stop early.
FIRST_SHARD_HALVINGS = 4
# A table that is ready to play holds up to 4 MB. Those beyond so many are set up for every shard,
# which may then be longer where the pace is known: so many blocks, within these seconds and rows.
KEPT_TABLES = 12
CROWDED_BLOCKS, CROWDED_SECONDS, CROWDED_ROWS = 64, 8.0, 1_000_000
FEWEST_CROWDED_SHARDS = 4


@dataclass(frozen=True)
class Shard:
    """A played shard, as the Parquet files that store it."""

    blocks: range
    totals: bytes
    rows: bytes | None
    digest: int


def with_shard_size(plan: Plan) -> Plan:
    if plan.shard_blocks:
        return plan
    cost = block_cost(plan) or COMPILED
    seconds = min(max(cost * plan.blocks / WANTED_SHARDS, SHORTEST_SHARD), LONGEST_SHARD)
    size = max(1, round(seconds / cost))
    if has_unknown_pace(plan):
        return replace(plan, shard_blocks=size, shards_grow=True)
    if len(plan.variants) > KEPT_TABLES:
        share = -(-plan.blocks // FEWEST_CROWDED_SHARDS)
        fitting = min(round(CROWDED_SECONDS / cost), CROWDED_ROWS // plan.rows_per_block)
        return replace(plan, shard_blocks=max(size, min(CROWDED_BLOCKS, fitting, share)))
    halvings = min(FIRST_SHARD_HALVINGS, size.bit_length() - 1) if seconds == LONGEST_SHARD else 0
    return replace(plan, shard_blocks=size, shard_halvings=halvings)


def has_unknown_pace(plan: Plan) -> bool:
    """A bot or a strategy in plain Python may be any number of times slower than its cost says."""
    return not all(entry.compiled for entry in plan.entrants)


def blocks_in(plan: Plan, shards: int) -> int:
    """The blocks in so many leading shards."""
    if plan.shards_grow:
        return min(_blocks_in_growing(shards, plan.shard_blocks or 1), plan.blocks)
    size, full = plan.shard_blocks or 1, shards - plan.shard_halvings
    blocks = size * full if full > 0 else size >> (1 - full)
    return min(blocks, plan.blocks) if shards else 0


def _blocks_in_growing(shards: int, size: int) -> int:
    """Sixteen shards of one block, eight of two, eight of four, and so on up to `size`."""
    doublings = min(max(shards // 8 - 1, 0), (size - 1).bit_length())
    return (8 << doublings) + (shards - 8 * (doublings + 1)) * min(1 << doublings, size)


def shards_for(plan: Plan, blocks: int) -> int:
    """The fewest leading shards that hold so many blocks."""
    return bisect_left(range(blocks), blocks, key=lambda shards: blocks_in(plan, shards))


def is_checkpoint(shards: int) -> bool:
    """Whether an experiment may stop after this many shards.

    It may after each of the first 16, then eight times for every doubling, so looking costs
    little and a run overshoots by at most an eighth.
    """
    return shards % (1 << max(shards.bit_length() - 4, 0)) == 0

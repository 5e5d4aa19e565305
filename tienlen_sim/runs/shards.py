"""How a plan's blocks are cut into shards, the units of work and of storage.

The cut depends on the plan alone, never on the workers or on a clock, so that every way of
playing a run stores the same files and stops at the same game.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace
from statistics import fmean

from tienlen_sim.runs.plan import EntrantRecord, Plan

# Nominal seconds for one seat to play one deal, by what its strategy declares.
COMPILED_COST, PLAIN_COST, SLOW_COST = 1e-6, 1e-4, 2e-2

# Many shards keep the workers evenly busy, but each has an overhead. The longest bounds both what
# an interruption loses and, as no row is cheaper than COMPILED_COST, the rows in memory.
WANTED_SHARDS = 32
SHORTEST_SHARD, LONGEST_SHARD = 0.1, 1.0
# A long run starts on shorter shards, so that it soon has results, and may stop early.
FIRST_SHARD_HALVINGS = 4

# The strategy whose moves `books` keeps. They follow from the deal's cards and moves, and take long
# enough to be worth keeping; of a plug-in neither is known. A shard's books must fit in memory.
BOOKED = "planner@1"
LONGEST_BOOKED_SHARD = 0.25


@dataclass(frozen=True)
class Shard:
    """A played shard, as the Parquet files that store it."""

    blocks: range
    totals: bytes
    rows: bytes | None
    digest: int


def block_cost(plan: Plan) -> float:
    """Nominal seconds to play one block of every variant."""
    return sum(
        variant.rows_per_block * fmean(_cost(plan.entrants[index]) for index in variant.entrants)
        for variant in plan.variants
    )


def with_shard_size(plan: Plan) -> Plan:
    if plan.shard_blocks:
        return plan
    cost = block_cost(plan) or COMPILED_COST
    is_booked = len(plan.variants) > 1 and any(e.fingerprint == BOOKED for e in plan.entrants)
    longest = LONGEST_BOOKED_SHARD if is_booked else LONGEST_SHARD
    seconds = min(max(cost * plan.blocks / WANTED_SHARDS, SHORTEST_SHARD), longest)
    size = max(1, round(seconds / cost))
    halvings = min(FIRST_SHARD_HALVINGS, size.bit_length() - 1) if seconds == longest else 0
    return replace(plan, shard_blocks=size, shard_halvings=halvings)


def blocks_in(plan: Plan, shards: int) -> int:
    """The blocks in so many leading shards."""
    size, full = plan.shard_blocks or 1, shards - plan.shard_halvings
    blocks = size * full if full > 0 else size >> (1 - full)
    return min(blocks, plan.blocks) if shards else 0


def shards_for(plan: Plan, blocks: int) -> int:
    """The fewest leading shards that hold so many blocks."""
    return bisect_left(range(blocks), blocks, key=lambda shards: blocks_in(plan, shards))


def is_checkpoint(shards: int) -> bool:
    """Whether an experiment may stop after this many shards.

    It may after each of the first 16, then eight times for every doubling, so looking costs
    little and a run overshoots by at most an eighth.
    """
    return shards % (1 << max(shards.bit_length() - 4, 0)) == 0


def _cost(entry: EntrantRecord) -> float:
    if entry.slow:
        return SLOW_COST
    return COMPILED_COST if entry.compiled else PLAIN_COST

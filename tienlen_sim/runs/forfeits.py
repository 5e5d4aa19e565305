"""The forfeits that a run has stored.

An illegal move happens again by itself. Any other fault may not, so a replay must foresee it.
"""

from collections import defaultdict

import polars as pl

from tienlen_sim.drivers.counting.counters import FAULTS
from tienlen_sim.drivers.seats.faults import ILLEGAL_MOVE, Moment
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.shard_player import Foreseen

_REPEATS = FAULTS.index(ILLEGAL_MOVE)


def foreseen_in(plan: Plan, rows: pl.DataFrame) -> Foreseen:
    """The faults among these rows that must be foreseen."""
    foreseen: defaultdict[int, dict[Moment, str]] = defaultdict(dict)
    if plan.forfeits:
        for row in rows.filter(~pl.col("fault").is_in([0, _REPEATS + 1])).iter_rows(named=True):
            variant, block, seating = plan.locate(row["game"])
            turn = row["deal"], row["seat"], row["fault_turn"], row.get("cheats", 0)
            foreseen[variant][Moment(block, seating, *turn)] = FAULTS[row["fault"] - 1]
    return foreseen


def has_unrepeatable_faults(totals: pl.DataFrame) -> bool:
    return not totals.filter(pl.col("key") != _REPEATS, counter="faults").is_empty()

"""Totals for each hand of a plan with fixed deals. They are summed from a shard's rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.counting.counters import COUNTERS
from tienlen_sim.runs.plan import Plan

# Their key is deal × players + seat.
HAND_COUNTERS = DEALT, POINTS, WINS = "hand_deals", "hand_points", "hand_wins"


def hand_totals(
    plan: Plan, blocks: range, rows: Mapping[str, NDArray[Any]]
) -> dict[str, NDArray[Any]]:
    """For one variant's rows, in the form that a batch gives its own."""
    number, hands = np.arange(len(rows["entrant"])), sum(len(deal.hands) for deal in plan.deals)
    block = blocks.start + number // (len(number) // len(blocks))
    bucket = block // plan.bucket_width(blocks.stop)
    shape = bucket[-1] - bucket[0] + 1, len(plan.entrants), hands
    cells = np.ravel_multi_index((bucket - bucket[0], rows["entrant"], number % hands), shape)
    amounts = None, rows["points"], rows["place"] == 1
    sums = np.reshape([np.bincount(cells, each, np.prod(shape)) for each in amounts], (-1, *shape))
    counter, later, entrant, key = found = np.nonzero(sums)
    return {
        "bucket": bucket[0] + later,
        "counter": len(COUNTERS) + len(plan.metrics) + counter,
        "entrant": entrant,
        "key": key,
        "value": sums[found],
    }

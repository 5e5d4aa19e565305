"""About how long play takes: for cutting shards, choosing workers and forecasting a run."""

from statistics import fmean

from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant

# Seconds for one seat to play one deal, on one core of the machine in docs/performance.md.
COMPILED, PLAIN, SLOW = 1e-6, 1e-4, 2e-2
BUILT_INS = {"random": 2e-6, "planner": 4e-6, "champion": 9e-6, "search": 3e-3, "master": 4e-2}


def seat_cost(entry: EntrantRecord) -> float:
    if entry.trained_for is not None and not entry.slow:  # a weights file
        return BUILT_INS["champion"]
    if entry.builtin and entry.function_name in BUILT_INS:
        return BUILT_INS[entry.function_name]
    return declared_cost(entry)


def declared_cost(entry: EntrantRecord) -> float:
    """By the kind of strategy alone. It never changes, so a result may rest on it."""
    return SLOW if entry.slow else COMPILED if entry.compiled else PLAIN


def variant_cost(plan: Plan, variant: Variant) -> float:
    """Seconds to play one block of this variant."""
    seats = variant.seating.seatings(plan.seed, range(1)).flat
    return variant.rows_per_block * fmean(seat_cost(plan.entrants[each]) for each in seats)


def block_cost(plan: Plan) -> float:
    """Seconds to play one block of every variant."""
    return sum(variant_cost(plan, variant) for variant in plan.variants)

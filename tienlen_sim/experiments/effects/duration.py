"""About how long a run will take, before it starts."""

from statistics import fmean

from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant

_WORTH_SAYING = 20  # seconds
# Seconds for one seat to play one deal, on one core of the machine in docs/performance.md.
_COSTS = {"greedy": 1.2e-6, "random": 2e-6, "champion": 2e-5, "search": 3e-3, "master": 3e-2}
_COMPILED, _PLAIN, _SLOW = 4e-6, 1e-4, 2e-2


def forecast(plan: Plan, machine: Machine) -> str | None:
    """None for a short run."""
    adapt = adapting.adapt_of(plan)
    variants = list(adapting.all_variants(plan)) if adapt else plan.variants
    blocks = plan.options["blocks"] if adapt else plan.blocks
    cores = 1 if machine.scheduler else machine.worker_count
    seconds = blocks * sum(_block_cost(plan, each) for each in variants) / cores
    work = "This"
    if adapt:
        trainings = adapting.trainings_of(plan)
        seconds += sum(each.cost for each in trainings) / min(cores, len(trainings))
        work = f"With {len(trainings)} trainings of {counted(adapt.train_games, 'game')}, this"
    if seconds < _WORTH_SAYING:
        return None
    where = "one core, shared among the cluster's" if machine.scheduler else counted(cores, "core")
    guessed = [each.name for each in plan.entrants if not each.builtin]
    doubt = f", if {series(guessed)} can keep the usual pace" if guessed else ""
    return f"{work} will take about {_roughly(seconds)} on {where}{doubt}."


def _block_cost(plan: Plan, variant: Variant) -> float:
    tables = variant.seating.seatings(plan.seed, range(1))
    return variant.rows_per_block * fmean(_cost(plan.entrants[each]) for each in tables.flat)


def _cost(entry: EntrantRecord) -> float:
    if adapting.can_train(entry):
        return _COSTS[adapting.LEARNER]
    if entry.builtin and entry.function_name in _COSTS:
        return _COSTS[entry.function_name]
    return _SLOW if entry.slow else _COMPILED if entry.compiled else _PLAIN


def _roughly(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(int(float(f"{round(seconds / length):.2g}")), unit)
    return counted(int(round(seconds, -1)), "second")

"""About how long a run will take, before it starts."""

from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.explaining import unlearned
from tienlen_sim.runs.costs import variant_cost
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan

_WORTH_SAYING = 20  # seconds


def forecast(plan: Plan, machine: Machine) -> str | None:
    """None for a short run, unless it trains without being asked to."""
    adapt = adapting.adapt_of(plan)
    variants = list(adapting.all_variants(plan)) if adapt else plan.variants
    blocks = plan.options["blocks"] if adapt else plan.blocks
    cores = 1 if machine.scheduler else machine.worker_count
    seconds = blocks * sum(variant_cost(plan, each) for each in variants) / cores
    work = "This"
    if adapt:
        trainings = [job for each in adapting.trainings_of(plan).values() for job in each]
        seconds += sum(each.cost for each in trainings) / min(cores, len(trainings))
        work = f"With {len(trainings)} trainings of {counted(adapt.train_games, 'game')}, this"
    unasked = unlearned(plan)
    if seconds < _WORTH_SAYING and not unasked:
        return None
    where = "one core, shared among the cluster's" if machine.scheduler else counted(cores, "core")
    guessed = [each.name for each in plan.entrants if not each.builtin]
    doubt = f", if {series(guessed)} can keep the usual pace" if guessed else ""
    why = f"{unasked}, so it trains first. " * bool(unasked)
    return f"{why}{work} will take about {_roughly(seconds)} on {where}{doubt}."


def _roughly(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(int(float(f"{round(seconds / length):.2g}")), unit)
    return counted(max(int(round(seconds, -1)), 5), "second")

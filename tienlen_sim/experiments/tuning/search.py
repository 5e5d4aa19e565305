"""Drives the optimiser through the rounds of a tuning run."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from cmaes import CMA

from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.tuning.space import Axis, axes_of
from tienlen_sim.experiments.tuning.trials import (
    confirmation_plan,
    edge,
    generation_plan,
    round_seed,
)
from tienlen_sim.runs.plan import Entry
from tienlen_sim.runs.rounds import Rounds
from tienlen_sim.runs.run import Run

_AVERAGED_SHARE = 0.25  # of the generations: the search's centre wanders with the luck of each


def search(rounds: Rounds) -> Run:
    """On resuming, the optimiser starts over from its seed, and is handed the stored rounds."""
    plan, options = rounds.plan, rounds.plan.options
    start, opponents = plan.entrants[0], len(plan.entrants) - 1
    axes = axes_of(plan.loaded_entrants()[0], options["parameters"], options["step"])
    optimiser = CMA(
        mean=np.zeros(len(axes)),
        sigma=1.0,
        population_size=options["population"],
        seed=round_seed(plan.seed, -1) % 2**32,
    )
    rounds.expect(options["games"])
    centres = []
    for number in range(options["generations"]):
        drawn = [optimiser.ask() for _ in range(options["population"] // 2)]
        # Mirrored through the centre, so that what has no effect does not drift as far.
        drawn += [2 * optimiser.mean - point for point in drawn]
        candidates = [_candidate(start, axes, _positions(axes, point)) for point in drawn]
        totals = Totals(rounds.play(generation_plan(plan, number, candidates)))
        optimiser.tell([(x, -edge(totals, [n], opponents).mean) for n, x in enumerate(drawn)])
        centres.append(_positions(axes, optimiser.mean))
    settled = np.mean(centres[-math.ceil(_AVERAGED_SHARE * len(centres)) :], axis=0)
    tuned = _candidate(start, axes, settled.tolist())
    rounds.play(confirmation_plan(plan, tuned))
    return rounds.finish({"strategy": tuned.name, "values": dict(tuned.values)})


def _positions(axes: Sequence[Axis], point: Iterable[float]) -> list[float]:
    return [axis.position(float(x)) for axis, x in zip(axes, point, strict=True)]


def _candidate(start: Entry, axes: Sequence[Axis], positions: Sequence[float]) -> Entry:
    """Not `Entry.of`, which would work out the same fingerprint again for each."""
    assert start.loaded is not None
    values = {axis.name: axis.value(at) for axis, at in zip(axes, positions, strict=True)}
    loaded = start.loaded.with_values(values)
    return replace(start, name=loaded.name, spec=loaded.spec, values=loaded.values, loaded=loaded)

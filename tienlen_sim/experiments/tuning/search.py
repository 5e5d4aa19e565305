"""Drives the optimiser through the rounds of a tuning run."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.tuning.space import Axis, axes_of
from tienlen_sim.experiments.tuning.trials import (
    confirmation_plan,
    edge,
    generation_plan,
    round_seed,
)
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.runs.rounds import Rounds
from tienlen_sim.runs.run import Run

Point = list[float]  # the optimiser's coordinate on each axis

_DECIMALS = 6
_AVERAGED_SHARE = 0.25  # of the generations: the search's centre wanders with the luck of each


class _SameOnAnyProcessor(CMA):  # type: ignore[misc]
    """CMA draws along eigenvectors, and each linear algebra library chooses those its own way.

    The symmetric root of the covariance is unique. What still differs is rounded off.
    """

    def _sample_solution(self) -> NDArray[np.float64]:
        vectors, roots = self._eigen_decomposition()
        step = vectors @ (roots * (vectors.T @ self._rng.randn(self.dim)))
        return np.asarray(self.mean + self._sigma * step)


def search(rounds: Rounds) -> Run:
    """On resuming, the optimiser starts over from its seed, and is handed the stored rounds."""
    plan, options = rounds.plan, rounds.plan.options
    start, opponents = plan.entrants[0], len(plan.entrants) - 1
    axes = axes_of(plan.loaded_entrants()[0], options["parameters"], options["step"])
    optimiser = (_SameOnAnyProcessor if plan.format_version >= 3 else CMA)(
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
        points = [point.round(_DECIMALS).tolist() for point in drawn]
        if stored := rounds.stored_plan():
            points = _stored_points(stored, axes, points)
        candidates = [_candidate(start, _values(axes, _positions(axes, each))) for each in points]
        notes = stored.options if stored else {"points": points}
        generation = replace(generation_plan(plan, number, candidates), options=notes)
        totals = Totals(rounds.play(generation))
        losses = (-edge(totals, [index], opponents).mean for index in range(len(points)))
        optimiser.tell(list(zip(map(np.array, points), losses, strict=True)))
        centres.append(_positions(axes, optimiser.mean))
    settled = np.mean(centres[-math.ceil(_AVERAGED_SHARE * len(centres)) :], axis=0)
    stored = rounds.stored_plan()
    values = stored.entrants[-1].values if stored else _values(axes, settled.tolist())
    tuned = _candidate(start, values)
    rounds.play(confirmation_plan(plan, tuned))
    return rounds.finish({"strategy": tuned.name, "values": dict(tuned.values)})


def _stored_points(stored: Plan, axes: Sequence[Axis], drawn: list[Point]) -> list[Point]:
    """Where a stored generation's candidates lie. Release 1.0.0 kept only their rounded values."""
    if "points" in stored.options:
        return list(stored.options["points"])
    return [
        [axis.nearest(entry.values[axis.name], x) for axis, x in zip(axes, point, strict=True)]
        for entry, point in zip(stored.entrants[-len(drawn) :], drawn, strict=False)
    ]


def _positions(axes: Sequence[Axis], point: Iterable[float]) -> list[float]:
    return [axis.position(float(x)) for axis, x in zip(axes, point, strict=True)]


def _values(axes: Sequence[Axis], positions: Sequence[float]) -> dict[str, float]:
    return {axis.name: axis.value(at) for axis, at in zip(axes, positions, strict=True)}


def _candidate(start: EntrantRecord, values: Mapping[str, object]) -> EntrantRecord:
    """Not `EntrantRecord.of`, which would work out the same fingerprint again for each."""
    assert start.loaded is not None
    loaded = start.loaded.with_values(values)
    return replace(start, name=loaded.name, spec=loaded.spec, values=loaded.values, loaded=loaded)

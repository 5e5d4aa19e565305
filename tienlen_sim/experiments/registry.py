"""From a plan or a folder to the right kind of Result."""

from __future__ import annotations

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tienlen_sim.errors import BadInput
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Run, open_folder
from tienlen_sim.runs.storage.manifest import read_manifest

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.result import Result

Folder = str | os.PathLike[str]

# Imported when needed: a simulation should not wait for the libraries behind ratings or tuning.
_RESULTS = {
    "simulate": ("simulation.result", "Simulation"),
    "compare": ("comparison", "Comparison"),
    "tournament": ("tournament", "Tournament"),
    "effects": ("effects.result", "Effects"),
    "tune": ("tuning.result", "Tuning"),
}


def open_run(folder: Folder) -> Result:
    """The result of a stored run, finished or not. Nothing stored in it is executed."""
    return result_of(open_folder(folder_path(folder)))


def folder_path(folder: Folder) -> Path:
    if not isinstance(folder, str | os.PathLike):
        raise BadInput(f"A folder is given by its path, not as {folder!r:.40}.")
    return Path(folder)


def result_of(run: Run) -> Result:
    return _result_class(run.plan.kind)(run)


def execute(plan: Plan, *, out: Folder | None = None, **machine: Any) -> Run:
    """Play a plan. `machine` is what a Runner takes: workers, scheduler, time_limit, progress."""
    from tienlen_sim.runs.runner import Runner

    stop = _result_class(plan.kind).stop_rule(plan)
    with Runner(**machine) as runner:
        return runner.execute(plan, out=None if out is None else folder_path(out), stop=stop)


def resume(folder: Folder, *, stored_source: bool = False, **machine: Any) -> Result:
    """Finish an interrupted run, stopping where it would have stopped."""
    from tienlen_sim.runs.runner import Runner

    plan = read_manifest(Path(folder)).plan
    if plan.kind == "tune":
        from tienlen_sim.experiments.tuning.search import resume_tuning

        return resume_tuning(folder, stored_source, **machine)
    stop = _result_class(plan.kind).stop_rule(plan)
    with Runner(**machine) as runner:
        return result_of(runner.resume(Path(folder), stop=stop, stored_source=stored_source))


def _result_class(kind: str) -> type[Result]:
    if kind not in _RESULTS:
        raise BadInput(f"This release knows no run of the kind {kind!r:.40}. Upgrade tienlen-sim.")
    module, name = _RESULTS[kind]
    found: type[Result] = getattr(import_module(f"{__package__}.{module}"), name)
    return found

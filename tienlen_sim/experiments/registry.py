"""The kinds of experiment. Each is imported when needed, so none waits for another's libraries."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tienlen_sim.errors import BadInput

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.result import Result
    from tienlen_sim.runs.machine import Machine
    from tienlen_sim.runs.run import Folder, Run

# A kind's name is also that of its command, and of its files in cli/screens and report/kinds.
KINDS = {
    "simulate": "simulation.result:Simulation",
    "compare": "comparison:Comparison",
    "tournament": "tournament:Tournament",
    "effects": "effects.result:Effects",
    "design": "design.result:Design",
    "tune": "tuning.result:Tuning",
    "train": "training.result:Training",
}


def kind_named(name: str) -> "type[Result]":
    if name not in KINDS:
        raise BadInput(f"This release knows no run of the kind {name!r:.40}. Upgrade tienlen-sim.")
    found: type[Result] = resolve_name(f"{__package__}.{KINDS[name]}")
    return found


def result_of(run: "Run") -> "Result":
    return kind_named(run.plan.kind)(run)


def open_run(folder: "Folder") -> "Result":
    """The result of a stored run, finished or not. Nothing stored in it is executed."""
    from tienlen_sim.runs.run import open_folder

    return result_of(open_folder(folder))


def resume(folder: Path, machine: "Machine", stored_source: bool = False) -> "Result":
    from tienlen_sim.runs.run import read_store

    plan = read_store(folder).plan
    return kind_named(plan.kind).resume(plan, machine, folder, stored_source)

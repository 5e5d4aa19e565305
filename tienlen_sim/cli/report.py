"""`tienlen report`, and the `--report` of other commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tienlen_sim.cli import options
from tienlen_sim.cli.output import note, print_json, safe

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.result import Result

Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="A new or empty folder.  [default: the run's own]"),
]


def report(run: options.RunFolder, out: Out = None, as_json: options.Json = False) -> None:
    """Write a run's charts, tables and report.html."""
    from tienlen_sim.experiments.registry import open_run
    from tienlen_sim.report.writing import write_report

    result = open_run(run)
    page = write_report(result, out)
    if as_json:
        print_json(result.summary() | {"report": str(page)})
    else:
        print(safe(page))
    if not result.finished:
        note("This run is unfinished, and its report says so.")


def write_and_name(result: "Result") -> None:
    from tienlen_sim.report.writing import write_report

    note(f"Report: {write_report(result)}")

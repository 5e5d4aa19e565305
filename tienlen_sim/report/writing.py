"""From a result to the files of its report."""

from importlib import import_module
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.registry import open_run
from tienlen_sim.report.charts import Chart, Section, worth_drawing
from tienlen_sim.report.drawing.pictures import picture
from tienlen_sim.report.folder import CHARTS, PAGE, TABLES, ReportFolder
from tienlen_sim.report.page import page_of
from tienlen_sim.report.tables import csv_of
from tienlen_sim.runs.run import Folder, folder_path


def write_report(run: Result | Folder, out: Folder | None = None) -> Path:
    """Write report.html, charts/ and tables/ for a result or a run's folder, and return the page.

    They go in `out`, by default the run's own folder. Only an earlier report on the same run is
    ever replaced, and nothing stored in the run is executed.
    """
    result = run if isinstance(run, Result) else open_run(run)
    folder = result.folder if out is None else folder_path(out)
    if folder is None:
        raise BadInput('This run has no folder. Say where its report goes: out="my-report".')
    destination = ReportFolder(folder, result)
    destination.write(_files(result))
    return folder / PAGE


def sections_of(result: Result) -> list[Section]:
    if not result.blocks:
        return []
    return worth_drawing(import_module(f"{__package__}.kinds.{result.kind}").sections(result))


def _files(result: Result) -> dict[str, bytes]:
    shown = result.labelled()
    sections = sections_of(shown)
    charts = [chart for section in sections for chart in section.charts]
    pictures = {chart.name: picture(chart, source_of(chart, result)) for chart in charts}
    files: dict[str, bytes] = {}
    for name, drawn in pictures.items():
        files |= {f"{CHARTS}/{name}.png": drawn.png, f"{CHARTS}/{name}.svg": drawn.svg}
    if result.blocks:
        files |= {f"{TABLES}/{name}.csv": csv_of(frame) for name, frame in result.tables().items()}
    return files | {PAGE: page_of(shown, sections, pictures).encode()}


def source_of(chart: Chart, result: Result) -> str:
    """The line under a chart that has left its page."""
    intervals = " · 95% intervals" * any(found.low is not None for found in chart.estimates)
    return f"{'' if result.finished else 'Unfinished run · '}{result.subtitle}{intervals}"

"""A study's page as data, and the figures that its sentences are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import tienlen_sim as tl
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.report.charts import Chart
from tienlen_sim.report.palette import colours_of
from tienlen_sim.report.writing import sections_of, source_of
from tienlen_sim.stats.estimate import Estimate

# A report colours strategies in the order they are named, so the studies name them in this one.
STRATEGIES = ("planner", "greedy", "random", "search", "champion", "master")
COLOURS = colours_of(STRATEGIES)


class Figure(NamedTuple):
    chart: Chart
    source: str


@dataclass(frozen=True)
class Page:
    title: str
    headline: str  # the finding, in a sentence or two that stand alone
    body: Sequence[str | Figure]  # Markdown and charts
    commands: Sequence[str]
    cover: Figure | None = None  # for the top of the project's README
    command: str | None = None  # the one that prints the headline's figures, if one does


def from_report(result: tl.Result, name: str) -> Figure:
    """One of the charts that `tienlen report` draws."""
    charts = {chart.name: chart for section in sections_of(result) for chart in section.charts}
    return Figure(charts[name], source_of(charts[name], result))


def source_of_all(rules: str, results: Sequence[tl.Result]) -> str:
    games = sum(result.games for result in results)
    return f"{rules} · {games:,} games in {len(results)} runs · 95% intervals"


def found_in(result: tl.Result, table: str, **where: object) -> Estimate:
    """The one estimate in a table that matches."""
    (found,) = estimates(result.tables()[table], **where)
    return found


def mean_of(found: Estimate) -> float:
    assert found.mean is not None
    return found.mean


def minus(found: Estimate, level: float) -> Estimate:
    """An estimate less a number that is known exactly."""
    ends = (None if end is None else end - level for end in (found.mean, found.low, found.high))
    mean, low, high = ends
    return Estimate(mean, low, high)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)

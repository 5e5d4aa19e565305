"""Charts as data: what each one shows, with nothing about sizes or Matplotlib."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from tienlen_sim.experiments.common.tables import Listing
from tienlen_sim.experiments.common.wording import decimals_for, figure
from tienlen_sim.report.palette import NEUTRAL
from tienlen_sim.stats.estimate import Estimate

_MOST_DECIMALS = 6
_SOME_ARE_BARE = "A mark without an interval had too few cases for one."


@dataclass(frozen=True)
class Scale:
    """The axis that estimates are read from. `mark` is a level to compare them with, like par."""

    label: str
    percent: bool = False
    signed: bool = False
    mark: float | None = None
    margin: float = 0.0  # shaded on both sides of the mark

    def write(self, found: Estimate) -> str:
        unit = 100 if self.percent else 1
        decimals = decimals_for([found], unit)
        if found.mean and found.mean > 0 and not self.signed:  # what happened must not read as 0
            decimals = min(
                max(decimals, -math.floor(math.log10(found.mean * unit))), _MOST_DECIMALS
            )
        return figure(found, percent=self.percent, signed=self.signed, decimals=decimals)


@dataclass(frozen=True)
class Row:
    label: str
    found: Estimate
    colour: str = NEUTRAL
    text: str | None = None  # in place of the estimate written out
    second: Estimate | None = None  # a hollow mark to compare with


@dataclass(frozen=True)
class Group:
    """Rows on one axis. Groups with equal scales get the same range."""

    rows: Sequence[Row]
    scale: Scale
    title: str = ""


@dataclass(frozen=True)
class Series:
    label: str
    points: Mapping[float, Estimate]
    colour: str = NEUTRAL
    # At some points of a line: the level of a hollow mark to compare with, and its label.
    others: Mapping[float, tuple[float, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Across:
    """A horizontal axis of numbers or, with `names`, of categories."""

    label: str = ""
    names: Mapping[float, str] = field(default_factory=dict)
    log: bool = False
    percent: bool = False


@dataclass(frozen=True)
class _Titled:
    name: str  # of its files, so never a user's text
    title: str
    caption: str


@dataclass(frozen=True)
class Rows(_Titled):
    """A labelled row for each estimate: a dot on its interval, or a bar from zero."""

    groups: Sequence[Group]
    _: KW_ONLY
    bars: bool = False
    own_ranges: bool = False  # for each group, even where the scales are equal

    @property
    def estimates(self) -> list[Estimate]:
        return [row.found for group in self.groups for row in group.rows]


@dataclass(frozen=True)
class Plot(_Titled):
    """Series over a horizontal axis: lines in one panel while they are few, or a panel each."""

    series: Sequence[Series]
    across: Across
    scale: Scale
    _: KW_ONLY
    bars: bool = False
    apart: bool = False  # a panel each, however few
    band: bool = False  # in place of whiskers, however few the points

    @property
    def estimates(self) -> list[Estimate]:
        return [found for series in self.series for found in series.points.values()]


@dataclass(frozen=True)
class Matrix(_Titled):
    """The share of meetings that each row's strategy wins against each column's."""

    colours: Mapping[str, str]  # in the order of the rows
    cells: Mapping[tuple[str, str], Estimate]

    @property
    def estimates(self) -> list[Estimate]:
        return list(self.cells.values())


@dataclass(frozen=True)
class Spot:
    mark: str  # short, as it stands beside the spot
    label: str
    x: Estimate
    y: Estimate
    colour: str = NEUTRAL
    is_base: bool = False  # what the others are compared with


@dataclass(frozen=True)
class Scatter(_Titled):
    """One measure against another."""

    spots: Sequence[Spot]
    across: Scale
    scale: Scale

    @property
    def estimates(self) -> list[Estimate]:
        return [found for spot in self.spots for found in (spot.x, spot.y)]


Chart = Rows | Plot | Matrix | Scatter


@dataclass(frozen=True)
class Section:
    title: str
    charts: Sequence[Chart]
    listings: Sequence[Listing] = ()


def worth_drawing(sections: Sequence[Section]) -> list[Section]:
    """The sections without the charts that would be empty, and then without empty sections."""
    kept = (
        replace(each, charts=[_with_caveat(chart) for chart in each.charts if _has_figures(chart)])
        for each in sections
    )
    return [section for section in kept if section.charts or section.listings]


def _with_caveat(chart: Chart) -> Chart:
    """A mark with no interval looks as if it were exact, so the caption must say otherwise."""
    bare = [found.low is None for found in chart.estimates if found.mean is not None]
    if not any(bare):
        return chart
    caveat = "Too few games for intervals." if all(bare) else _SOME_ARE_BARE
    return replace(chart, caption=f"{chart.caption} {caveat}".strip())


def _has_figures(chart: Chart) -> bool:
    return any(found.mean is not None for found in chart.estimates)

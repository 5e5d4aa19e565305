"""Reads tidy tables into rows and series, and the charts that several kinds of run have."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.common.wording import ordinal
from tienlen_sim.report.charts import Across, Group, Plot, Row, Rows, Scale, Series
from tienlen_sim.report.palette import NEUTRAL, colours_of
from tienlen_sim.stats.estimate import Estimate

MOST_PANELS = 12
_MOST_PLACES_NAMED = 12
GAMES_PLAYED = Across("Games played", log=True)


def rows_of(
    frame: pl.DataFrame, label: str | pl.Expr, colours: Mapping[str, str] | None = None
) -> list[Row]:
    """A row for each of the frame's. With `colours`, each takes that of its `strategy`."""
    labels = frame.select(label).to_series()
    fills = [colours[name] for name in frame["strategy"]] if colours else [NEUTRAL] * len(frame)
    return [Row(*each) for each in zip(labels, estimates(frame), fills, strict=True)]


def points_of(
    frame: pl.DataFrame, x: str, place: Callable[[Any], float] = float
) -> dict[float, Estimate]:
    return dict(zip(map(place, frame[x]), estimates(frame), strict=True))


def categories(names: Sequence[str], label: str = "") -> Across:
    """An axis with the first name at 0, the next at 1, and so on."""
    return Across(label, dict(enumerate(names)))


def place_axis(players: int) -> Across:
    if players > _MOST_PLACES_NAMED:
        return Across("Place")
    return Across("Place", {place: ordinal(place) for place in range(1, players + 1)})


def points_scale(result: Result) -> Scale:
    points = result.rules.for_table(result.players).place_points
    par = sum(points) / len(points)
    return Scale(f"Points per deal; the line is par, {par:.4g}", mark=par)


class Strategies:
    """A result's strategies, best first, and the charts that go by them."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._tables, self._captions = result.tables(), result.captions()
        self.colours = colours_of(result.strategies)
        self._points = self._tables["points"].sort("mean", descending=True, maintain_order=True)
        self.ranked: list[str] = self._points["strategy"].to_list()
        self._in_panels, self._left_out = self.ranked, ""
        if len(self.ranked) > MOST_PANELS:
            half = MOST_PANELS // 2
            self._in_panels = self.ranked[:half] + self.ranked[-half:]
            self._left_out = f" Drawn: the best {half} and the worst {half} of {len(self.ranked)}."

    def rows(self, frame: pl.DataFrame) -> list[Row]:
        rows = rows_of(frame, "strategy", self.colours)
        return sorted(rows, key=lambda row: self.ranked.index(row.label))

    def series(
        self, frame: pl.DataFrame, x: str, place: Callable[[Any], float] = float
    ) -> list[Series]:
        return [
            Series(name, points_of(frame.filter(strategy=name), x, place), self.colours[name])
            for name in self._in_panels
        ]

    def caption(self, table: str) -> str:
        """For a chart of `series`, which may not hold every strategy."""
        return self._captions[table] + self._left_out

    def points_chart(self) -> Rows:
        group = Group(self.rows(self._points), points_scale(self._result))
        return Rows("points", "Points per deal", self._captions["points"], [group])

    def places_chart(self, table: str = "places", unit: str = "deal") -> Plot:
        players = self._result.players
        return Plot(
            table,
            f"Places per {unit}",
            self.caption(table),
            self.series(self._tables[table], "place"),
            place_axis(players),
            Scale(f"Share of {unit}s; the line is an even share", percent=True, mark=1 / players),
            bars=True,
        )

"""The charts of a comparison."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from tienlen_sim.experiments.comparison import Comparison
from tienlen_sim.report.charts import Chart, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import GAMES_PLAYED, Strategies, points_of, rows_of
from tienlen_sim.report.palette import FAINT


def sections(result: Comparison) -> list[Section]:
    strategies = Strategies(result)
    lead = Scale(
        f"A minus B in points per deal; shaded: the margin of {result.margin:g}",
        signed=True,
        mark=0,
        margin=result.margin,
    )
    history = result.tables()["convergence"]
    convergence = Plot(
        "convergence",
        "How the estimate settled",
        f"{result.captions()['convergence']} {_sides(result)}",
        [Series("", points_of(history, "games"))],
        GAMES_PLAYED,
        # Zero would flatten the line where a lead is large.
        lead if _ever_in_doubt(history) else Scale("A minus B in points per deal", signed=True),
    )
    return [
        Section("The difference", list(_differences(result, strategies, lead))),
        Section("Places and points", [strategies.points_chart(), strategies.places_chart()]),
        Section("Were there enough games?", [convergence]),
    ]


def _differences(result: Comparison, strategies: Strategies, lead: Scale) -> Iterator[Chart]:
    def in_leaders_colour(rows: list[Row]) -> list[Row]:
        colours = {1: strategies.colours[result.a], -1: strategies.colours[result.b], 0: FAINT}
        return [replace(row, colour=colours[row.found.sign]) for row in rows]

    tables = result.tables()
    caption = f"{_sides(result)} A dot takes the colour of the side that is clearly ahead."
    points, wins = in_leaders_colour(rows_of(tables["differences"], "label"))
    in_wins = Scale("A minus B in percentage points", percent=True, signed=True, mark=0)
    groups = [Group([points], lead), Group([wins], in_wins)]
    yield Rows("differences", "A minus B", caption, groups)
    if len(tables.get("mixes", ())) > 1:
        mixes = rows_of(tables["mixes"], pl.format("{} A against {} B", "a_seats", "b_seats"))
        group = Group(in_leaders_colour(mixes), lead)
        yield Rows("mixes", "By how many seats each side held", caption, [group])


def _ever_in_doubt(history: pl.DataFrame) -> bool:
    return not history.filter(pl.col("low") <= 0, pl.col("high") >= 0).is_empty()


def _sides(result: Comparison) -> str:
    return f"A is {result.a}; B is {result.b}."

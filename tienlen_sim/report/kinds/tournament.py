"""The charts of a tournament."""

import polars as pl

from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.tournament import Tournament
from tienlen_sim.report.charts import Group, Matrix, Rows, Scale, Section
from tienlen_sim.report.kinds.shared import MOST_PANELS, Strategies, rows_of


def sections(result: Tournament) -> list[Section]:
    strategies = Strategies(result)
    return [
        Section("The ranking", [_ratings(result, strategies), _head_to_head(result, strategies)]),
        Section("Places and points", [strategies.points_chart(), strategies.places_chart()]),
    ]


def _ratings(result: Tournament, strategies: Strategies) -> Rows:
    tie = pl.when("tied").then(pl.lit("=")).otherwise(pl.lit("."))
    label = pl.format("{}{} {}", "rank", tie, "strategy")
    rows = rows_of(result.tables()["ratings"], label, strategies.colours)
    group = Group(rows, Scale("Rating; the line is the mean", signed=True, mark=0))
    return Rows("ratings", "Ratings", result.captions()["ratings"], [group])


def _head_to_head(result: Tournament, strategies: Strategies) -> Matrix:
    ranked, meetings = result.tables()["ratings"]["strategy"], result.tables()["head_to_head"]
    shown = ranked[:MOST_PANELS].to_list()
    meetings = meetings.filter(pl.col("strategy").is_in(shown), pl.col("opponent").is_in(shown))
    left_out = f" Drawn: the best {len(shown)} of {len(ranked)}." * (len(shown) < len(ranked))
    return Matrix(
        "head_to_head",
        "Head to head",
        result.captions()["head_to_head"] + left_out,
        {name: strategies.colours[name] for name in shown},
        dict(zip(meetings.select("strategy", "opponent").rows(), estimates(meetings), strict=True)),
    )

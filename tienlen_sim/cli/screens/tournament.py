"""A tournament on the screen: the ranking, and who finishes ahead of whom."""

from collections.abc import Iterator

from rich.table import Table

from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.experiments.tables import estimates
from tienlen_sim.experiments.tournament import Tournament

_MOST_IN_A_MATRIX = 12  # a larger one is left to the report and to --json


def draw(result: Tournament, width: int) -> Iterator[Table]:
    made = result.tables()
    ratings = made["ratings"]
    names = ratings["strategy"].to_list()
    digits = len(str(len(names)))
    labels = [
        f"{rank:>{digits}}{'=' if tied else ' '} {name}"
        for rank, tied, name in ratings.select("rank", "tied", "strategy").iter_rows()
    ]
    points = [estimates(made["points"], strategy=name)[0] for name in names]
    wins = [estimates(made["places"], strategy=name, place=1)[0] for name in names]
    columns = figures(estimates(ratings), signed=True), figures(points), figures(wins, percent=True)
    rows = list(zip(labels, *columns, strict=True))
    yield from grids(["Rank", "Rating", "Points per deal", "Deals won"], rows, width)
    if len(names) <= _MOST_IN_A_MATRIX:
        met = made["head_to_head"]
        pairs = met.select("strategy", "opponent").iter_rows()
        cells = dict(zip(pairs, figures(estimates(met), percent=True), strict=True))
        matrix = [[name, *(cells.get((name, other), "") for other in names)] for name in names]
        yield from grids(["Finishes ahead of", *names], matrix, width)

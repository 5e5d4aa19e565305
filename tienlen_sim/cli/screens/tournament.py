"""A tournament on the screen: the ranking, and who finishes ahead of whom."""

import math
from collections.abc import Iterator
from string import ascii_uppercase

import polars as pl
from rich.table import Table

from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.common.wording import NOTHING
from tienlen_sim.experiments.tournament import Tournament

_MEAN = pl.col("mean")
_MOST_IN_FULL = 4  # more get letters for names, and whole numbers under their widest interval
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
        yield from _matrix(made["head_to_head"], names, width)


def _matrix(met: pl.DataFrame, names: list[str], width: int) -> Iterator[Table]:
    if len(names) <= _MOST_IN_FULL:
        cells = figures(estimates(met), percent=True)
        headers, labels = ["Finishes ahead of", *names], names
    else:
        cells = [NOTHING if share is None else f"{100 * share:.0f}" for share in met["mean"]]
        reach = met.select(pl.max_horizontal(_MEAN - pl.col("low"), pl.col("high") - _MEAN).max())
        within = "" if reach.item() is None else f" ±{math.ceil(100 * reach.item())}"
        headers = [f"% ahead{within}", *ascii_uppercase[: len(names)]]
        labels = [f"{letter} {name}" for letter, name in zip(ascii_uppercase, names, strict=False)]
    of_pair = dict(zip(met.select("strategy", "opponent").iter_rows(), cells, strict=True))
    rows = [
        [label, *(of_pair.get((name, other), "") for other in names)]
        for label, name in zip(labels, names, strict=True)
    ]
    return grids(headers, rows, width)

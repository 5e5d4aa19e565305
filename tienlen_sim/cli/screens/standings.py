"""The tables of places that several kinds of result show."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl
from rich.table import Table

from tienlen_sim.cli.screens.grid import Row, figures, grids
from tienlen_sim.experiments.common.given_hands import HandResult
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.common.wording import ordinal

_MOST_DEALS_SHOWN = 3


def ends_of(count: int, first: int) -> list[int]:
    """Indexes for all of a short list, or else for its `first` few and its last."""
    return list(range(count)) if count <= first + 2 else [*range(first), count - 1]


def place_grids(title: str, rows: Mapping[str, pl.DataFrame], width: int) -> Iterator[Table]:
    """A line for each label, from its frame of one row a place."""
    players = max(frame.height for frame in rows.values())
    shown = ends_of(players, first=3)
    cells = figures([e for frame in rows.values() for e in estimates(frame[shown])], percent=True)
    lines = [
        [label, *cells[line * len(shown) : (line + 1) * len(shown)]]
        for line, label in enumerate(rows)
    ]
    return grids([title, *(ordinal(index + 1) for index in shown)], lines, width)


def fault_grids(faults: Mapping[str, Mapping[str, int]], width: int) -> Iterator[Table]:
    if faults:
        kinds = [kind.replace("_", " ").capitalize() for kind in next(iter(faults.values()))]
        rows = [[name, *(f"{n:,}" for n in counts.values())] for name, counts in faults.items()]
        yield from grids(["Deals forfeited", *kinds], rows, width)


def hand_grids(results: Sequence[HandResult], width: int) -> Iterator[Table]:
    """Of a deal file's first deals. `--json` and the report have them all."""
    shown = [each for each in results if each.deal < _MOST_DEALS_SHOWN]
    points = figures([each.points for each in shown])
    wins = figures([each.first_place for each in shown], percent=True)
    rows: list[Row] = []
    for index, each in enumerate(shown):
        if not index or each[:2] != shown[index - 1][:2]:
            deal = f"Deal {each.deal + 1}: " if results[-1].deal else ""
            rows.append([f"{deal}{each.player}{'' if each.is_known else ' (unknown cards)'}"])
        rows.append([f"  played by {each.strategy}", points[index], wins[index]])
    if rows:
        title = "Hand" if shown == results else f"Hand, in the first {_MOST_DEALS_SHOWN} deals"
        yield from grids([title, "Points", "Comes first"], rows, width)


def by_strategy(frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    return {name: rows for (name,), rows in frame.partition_by("strategy", as_dict=True).items()}

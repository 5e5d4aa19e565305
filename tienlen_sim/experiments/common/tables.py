"""Tidy tables of estimates: how they are built, and those that several experiments share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import polars as pl

from tienlen_sim.experiments.common.metrics import POINTS, metrics_under
from tienlen_sim.experiments.common.own_metrics import own_metrics
from tienlen_sim.experiments.common.totals import Sums, seats_can_tie
from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate, Ratio
from tienlen_sim.stats.intervals import estimate

# Each strategy's name and its totals, in the order they were named.
Sides = Mapping[str, Sums]
T = TypeVar("T")
Maker = Callable[[], pl.DataFrame]

ENDS = ("mean", "low", "high")
ESTIMATE = pl.struct(ENDS)  # selects an estimate as JSON has it


class Listing(NamedTuple):
    """A table for people, as text. A row is a label and its cells; a label alone is a heading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class LazyTables(Mapping[str, pl.DataFrame]):
    """Tables that are made when they are first read: a screen shows only a few of them."""

    def __init__(self, makers: Mapping[str, Maker]) -> None:
        self._makers = makers
        self._made: dict[str, pl.DataFrame] = {}

    def __getitem__(self, name: str) -> pl.DataFrame:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def table(rows: Iterable[tuple[Any, ...]], **columns: type) -> pl.DataFrame:
    """A frame of rows that each end in an Estimate, which becomes `mean`, `low` and `high`."""
    flat = [(*labels, found.mean, found.low, found.high) for *labels, found in rows]
    return pl.DataFrame(flat, schema=columns | dict.fromkeys(ENDS, float), orient="row")


def maker(rows: Callable[[T], Iterable[tuple[Any, ...]]], source: T, **columns: type) -> Maker:
    """What makes the `table` of `rows(source)`. Unlike a lambda, it can be pickled."""
    return partial(_table_of, rows, source, columns)


def _table_of(
    rows: Callable[[T], Iterable[tuple[Any, ...]]], source: T, columns: dict[str, type]
) -> pl.DataFrame:
    return table(rows(source), **columns)


def estimates(frame: pl.DataFrame, **where: object) -> list[Estimate]:
    """The estimates in the rows that match."""
    rows = frame.filter(**where) if where else frame
    return list(map(Estimate, *(rows[end].to_list() for end in ENDS)))


def as_json(frame: pl.DataFrame, **where: object) -> list[dict[str, float | None]]:
    return [found.as_json() for found in estimates(frame, **where)]


def standing_json(made: Mapping[str, pl.DataFrame], name: str) -> dict[str, Any]:
    """One strategy's rows of the tables `points` and `places`."""
    return {
        "points_per_deal": as_json(made["points"], strategy=name)[0],
        "places": as_json(made["places"], strategy=name),
    }


def history(tally: Sums, ratio: Ratio, span: float) -> Iterator[tuple[int, Estimate]]:
    """The games played and the estimate at each checkpoint that has an interval, and the last."""
    for buckets, blocks in tally.totals.checkpoints():
        if buckets >= min(MIN_BLOCKS, tally.totals.buckets):
            games = blocks * tally.totals.run.plan.games_per_block
            yield games, estimate(ratio.first(buckets, blocks), span=span)


def points(sides: Sides) -> pl.DataFrame:
    return table(((name, POINTS.estimate(tally)) for name, tally in sides.items()), strategy=str)


def places(sides: Sides, counter: str = "place", per: str = "deals") -> pl.DataFrame:
    rows = (
        (name, key + 1, estimate(tally.per(counter, per, key), share=True, span=span))
        for name, tally in sides.items()
        for key in range(tally.table.players)
        for span in [0.0 if _is_fixed(tally, counter, key) else 1.0]
    )
    return table(rows, strategy=str, place=int)


def _is_fixed(tally: Sums, counter: str, key: int) -> bool:
    """Whether the rules fix this share: a whole table takes each place once, unless seats tie."""
    rules = tally.table.rules
    can_tie = seats_can_tie(rules)
    if counter == "place":
        return tally.whole_table and (key == 0 or not can_tie)
    one_deal = rules.deals_per_game == 1 and tally.points_follow_places
    return tally.whole_table and one_deal and (key == 0 or not can_tie)


def metrics(sides: Sides) -> pl.DataFrame:
    rows = (
        (name, metric.name, metric.label, metric.is_share, metric.estimate(tally))
        for name, tally in sides.items()
        for metric in (*metrics_under(tally.table.rules), *own_metrics(tally.totals.run.plan))
    )
    return table(rows, strategy=str, metric=str, label=str, is_share=bool)


CAPTIONS = {
    "points": "Points per deal for one seat, payments included.",
    "places": "The share of its deals in which each strategy took each place.",
}

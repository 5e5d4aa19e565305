"""A simulation on the screen: points, places, bombs, and what the house rules add."""

from collections.abc import Iterator, Mapping

import polars as pl
from rich.table import Table

from tienlen_sim.cli.screens.grid import Row, figures, grids
from tienlen_sim.cli.screens.standings import by_strategy, ends_of, place_grids
from tienlen_sim.experiments.common.metrics import METRICS, OF_HOUSE_RULES
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.common.wording import share_of
from tienlen_sim.experiments.simulation.bombs import ANY_KIND
from tienlen_sim.experiments.simulation.result import Simulation

Tables = Mapping[str, pl.DataFrame]

_MOST_STRATEGIES_APART = 6  # beyond this, bombs are shown for all seats together
_MOST_CHOPS_LISTED = 4
_TWOS = {"2": "a 2", "22": "two 2s", "222": "three 2s", "2222": "four 2s"}
_FATES = {
    "chopped_with": "chopped with",
    "played": "played ordinarily",
    "broken": "broken up",
    "held": "still held at the end",
}


def draw(result: Simulation, width: int) -> Iterator[Table]:
    made = result.lazy_tables()
    yield from grids(["Strategy", "Seats", "Points per deal"], _points(made["points"]), width)
    if own := list(_own_metrics(made["metrics"], result.rows_left_out())):
        yield from grids(["Your metrics", *result.strategies], own, width)
    if result.alike:
        yield from place_grids("Places by position", _positions(made, result.players), width)
    else:
        yield from place_grids("Places per deal", by_strategy(made["places"]), width)
    yield from place_grids("Places per game", by_strategy(made["game_places"]), width)
    if len(result.strategies) > _MOST_STRATEGIES_APART:
        made = result.pooled_tables()
    names = made["points"]["strategy"].to_list()
    yield from grids(["Bombs", *names], [*_bombs(made, names), *_chops(made, names)], width)
    if rows := list(_house_rules(made["metrics"])):
        yield from grids(["House rules", *names], rows, width)


def _points(points: pl.DataFrame) -> list[Row]:
    cells = figures(estimates(points))
    return list(zip(points["strategy"], map(str, points["seats"]), cells, strict=True))


def _positions(made: Tables, players: int) -> dict[str, pl.DataFrame]:
    return {
        f"opener + {position}" if position else "opener": rows
        for position in ends_of(players, first=6)
        for rows in [made["position_places"].filter(position=position)]
    }


def _per_hundred(label: str, frame: pl.DataFrame, **where: str) -> Row:
    return [f"  {label}", *figures(estimates(frame, **where), scale=100)]


def _bombs(made: Tables, names: list[str]) -> Iterator[Row]:
    dealt = made["bombs_dealt"]
    yield ["Dealt, per 100 hands"]
    for kind in dealt["kind"].unique(maintain_order=True):
        yield _per_hundred(kind, dealt, kind=kind)
    yield ["What became of them"]
    for fate, label in _FATES.items():
        met = made["bomb_fates"].filter(kind=ANY_KIND, fate=fate)
        # A strategy that was dealt no bomb has no row.
        everyone = pl.DataFrame({"strategy": names}).join(
            met, on="strategy", how="left", maintain_order="left"
        )
        yield [f"  {label}", *figures(estimates(everyone), percent=True)]


def _chops(made: Tables, names: list[str]) -> Iterator[Row]:
    metrics, chops = made["metrics"], made["chops"]
    counts = chops.group_by("target", "bomb", maintain_order=True).agg(pl.sum("count"))
    commonest = counts.sort("count", descending=True, maintain_order=True).head(_MOST_CHOPS_LISTED)
    yield ["Chops, per 100 hands"]
    roles = [("made", "chops_per_deal"), ("suffered", "chopped_per_deal")]
    for role, metric in roles[: len(names)]:  # a whole table suffers just the chops that it makes
        yield _per_hundred(role, metrics, metric=metric)
        for target, bomb, _ in commonest.iter_rows():
            label = f"  {bomb} on {_TWOS.get(target, target)}"
            yield _per_hundred(label, chops, role=role, target=target, bomb=bomb)
    yield _per_hundred("made after passing", metrics, metric="chops_after_pass_per_deal")
    yield _per_hundred("over-chops", metrics, metric="over_chops_per_deal")
    twos = estimates(metrics, metric="twos_chopped_share")
    yield ["Its 2s that got chopped", *figures(twos, percent=True)]


def _own_metrics(
    metrics: pl.DataFrame, left_out: Mapping[str, Mapping[str, float]]
) -> Iterator[Row]:
    for rows in metrics.filter(~pl.col("metric").is_in(list(METRICS))).partition_by("metric"):
        yield [rows["label"][0], *figures(estimates(rows), percent=rows["is_share"][0])]
        if shares := left_out.get(rows["metric"][0]):
            yield ["  rows with no value", *(share_of(each, 1) for each in shares.values())]


def _house_rules(metrics: pl.DataFrame) -> Iterator[Row]:
    found = [(metric, estimates(metrics, metric=metric.name)) for metric in OF_HOUSE_RULES]
    rows = [[each.label, *figures(row, percent=each.is_share)] for each, row in found if row]
    yield from rows
    if rows:
        yield ["Dragons per deal", *figures(estimates(metrics, metric="dragons_per_deal"))]

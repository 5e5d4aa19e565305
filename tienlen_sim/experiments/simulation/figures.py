"""A simulation's tables that go by strategy, and the same figures as JSON."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from tienlen_sim.drivers.counting.counters import CHEATS, score_of
from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.tables import ESTIMATE, Maker, Sides, as_json, maker
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.experiments.simulation import bombs, positions
from tienlen_sim.stats.intervals import estimate

CAPTIONS = {
    **tables.CAPTIONS,
    **bombs.CAPTIONS,
    **positions.CAPTIONS,
    "metrics": "Every one-number measure, for one seat.",
    "game_places": "The share of its games in which each strategy took each place. "
    "Ties share the better one.",
    "game_scores": "The share of its games that each strategy ended on each total of points.",
    "convergence": "Points per deal as estimated after the first so many games.",
    "cheats": "Cheats tried and caught, per seat per deal.",
}
# Those that stand beside the metrics in a strategy's JSON.
OTHER_KEYS = (
    *("name", "seats", "places", "game_places"),
    *("bombs_dealt", "bomb_fates", "chops_made", "chops_suffered"),
)


def by_strategy(sides: Sides, seats: Mapping[str, int]) -> dict[str, Maker]:
    makers: dict[str, Maker] = {
        "points": partial(_points, sides, seats),
        "metrics": partial(tables.metrics, sides),
        "places": partial(tables.places, sides),
        "game_places": partial(tables.places, sides, "game_place", "games"),
        "game_scores": maker(_game_scores, sides, strategy=str, score=float),
        **bombs.makers(sides),
        "convergence": maker(_convergence, sides, strategy=str, games=int),
    }
    if any(tally.table.rules.cheating for tally in sides.values()):
        makers["cheats"] = maker(_cheats, sides, strategy=str, cheat=str, outcome=str, count=int)
    return makers


def json_of(made: Mapping[str, pl.DataFrame], name: str) -> dict[str, Any]:
    """One strategy's part of the summary."""

    def keyed(table_name: str, column: str, **where: str) -> dict[str, Any]:
        rows = made[table_name].filter(strategy=name, **where)
        return dict(zip(rows[column], as_json(rows), strict=True))

    def chops(role: str) -> list[dict[str, Any]]:
        rows = made["chops"].filter(strategy=name, role=role)
        return rows.select("target", "bomb", per_deal=ESTIMATE).to_dicts()

    kinds = made["bomb_fates"].filter(strategy=name)["kind"].unique(maintain_order=True)
    return {
        **keyed("metrics", "metric"),
        "places": as_json(made["places"], strategy=name),
        "game_places": as_json(made["game_places"], strategy=name),
        "bombs_dealt": keyed("bombs_dealt", "kind"),
        "bomb_fates": {kind: keyed("bomb_fates", "fate", kind=kind) for kind in kinds},
        "chops_made": chops("made"),
        "chops_suffered": chops("suffered"),
    }


def rotation_gain(tally: Sums) -> float | None:
    """How many separately shuffled games one game of a block is worth, for points per deal.

    Only for a strategy with one seat: the totals do not say how two seats' scores go together.
    """
    error = POINTS.estimate(tally).error
    if not error:
        return None
    rules, players = tally.table.rules, tally.table.players
    games = {key: sums.sum() for key, sums in tally.by_key("game_score").items()}
    scores = np.array([score_of(key, rules, players) for key in games]) / rules.deals_per_game
    variance = np.cov(scores, fweights=[round(count) for count in games.values()])
    return float(variance / sum(games.values()) / error**2)


def _points(sides: Sides, seats: Mapping[str, int]) -> pl.DataFrame:
    return tables.points(sides).insert_column(1, pl.Series("seats", list(seats.values())))


def _game_scores(sides: Sides) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for key in tally.by_key("game_score"):
            score = score_of(key, tally.table.rules, tally.table.players)
            yield name, score, estimate(tally.per("game_score", "games", key), share=True)


def _convergence(sides: Sides) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for games, found in tables.history(tally, POINTS.ratio(tally), POINTS.span(tally)):
            yield name, games, found


def _cheats(sides: Sides) -> Iterator[tuple[Any, ...]]:
    for name, tally in sides.items():
        for key, cheat in enumerate(CHEATS):
            for outcome in ("tried", "caught"):
                ratio = tally.per(f"cheat_{outcome}", "deals", key)
                yield name, cheat, outcome, ratio.count, estimate(ratio)

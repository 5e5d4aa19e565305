"""How well `champion` knows rules that it never met, and what its range costs the presets.

Gains are in units: standard deviations of a deal's points among `greedy` players.
"""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean

import tienlen_sim as tl
from benchmarks.commands import new_folder
from benchmarks.random_tables import random_table
from benchmarks.table import Row, scaled
from benchmarks.train_champion import TABLES, table_numbered
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.rewards import unit_of
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.terms import terms_of
from tienlen_sim.learning.training import train_weights
from tienlen_sim.rules import PRESETS
from tienlen_sim.stats.estimate import Estimate

SEED = 5001
NEW_TABLES, MORE_GAMES, JUDGING_GAMES = 30, 40_000, 16_000
WEAK_TABLES, WEAK_GAMES = 150, 600
PRESET_GAMES = 20_000


def measure(scale: float) -> Iterator[Row]:
    yield from against_version_1(scale)
    yield against_simple_players(scale)
    yield from after_more_training(scale)


def edge(alone: str, others: str, table: TrainedFor, games: int) -> Estimate:
    """The lone seat's points above par, in units."""
    result = tl.simulate(
        [alone, others],
        rules=table.rules,
        players=table.players,
        games=max(games, 10 * table.players),
        seed=SEED,
        keep="totals",
        workers=1,
    )
    points = result.summary()["strategies"][0]["points_per_deal"]
    return Estimate(
        *((points[end] - table.par) / unit_of(table) for end in ("mean", "low", "high"))
    )


def against_version_1(scale: float) -> Iterator[Row]:
    for preset in PRESETS:
        tables = [TrainedFor(tl.load_rules(preset), players) for players in (2, 3, 4)]
        found = [
            edge("champion", "champion@1", each, scaled(PRESET_GAMES, scale)) for each in tables
        ]
        means = [each.mean or 0.0 for each in found]
        error = max((each.high or 0.0) - mean for each, mean in zip(found, means, strict=True))
        figure = f"{', '.join(f'{mean:+.3f}' for mean in means)} (each ±{error:.3f} or less)"
        label = f"Among `champion@1`, `{preset}` at 2, 3 and 4 seats"
        yield Row(label, figure, "≥ -0.010", min(means) >= -0.01)


def against_simple_players(scale: float) -> Row:
    tables = [
        random_table(Random(f"simple {number}")) for number in range(scaled(WEAK_TABLES, scale))
    ]
    found = [
        edge(name, "champion", each, WEAK_GAMES)
        for each in tables
        for name in ("greedy", "planner")
    ]
    wins, best = sum(each.sign > 0 for each in found), max(each.mean or 0.0 for each in found)
    label = f"Clear wins of a lone `greedy` or `planner`, at {len(tables)} random tables"
    return Row.at_most(label, wins, 0, "{}").noting(f"their best is {best:+.3f}")


def after_more_training(scale: float) -> Iterator[Row]:
    gains, file = [], new_folder() / "trained.npz"
    tables = list(islice(new_tables(), NEW_TABLES))
    for seed, table in enumerate(tables):
        start, games = fitting(table.rules, table.players).content(), scaled(MORE_GAMES, scale)
        file.write_bytes(
            train_weights(table.rules, table.players, start=start, games=games, seed=seed)
        )
        gains.append(edge(str(file), "champion", table, scaled(JUDGING_GAMES, scale)).mean or 0.0)
    label = f"Gain of {games:,} more games, at {len(gains)} new tables of 2 to 6 seats"
    yield Row.at_most(f"{label}: mean", fmean(gains), 0.015, "{:+.3f}")
    yield Row.at_most("The same: largest", max(gains), 0.04, "{:+.3f}")
    known = [
        gain
        for gain, table in zip(gains, tables, strict=True)
        if not beyond_range(table.rules, table.players)
    ]
    label = f"The same, at the {len(known)} within its range: mean and largest"
    yield Row(label, f"{fmean(known):+.3f}, {max(known):+.3f}")


def new_tables() -> Iterator[TrainedFor]:
    """Tables whose terms differ from those of every table that the training drew."""

    def terms(table: TrainedFor) -> tuple[float, ...]:
        return tuple(terms_of(table).values())

    met = {terms(table_numbered(number)) for number in range(TABLES)}
    for number in count():
        seats = {2 + number % 5: 1.0}
        table = random_table(Random(f"unmet {number}"), seats, dict.fromkeys((1, 2, 3), 1.0))
        if terms(table) not in met:
            met.add(terms(table))
            yield table

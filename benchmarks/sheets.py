"""Does `rate` name no winner among equals, and find one who is really better?

The sheets are filled with deals from the simulator. The tests do the same on fewer sheets.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import polars as pl

import tienlen_sim as tl
from benchmarks.calibration import SEED, Rate
from benchmarks.commands import new_folder, tienlen
from benchmarks.table import Row, scaled, short
from tienlen_sim.stats.estimate import ALPHA, Floats

SHEETS = 500
DEALS = 5000  # at each kind of table, from which the sheets draw
NOBODY = -1

Chance = np.random.Generator
Players = list[dict[str, Any]]


def measure(scale: float) -> Iterator[Row]:
    sheets = scaled(SHEETS, scale)
    rates = [
        *among_equals("playpendium", 4, evenings=30, sheets=sheets),
        *among_equals("dem-la", 6, evenings=30, sheets=sheets),
        *among_equals("southern", 10, evenings=30, sheets=sheets),
        *among_equals("southern", 2, evenings=12, sheets=sheets),
        *with_good_evenings(sheets),
        *with_a_better_player("playpendium", evenings=30, sheets=sheets),
        *with_a_better_player("southern", evenings=100, sheets=sheets),
    ]
    yield from (rate.row() for rate in rates)
    yield _time(scaled(100_000, scale))


def among_equals(rules: str, people: int, evenings: int, sheets: int) -> Iterator[Rate]:
    chance = np.random.default_rng(SEED)
    found = [_rated(sheet(rules, people, evenings, lambda: NOBODY, chance)) for _ in range(sheets)]
    label = f"{people} equals, {evenings} evenings of `{rules}`"
    yield Rate(f"{label}: a sole winner", _sole_winners(found), most=ALPHA)
    ratings = [each["rating"] for players in found for each in players]
    covered = np.mean([r["low"] <= 0 <= r["high"] for r in ratings if r["low"] is not None])
    noise = 3 * math.sqrt(ALPHA * (1 - ALPHA) / sheets)
    yield Rate("the same: ratings covered", float(covered), least=1 - ALPHA - noise)


def with_good_evenings(sheets: int) -> Iterator[Rate]:
    """Each evening one of three plays well, and each is as likely to."""
    chance = np.random.default_rng(SEED)
    made = [
        sheet("playpendium", 3, 12, lambda: int(chance.integers(3)), chance, most_games=100)
        for _ in range(sheets)
    ]
    label = "3 equals who have good evenings: a sole winner"
    yield Rate(label, _sole_winners([_rated(each) for each in made]), most=ALPHA)
    # The control: these sheets do mislead a method that takes every game as independent.
    undated = [_rated(each.drop("date")) for each in made]
    yield Rate("the same without their dates", _sole_winners(undated), least=ALPHA)


def with_a_better_player(rules: str, evenings: int, sheets: int) -> Iterator[Rate]:
    chance = np.random.default_rng(SEED)
    found = [_rated(sheet(rules, 5, evenings, lambda: 0, chance)) for _ in range(sheets)]
    right = [players for players in found if players[0]["name"] == "A"]
    label = f"`planner` among 4 `greedy`, {evenings} evenings of `{rules}`: the sole winner"
    yield Rate(label, _sole_winners(right) * len(right) / sheets, least=0.8)


def sheet(
    rules: str,
    people: int,
    evenings: int,
    better: Callable[[], int],
    chance: Chance,
    most_games: int = 20,
) -> pl.DataFrame:
    """Each evening three or four come. All play as `greedy`, but for that evening's `better`."""
    dates, scores = [], []
    for evening in range(evenings):
        planner, games = better(), int(chance.integers(most_games // 4, most_games + 1))
        came = chance.permutation(people)[: chance.integers(3, 5)].tolist()
        came.sort(key=lambda person: person != planner)
        points = np.full((games, people), np.nan)
        deals = chance.choice(_deals(rules, len(came), planner in came), games)
        greedy = deals[:, planner in came :]
        chance.permuted(greedy, axis=1, out=greedy)  # or a seat's luck would stay with a person
        points[:, came] = deals
        dates += [evening + 1] * games
        scores.append(points)
    names = [chr(ord("A") + person) for person in range(people)]
    return pl.DataFrame(np.concatenate(scores), names, orient="row").with_columns(
        date=pl.Series(dates)
    )


@cache
def _deals(rules: str, seats: int, with_planner: bool) -> Floats:
    """[deal, player], with `planner` first."""
    table = ["planner", "greedy"] if with_planner else ["greedy"]
    run = tl.simulate(table, rules=rules, players=seats, games=DEALS // 5, seed=SEED, workers=1)
    rows = run.deals.sort("game", "deal", "entrant").collect()
    points = rows["points"].cast(float).to_numpy().reshape(-1, seats)
    return np.asarray(points)


def _rated(scores: pl.DataFrame) -> Players:
    return list(tl.rate(scores).summary()["players"])


def _sole_winners(found: list[Players]) -> float:
    sole = [any(each["rank"] == 1 and not each["tied"] for each in players) for players in found]
    return sum(sole) / max(len(found), 1)


def _time(games: int) -> Row:
    file = new_folder() / "scores.csv"
    made = sheet("southern", 20, games // 10 + 1, lambda: 0, np.random.default_rng(SEED))
    made.head(games).fill_nan(None).write_csv(file)
    label = f"`tienlen rate` on {short(games)} games of 20 players"
    return Row.at_most(label, tienlen("rate", file).cpu, 10, "{:.1f} CPU s")

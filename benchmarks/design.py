"""Does `design` find the best rules of a space small enough to try whole, and how soon?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import tienlen_sim as tl
from benchmarks.commands import SEED, played
from benchmarks.machine import cores
from benchmarks.table import Row, scaled, short
from tienlen_sim.experiments.design.budget import DEFAULT_GAMES
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.rules.writing import rules_label

RULES, AIM = "dem-la", "bad_night_loss"
HELD, LEAST = "chops_per_deal", 0.2  # following suit helps the aim, and fails this
SPACE: dict[str, Any] = {
    "follow_suit": True,
    "instant_wins": "none",
    "rotten_bombs": False,
    "frozen_factor": 1,
    "three_spades_loss_factor": 1,
    "must_block": False,
}
CHANGES, SEEDS = 3, 20
SEARCH_GAMES = 100_000  # in each search
TRUTH_GAMES = 12_000  # for each rule set of the space
EXAMPLE = "--rules", RULES, "--less", AIM, "--require", "better_player_wins >= 0.72"


class Answer(NamedTuple):
    """A search's first proposal."""

    rules: str
    reach: float  # half the width of its interval


def measure(scale: float) -> Iterator[Row]:
    truth, games = whole_space(scaled(TRUTH_GAMES, scale)), scaled(SEARCH_GAMES, scale)
    answers = [search(games, seed) for seed in range(SEED + 1, SEED + 1 + SEEDS)]
    yield from judged(truth, answers, games)
    yield _the_example(scale)


def judged(
    truth: Mapping[str, float], answers: Sequence[Answer | None], games: int
) -> Iterator[Row]:
    best, found = min(truth.values()), [each for each in answers if each]

    def is_near(rules: str, reach: float) -> bool:
        return truth[rules] - best <= reach

    searches = f"{len(answers)} searches of {short(games)} games"
    label = f"Of {searches}: the best of {len(truth)} rule sets, or one within its interval"
    yield Row.at_least(label, sum(is_near(*each) for each in found), len(answers) - 1, "{}")
    yield Row("The same: the best itself", str(sum(is_near(each.rules, 0) for each in found)))
    # With wide enough intervals any answer would pass, and the first row would show nothing.
    lucky = [fmean(is_near(rules, each.reach) for rules in truth) for each in found]
    label = "The chance that a rule set drawn by lot would count as found"
    yield Row.at_most(label, fmean(lucky or [0]), 0.2, "{:.0%}")


def search(games: int, seed: int) -> Answer | None:
    asked: dict[str, Any] = {"less": AIM, "require": f"{HELD} >= {LEAST}"}
    found = tl.design(rules=RULES, **asked, vary=SPACE, changes=CHANGES, games=games, seed=seed)
    if not found.proposals:
        return None
    level = found.summary()["proposals"][0]["measures"][AIM]
    return Answer(rules_label(found.proposals[0].rules), (level["high"] - level["low"]) / 2)


def whole_space(games: int) -> dict[str, float]:
    """The aim under each rule set; endless where the requirement fails."""
    changes = (each for n in range(1, CHANGES + 1) for each in combinations(SPACE.items(), n))
    space = [tl.load_rules(RULES, **dict(each)) for each in changes]
    levels = tl.effects(
        rules=RULES,
        against=space,
        whole=True,
        mixed=False,
        games=games * (1 + len(space)),
        seed=SEED,
        keep="totals",
    ).story.levels
    return {
        name: (level.mean or 0) if (levels[name, HELD].mean or 0) >= LEAST else math.inf
        for (name, measure), level in levels.items()
        if measure == AIM and name != BASE
    }


def _the_example(scale: float) -> Row:
    label = "The example, over every setting and up to three changes, on two cores"
    if cores() < 2:
        return Row.skipped(label, "it needs two cores")
    played("design", *EXAMPLE, "--vary", "rotten_payments", "--games", 20_000)  # to compile
    games = scaled(DEFAULT_GAMES, scale)
    cost = played("design", *EXAMPLE, "--games", games, "--workers", 2).cost
    row = Row.at_most(label, cost.wall / 60, 5 if scale >= 1 else None, "{:.1f} minutes")
    return row.noting(f"{short(games)} games allowed, {cost.cpu:.0f} CPU s")

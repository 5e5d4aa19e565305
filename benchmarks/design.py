"""Does `design` find the best rules of a space that is small enough to try whole?"""

from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import Any

import tienlen_sim as tl
from benchmarks.calibration import SEED
from benchmarks.table import Row, scaled, short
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
SEARCH_GAMES = 16_000  # in each search
TRUTH_GAMES = 6_000  # for each rule set of the space


def measure(scale: float) -> Iterator[Row]:
    truth, tried = _whole_space(scaled(TRUTH_GAMES, scale))
    best, games = min(truth.values()), scaled(SEARCH_GAMES, scale)
    exact, near, also_near = 0, 0, []
    for seed in range(SEED + 1, SEED + 1 + SEEDS):
        found = tl.design(
            rules=RULES,
            less=AIM,
            require=f"{HELD} >= {LEAST}",
            vary=SPACE,
            changes=CHANGES,
            games=games,
            seed=seed,
        )
        if not found.proposals:
            continue
        level = found.summary()["proposals"][0]["measures"][AIM]
        reach = (level["high"] - level["low"]) / 2
        ours = truth.get(rules_label(found.proposals[0].rules), float("inf"))
        exact += ours == best
        near += ours - best <= reach
        also_near.append(sum(each - best <= reach for each in truth.values()))

    label = f"Of {SEEDS} searches of {short(games)} games: the best, or one within its interval"
    yield Row.at_least(label, near, 19, "{}")
    yield Row("The same: the true best itself", str(exact))
    label = f"Of the {tried} rule sets, those within that interval of the best, on average"
    yield Row(label, f"{fmean(also_near or [0]):.1f}")


def _whole_space(games: int) -> tuple[dict[str, float], int]:
    """The aim under each rule set that meets the requirement, and how many there are in all."""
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
    names = (name for name, measure in levels if measure == AIM and name != BASE)
    held = (name for name in names if (levels[name, HELD].mean or 0) >= LEAST)
    return {name: levels[name, AIM].mean or 0 for name in held}, len(space)

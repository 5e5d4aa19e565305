"""A change of every setting, each played as `tienlen effects` plays it by default."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from reports.lab import Lab, Pending
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.effects.ask import plan_effects
from tienlen_sim.experiments.effects.changes import Request
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import MOST_BUCKETS
from tienlen_sim.runs.run import Run, open_folder

GAMES = 50_001  # for each rule set: half of a default run, in whole blocks
_FEWEST_GAMES = 60


class Base(NamedTuple):
    """A preset, and changes to try on it alone. Each setting has one where it is in force."""

    rules: str
    changes: tuple[str, ...]
    strategies: tuple[str, ...] = ()

    def start(self, lab: Lab) -> Pending[Effects]:
        count = 1 + len(self.changes)
        games = {"games": GAMES * count, "least": _FEWEST_GAMES * count}
        return lab.start(effects_in_full, *self, **games)


def effects_in_full(
    rules: str,
    changes: tuple[str, ...],
    strategies: tuple[str, ...],
    *,
    games: int,
    seed: int,
    workers: int,
    keep: str,
    out: Path,
) -> Effects:
    """`effects`, in as many buckets as a run of one change has, so that the intervals agree."""
    asked = Conditions(rules, None, games, seed, keep)
    plan = plan_effects(strategies, Request(changes), asked, (), None, mixed=True)
    return Effects.play(replace(plan, buckets=MOST_BUCKETS), Machine(workers), out)


BASES = (
    Base(
        "playpendium",
        (
            *("deals_per_game=3", "decks=2", "hand_size=9", "twos_in_sequences=false"),
            *("pair_runs=false", "twos_in_pair_runs=false", "shortest_sequence=4"),
            *("triple_runs=true", "quad_runs=true", "suited_lock=true", "follow_suit=true"),
            *("chops=none", "pass_locks_out=false"),
            *("chop_after_pass=never", "opening_includes_lowest=false", "later_leader=lowest_card"),
            *("after_going_out=clear", "deal_ends=first_out", "finish_on_twos=last_place"),
            *("instant_wins=dragon+four_twos+six_pairs", "scoring=winner", "scoring=cards_left"),
            *("chop_payments=true", "rotten_payments=true", "frozen=true"),
        ),
    ),
    Base(
        "southern",
        (
            *("players=3", "pass_locks_out=false", "chop_after_pass=any", "deal_ends=first_out"),
            *("instant_win_scores=false", "chop_payments=false", "rotten_bombs=false"),
            "chop_led_bombs=false",
            *("frozen=false", "price_black_two=2", "price_red_two=8", "price_three_pairs=12"),
            *("price_quad=16", "price_four_pairs=24", "price_frozen=12", "price_instant_win=12"),
        ),
    ),
    Base(
        "dem-la",
        (
            *("players=2", "hand_size=10", "rotten_payments=false", "frozen_factor=1"),
            *("three_spades_win_factor=1", "three_spades_loss_factor=1", "must_block=false"),
            "bill_cap=30",
        ),
    ),
    Base("northern", ("deal_ends=first_out",)),
    # champion never cheats, so it would not meet these.
    Base(
        "new-orleans",
        (
            *("cheating=false", "shots=false", "auto_knock_seconds=30", "catch_chance=0.5"),
            *("courtesy_chance=0.25", "blunder_chance=0.1"),
        ),
        ("cheater", "planner"),
    ),
)


def each_alone(result: Effects) -> dict[str, Effects]:
    """By its name, the result that a run of just that change gives: it plays the same games."""
    assert result.folder
    whole = open_folder(result.folder)
    return {
        name: Effects(_only(whole, number, name))
        for number, name in enumerate(result.story.outcomes, 1)
    }


def _only(whole: Run, number: int, name: str) -> Run:
    mixed = len(whole.plan.variants) // 2
    kept = [0, number, mixed, mixed + number]
    variants = tuple(whole.plan.variants[index] for index in kept)
    rows = whole.totals().filter(pl.col("variant").is_in(kept))
    run = copy(whole)
    run.plan = replace(
        whole.plan, variants=variants, options={**whole.plan.options, "vary": [name]}
    )
    run.games = run.plan.games
    run._totals = rows.with_columns(pl.col("variant").replace(kept, [*range(len(kept))]))
    return run

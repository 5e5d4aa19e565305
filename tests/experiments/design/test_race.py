"""The search, on made-up measures whose truth is known. No game is played."""

import zlib
from collections import Counter

import numpy as np
import pytest

from tienlen_sim.experiments.design.budget import HEATS, Budget
from tienlen_sim.experiments.design.goal import LESS, MORE, Aim, Goal, Requirement
from tienlen_sim.experiments.design.race import BUCKETS, Race
from tienlen_sim.experiments.design.space import Space, usual_singles
from tienlen_sim.experiments.effects.measures import strategy_measures, table_measures
from tienlen_sim.rules import load_rules
from tienlen_sim.stats.estimate import Ratio

MEASURES = {m.name: m for m in (*table_measures(False), *strategy_measures({0: "a"}, False, ()))}
LOSS, SKILL = MEASURES["bad_night_loss"], MEASURES["better_player_wins"]
LESS_LOSS = Aim(LOSS, LESS)
SKILL_STAYS = Requirement(SKILL, MORE, 0.72)
BASE = {LOSS.name: 200, SKILL.name: 0.75}
NOISE = {LOSS.name: 250, SKILL.name: 0.3}  # of one block; about that of đếm lá


class World:
    """A change multiplies the loss and adds to skill. One that is not listed does nothing.

    Changes that are listed together, as "a, b", have that effect only together.
    """

    def __init__(self, effects, goal, seed, rules="dem-la"):
        base = load_rules(rules).for_table(4)
        self.space = Space(base, usual_singles(base, same_points=True))
        self.effects, self.goal, self.seed = effects, goal, seed
        self.blocks = Counter()

    def search(self, changes=3, games=1_000_000):
        self.budget = Budget.of(games, self.goal, len(self.space.singles), changes)
        found = Race(self.space, self.goal, self.budget, self.play, self.seed).search(changes)
        self.singles = [*map(self.names, found.singles)]
        return [*map(self.names, found.leaders)]

    def names(self, candidate):
        return set(self.space.change(candidate).name.split(", "))

    def play(self, field, heat, blocks):
        assert all(map(self.space.allows, field))
        self.blocks.update(dict.fromkeys(field, blocks))
        return [
            [self.ratio(each, m.name, heat, blocks) for m in self.goal.measures] for each in field
        ]

    def ratio(self, candidate, measure, heat, blocks):
        def luck(*whose):
            chance = np.random.default_rng([self.seed, heat, zlib.crc32(measure.encode()), *whose])
            return chance.normal(0, NOISE[measure] / np.sqrt(2 * blocks / BUCKETS), BUCKETS)

        values = BASE[measure] + luck(0) + luck(1 + len(candidate), *candidate)
        names = self.names(candidate)
        for factor, gain in (e for key, e in self.effects.items() if {*key.split(", ")} <= names):
            values = values * factor if measure == LOSS.name else values + gain
        return Ratio(values, np.ones(BUCKETS), blocks, signed=True)


@pytest.mark.parametrize("seed", range(3))
def test_the_three_best_of_many_changes_are_found_and_most_games_go_to_the_few(seed):
    best = {"frozen_factor=1": (0.7, 0), "must_block=false": (0.75, 0), "chops=none": (0.8, 0)}
    world = World(best | {"rotten_bombs=false": (0.92, 0)}, Goal([LESS_LOSS]), seed)
    assert world.search(games=400_000)[0] == set(best)
    assert world.singles[0] == {"frozen_factor=1"}
    singles = sorted(blocks for each, blocks in world.blocks.items() if len(each) == 1)
    assert singles[len(singles) // 2] <= 2 * world.budget.first_heat
    assert singles[-1] >= sum(HEATS) * world.budget.first_heat
    assert world.blocks.total() <= 0.7 * 400_000  # the rest is for the final and the trainings


@pytest.mark.parametrize("seed", range(5))
def test_luck_earns_no_change_a_place(seed):
    leaders = World({"frozen_factor=1": (0.7, 0)}, Goal([LESS_LOSS]), seed).search(games=200_000)
    assert leaders[0] == {"frozen_factor=1"}
    assert all(len(each) == 1 for each in leaders)


@pytest.mark.parametrize("seed", range(3))
def test_a_change_that_helps_only_beside_the_leader_is_found(seed):
    """As with instant wins, which make the bad nights only once the large bills are gone."""
    helpful = (
        *("rotten_bombs=false", "must_block=false", "chop_payments=false", "bill_cap=50"),
        *("three_spades_loss_factor=1", "three_spades_win_factor=1", "triple_runs=true"),
        *("quad_runs=true", "later_leader=lowest_card", "twos_in_sequences=true"),
    )
    effects = dict.fromkeys(helpful, (0.7, 0))
    effects |= {"follow_suit=true": (0.55, 0), "frozen_factor=1": (0.6, 0)}
    best = "follow_suit=true, frozen_factor=1, instant_wins=none"
    leaders = World(effects | {best: (0.4, 0)}, Goal([LESS_LOSS]), seed).search()
    assert leaders[0] == set(best.split(", "))


def test_a_change_that_only_restores_a_requirement_earns_its_place():
    effects = {
        "rotten_payments=false": (0.5, -0.08),
        "pass_locks_out=false": (1, 0.08),
        "frozen_factor=1": (0.85, 0),
    }
    world = World(effects, Goal([LESS_LOSS], [SKILL_STAYS]), seed=0)
    assert world.search(changes=2)[0] == {"rotten_payments=false", "pass_locks_out=false"}
    assert world.singles[0] == {"frozen_factor=1"}


def test_a_setting_is_tried_once_another_change_puts_it_in_force():
    effects = {"rotten_payments=true": (0.8, 0), "rotten_bombs=false": (0.7, 0)}
    world = World(effects, Goal([LESS_LOSS]), seed=0, rules="playpendium")
    assert world.search(changes=2)[0] == set(effects)


def test_two_aims_keep_both_ends_of_the_trade_off_and_the_hollow_between():
    front = {
        "frozen_factor=1": (0.5, 0),
        "chops=none": (0.8, 0.04),  # below the line between the other two
        "pass_locks_out=false": (1, 0.1),
    }
    beaten = {"must_block=false": (0.9, -0.03)}
    leaders = World(front | beaten, Goal([LESS_LOSS, Aim(SKILL, MORE)]), seed=0).search(changes=1)
    assert sorted(map(sorted, leaders[:3])) == sorted([each] for each in front)


def test_where_no_candidate_meets_a_requirement_the_nearest_leads():
    effects = {"frozen_factor=1": (0.5, 0), "pass_locks_out=false": (1, 0.1)}
    goal = Goal([LESS_LOSS], [Requirement(SKILL, MORE, 0.95)])
    assert World(effects, goal, seed=0).search(changes=1)[0] == {"pass_locks_out=false"}


@pytest.mark.parametrize("games", [6000, 1_000_000])
def test_what_a_small_race_leaves_goes_to_the_final_until_that_has_enough(games):
    small, large = (Budget.of(games, Goal([LESS_LOSS]), singles, 3) for singles in (1, 50))
    assert small.expected <= games
    if games < 100_000:
        assert small.expected > 0.95 * games
        assert small.final > 5 * large.final
    else:
        assert small.final == large.final

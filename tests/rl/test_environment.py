import copy
import pickle
import re
import warnings

import cloudpickle
import gymnasium
import numpy as np
import polars as pl
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import tienlen_sim as tl

TABLES = [
    {},
    {"rules": "northern", "players": 2},
    {"rules": "dem-la", "players": 3, "opponents": ["planner"]},
    {"rules": "southern", "players": 9, "opponents": "greedy"},
]


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_pettingzoos_own_tests_pass(table):
    with warnings.catch_warnings(action="ignore"):  # it frowns on any dict that is not its own
        api_test(tl.pettingzoo_env(**table), num_cycles=300)
        seed_test(lambda: tl.pettingzoo_env(**table), num_cycles=100)


def policy(seen):
    """Depends on all of the observation."""
    legal = np.flatnonzero(seen["action_mask"])
    return legal[int(seen["observation"] @ np.arange(len(seen["observation"])) * 13) % len(legal)]


def test_a_policy_earns_in_a_seat_what_it_earned_in_the_environment():
    env, earned = tl.pettingzoo_env("southern"), []
    for game in range(3):
        env.reset(seed=None if game else 4)
        rewards = dict.fromkeys(env.agents, 0.0)
        for agent in env.agent_iter():
            seen, reward, ended, _, _ = env.last()
            rewards[agent] += reward
            env.step(None if ended else policy(seen))
        earned += rewards.values()

    def seated(view):
        return tl.action_move(view, policy(tl.observe(view)))

    run = tl.simulate([seated], rules="southern", games=3, seed=4, workers=1)
    scores = run.deals.group_by("game", "seat").agg(pl.sum("points")).sort("game", "seat")
    assert earned == pytest.approx(scores.collect()["points"].to_list())


def rest_of_the_game(env):
    seen = []
    for _ in env.agent_iter():
        observed, reward, ended, _, _ = env.last()
        seen.append((observed["observation"].tolist(), reward))
        env.step(None if ended else policy(observed))
    return seen


def remembering(view):
    view.notes["turns"] = view.notes.get("turns", 0) + 1
    view.memory[0] += view.random_below(3)
    moves = view.legal_moves()
    return moves[int(view.notes["turns"] + view.memory[0]) % len(moves)]


@pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda env: pickle.loads(cloudpickle.dumps(env))]
)
def test_a_copy_goes_on_by_itself_as_the_original_does(copied):
    env = tl.pettingzoo_env("southern", opponents=["random", remembering])
    copied(env).reset()
    env.reset(seed=3)
    for _ in range(20):
        env.step(policy(env.last()[0]))
    assert rest_of_the_game(copied(env)) == rest_of_the_game(env)


def test_an_environment_with_built_in_opponents_pickles():
    env = tl.pettingzoo_env(opponents="greedy")
    env.reset(seed=3)
    assert rest_of_the_game(pickle.loads(pickle.dumps(env))) == rest_of_the_game(env)


def test_the_manuals_gymnasium_example_passes_check_env(pytestconfig):
    page = (pytestconfig.rootpath / "docs/reinforcement-learning.md").read_text(encoding="utf-8")
    scope = {"gymnasium": gymnasium, "tl": tl}
    exec(re.search(r"(?s)class OneSeat.*?\n\n\n", page)[0], scope)
    check_env(scope["OneSeat"](), skip_render_check=True)


def test_the_mask_has_one_action_for_each_shape_and_top_card_that_is_legal():
    def check(view):
        moves = [
            tl.action_move(view, each) for each in np.flatnonzero(tl.observe(view)["action_mask"])
        ]
        kinds = [(move.width, move.length, move and move.top) for move in moves]
        assert all(map(view.is_legal, moves))
        assert len(kinds) == len(set(kinds))
        assert set(kinds) == {(m.width, m.length, m and m.top) for m in view.legal_moves()}
        return view.random_move()

    assert tl.simulate([check], players=5, games=1, seed=1, workers=1).finished


def test_the_sizes_never_change_and_only_the_seat_to_move_has_actions():
    env = tl.pettingzoo_env(players=3)
    env.reset(seed=1)
    for agent in env.agents:
        seen = env.observe(agent)
        assert (seen["observation"].shape, seen["action_mask"].shape) == ((378,), (1605,))
        assert seen["action_mask"].any() == (agent == env.agent_selection)
        assert (seen["observation"][:52].sum(), seen["observation"][52:104].sum()) == (13, 39)
    with pytest.raises(tl.BadInput, match="Action 0 is not legal"):
        env.step(0)

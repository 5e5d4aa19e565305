"""One stack of weights serves every rule set."""

import hashlib

import numpy as np
import pytest

import tienlen_sim as tl
from tests.positions import move_of, rows_of, view_of
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.rewards import pride_in_places, unit_of
from tienlen_sim.learning.shipped import STACK_FILE, fitting
from tienlen_sim.learning.stack import Stack, stack_file
from tienlen_sim.learning.terms import terms_of
from tienlen_sim.learning.weights import flat, new_memory
from tienlen_sim.rules import PRESETS, SETTINGS, Role

# These are too rare to learn from. The policy meets them in its legal moves, or in its hands.
WITHOUT_A_TERM = {
    *("twos_in_pair_runs", "triple_runs", "quad_runs", "chop_led_bombs"),
    *("opening_includes_lowest", "instant_wins"),
}
OTHER_VALUES = {"decks": [2], "hand_size": [9], "shortest_sequence": [4], "bill_cap": [10]}


def table(preset="playpendium", players=4, **settings):
    return TrainedFor(tl.load_rules(preset, **settings), players)


def varied_tables():
    yield from (table(preset, 2 + number % 3) for number, preset in enumerate(PRESETS))
    yield table("dem-la", 8, bill_cap=15, hand_size=17, decks=3)
    yield table("southern", 3, scoring=[0, 1, 5], hand_size=5, shortest_sequence=5)


def weights(preset, **settings):
    return flat(fitting(tl.load_rules(preset, **settings), 4).memory)


def test_the_stack_fits_in_12_mb():
    assert STACK_FILE.stat().st_size < 12_000_000


@pytest.mark.parametrize("key", [key for key, each in SETTINGS.items() if each.learned])
def test_every_setting_that_bears_on_play_moves_a_term_or_leaves_the_range(key, monkeypatch):
    terms_of(table())  # so that the usual terms, which are cached, have the true unit
    monkeypatch.setattr("tienlen_sim.learning.terms.unit_of", lambda table: 10.0)
    setting = SETTINGS[key]
    values = [5] if setting.role in (Role.STAKE, Role.FACTOR) else OTHER_VALUES.get(key)
    moves = any(
        terms_of(table(preset, **{key: value})) != terms_of(table(preset))
        or beyond_range(tl.load_rules(preset, **{key: value}), 4)
        for preset in ("playpendium", "southern", "dem-la")
        for value in values or setting.choices
        if key != "instant_wins"
    )
    assert moves != (key in WITHOUT_A_TERM)


def test_weights_are_the_sum_of_the_layers_times_the_terms():
    blank = flat(new_memory())
    layers = dict.fromkeys(terms_of(table()), blank) | {"base": blank + 1, "first_out": blank - 2}
    stack = Stack(stack_file(layers, dict.fromkeys(layers, 0.0), games=0))
    for deal_ends, expected in (("last_player", 1), ("first_out", 1 - 2 * 1.5)):
        assert set(flat(stack.weights_for(table(deal_ends=deal_ends)).memory)[:-64]) == {expected}


@pytest.mark.parametrize("key", [k for k, each in SETTINGS.items() if each.role is Role.STAKE])
@pytest.mark.parametrize("price", [0, 10])
def test_a_small_change_of_a_price_makes_a_small_change_of_terms(key, price):
    before, after = (terms_of(table("dem-la", **{key: each})) for each in (price, price + 0.01))
    assert max(abs(after[name] - before[name]) for name in before) < 0.005


def test_a_large_change_of_a_price_changes_the_weights_far_more_than_a_small_one():
    usual, near, far = (weights("southern", price_red_two=price) for price in (2, 2.02, 50))
    assert 0 < np.abs(near - usual).mean() < np.abs(far - usual).mean() / 20


def test_doubling_all_the_points_changes_no_weight():
    assert np.array_equal(weights("playpendium", scoring=[6, 4, 2, 0]), weights("playpendium"))


def test_the_sum_has_the_bits_that_it_had_when_it_shipped():
    digest = hashlib.sha256(STACK_FILE.read_bytes())
    for each in varied_tables():
        digest.update(flat(fitting(each.rules, each.players).memory).astype("<f4").tobytes())
    assert digest.hexdigest()[:16] == "106fb2ce978a7929"


@pytest.mark.parametrize(
    "settings",
    [
        {"hand_size": 5},
        {"scoring": [0, 1, 2, 3]},
        {"scoring": [0, 1, 2, 3], "frozen": True},  # passing all the way is then dear
        {"rotten_payments": True, "price_red_two": 1000},
    ],
    ids=str,
)
@pytest.mark.parametrize("rival", ["greedy", "planner"])
def test_a_simple_player_loses_to_champion_far_from_the_presets(settings, rival):
    rules = tl.load_rules(**settings)
    points = rows_of([rival, *["champion"] * 3], rules, games=300)["points"]
    assert points[::4].mean() < points.mean()


def test_champion_plays_on_when_nothing_is_at_stake():
    def turns(scoring):
        rules = tl.load_rules(scoring=scoring, deals_per_game=60)
        game, count = Game(rules, [load_entrant("champion")] * 4, seed=1), 0
        while not game.over:
            game.play_deal()
            count += sum(map(len, game.record()["piles"]))
        return count

    assert max(turns("winner"), turns([0, 0, 0, 0])) < 1.1 * turns("places")


@pytest.mark.parametrize("rules", ["dem-la", "fayetteville"])
def test_master_goes_out_when_it_can(rules):
    view = view_of("9S 10C JD", left=(1, 9, 9), seen="3S 4S 5S", rules=rules)
    assert move_of("master:guesses=40", view).size == 3


def test_points_that_differ_only_by_rounding_are_nothing_at_stake():
    assert unit_of(table(players=3, scoring=[0.1, 0.1, 0.1])) == 1


def test_pride_parts_only_the_places_that_pay_alike():
    assert pride_in_places(table()) == pride_in_places(table(scoring=[0, 1, 2, 3])) == [0] * 4
    first, second, third, last = pride_in_places(table(scoring="winner"))
    assert first == second > third > last


@pytest.mark.parametrize(
    ("players", "settings", "reason"),
    [
        (9, {}, "8 seats"),
        (4, {"decks": 5}, "4 decks"),
        (4, {"hand_size": 2}, "3 cards"),
        (4, {"scoring": [1, 3, 0, 0]}, "fall, or rise"),
        (4, {"scoring": [0, 1, 2, 3], "frozen": True}, "can be frozen"),
        (4, {"chops": {"2": ["pair"]}}, "chops"),
        (4, {"shots": True, "blunder_chance": 0.1}, "drinkers"),
    ],
)
def test_a_table_beyond_the_range_is_told_why(players, settings, reason):
    assert reason in beyond_range(tl.load_rules(**settings), players)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_within_the_range(preset):
    assert not any(beyond_range(tl.load_rules(preset), players) for players in range(2, 9))

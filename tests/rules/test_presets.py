import json
import pickle
import tomllib

import pytest

from tienlen_sim.errors import BadInput
from tienlen_sim.rules import PRESETS, load_rules, parse_override, rules_from_settings
from tienlen_sim.rules.shapes import Shape, Twos
from tienlen_sim.rules.writing import commented_toml, differences, rules_label, rules_options

NO_TWOS_IN_RUNS = {"twos_in_sequences": False, "twos_in_pair_runs": False}
ARKANSAS = NO_TWOS_IN_RUNS | {
    "chops": "fayetteville",
    "pass_locks_out": False,
    "later_leader": "lowest_card",
    "cheating": True,
    "auto_knock_seconds": 42,
}
DEPARTURES = {
    "fayetteville": ARKANSAS | {"deal_ends": "first_out", "scoring": "winner"},
    "new-orleans": ARKANSAS | {"after_going_out": "clear", "shots": True},
    "southern": NO_TWOS_IN_RUNS
    | {
        "chops": "southern",
        "chop_after_pass": "four_pairs",
        "instant_wins": ["dragon", "four_twos", "six_pairs", "five_pair_run"],
        "scoring": "stakes",
        "chop_payments": True,
        "rotten_payments": True,
        "frozen": True,
        "price_instant_win": 4,
    },
    "northern": NO_TWOS_IN_RUNS
    | {
        "decks": 1,
        "pair_runs": False,
        "follow_suit": True,
        "chops": "northern",
        "chop_after_pass": "never",
        "finish_on_twos": "last_place",
    },
}
DEPARTURES["dem-la"] = DEPARTURES["southern"] | {
    "deal_ends": "first_out",
    "scoring": "cards_left",
    "instant_wins": ["dragon", "four_twos", "six_pairs", "five_pair_run", "four_threes"],
    "instant_win_scores": False,
    "frozen_factor": 2,
    "three_spades_win_factor": 3,
    "three_spades_loss_factor": 3,
    "must_block": True,
    "price_frozen": 0,
}
DEPARTURES["nhat-an-tat"] = DEPARTURES["dem-la"] | {
    "scoring": "pot",
    "price_four_pairs": 5,
    "price_instant_win": 5,
}
DEPARTURES["dem-la"] |= {
    "price_black_two": 10,
    "price_red_two": 20,
    "price_three_pairs": 30,
    "price_quad": 40,
    "price_four_pairs": 50,
    "price_instant_win": 50,
}
DEPARTURES["viet-cong"] = NO_TWOS_IN_RUNS | {
    "quad_runs": True,
    "chops": "viet-cong",
    "chop_after_pass": "never",
}
HOMEMADE = load_rules(
    "southern",
    chops={"22": ["quad"], "3 pairs": ["4 pairs", "5 of a kind"]},
    scoring=[2.5, 0, -0.5, -2],
    instant_wins=[],
    blunder_chance=1e-7,
)
EVERY_KIND = [*map(load_rules, PRESETS), HOMEMADE]


@pytest.mark.parametrize("preset", DEPARTURES)
def test_a_preset_departs_from_the_default_only_where_its_table_does(preset):
    changed = differences(load_rules(), load_rules(preset))
    assert {key: value for key, (_, value) in changed.items()} == DEPARTURES[preset]


def test_the_default_prices_and_chances():
    rules = load_rules()
    assert (rules.price_black_two, rules.price_red_two) == (1, 2)
    assert (rules.price_three_pairs, rules.price_quad, rules.price_four_pairs) == (3, 4, 6)
    assert (rules.price_frozen, rules.price_instant_win) == (4, 0)
    assert (rules.catch_chance, rules.courtesy_chance, rules.blunder_chance) == (0.25, 0.75, 0)


@pytest.mark.parametrize("rules", EVERY_KIND)
def test_rules_survive_json_and_pickle(rules):
    stored = rules_from_settings(json.loads(json.dumps(rules.settings())), "stored")
    assert {stored, pickle.loads(pickle.dumps(rules))} == {rules}


@pytest.mark.parametrize("rules", EVERY_KIND)
def test_a_written_file_is_strict_toml_and_gives_the_same_rules(rules, tmp_path):
    text = commented_toml(rules)
    (tmp_path / "house.toml").write_text(text, encoding="utf-8")
    assert load_rules(tmp_path / "house.toml") == rules
    assert tomllib.loads(text) == {"extends": rules.name} | rules.settings()


def test_written_options_give_the_same_rules():
    options = rules_options(HOMEMADE)
    assert options[:2] == ["--rules", "southern"]
    assert load_rules("southern", **dict(map(parse_override, options[3::2]))) == HOMEMADE


def test_a_label_shows_how_a_preset_was_changed():
    assert rules_label(load_rules("southern", frozen="no")) == "southern, frozen=false"


@pytest.mark.parametrize(
    ("players", "decks", "hand_size"),
    [(2, 1, 13), (4, 1, 13), (5, 2, 13), (7, 2, 13), (8, 2, 12), (9, 3, 13), (52, 13, 12)],
)
def test_there_is_a_deck_for_every_four_players_and_one_three_of_spades(players, decks, hand_size):
    table = load_rules().for_table(players)
    assert (table.decks, table.hand_size) == (decks, hand_size)


@pytest.mark.parametrize(
    ("scoring", "points"),
    [
        ("places", (4, 3, 2, 1, 0)),
        ("winner", (1, 0, 0)),
        ("stakes", (2, 1, -1, -2)),
        ("stakes", (2, 1, 0, -1, -2)),
        ("cards_left", (0, 0)),
        ("pot", (4, -1, -1, -1, -1)),
        ([5, 0.5, -1], (5, 0.5, -1)),
    ],
)
def test_points_by_place(scoring, points):
    assert load_rules(scoring=scoring).for_table(len(points)).place_points == points


def test_fayetteville_bombs_grow_with_the_twos_as_far_as_a_hand_can_hold():
    table = load_rules("fayetteville").for_table(52).chop_table
    assert table[Twos(3)] == {Shape(6, 1), Shape(2, 5)}
    assert table[Twos(14)] == {Shape(17, 1)}
    assert Twos(15) not in table


@pytest.mark.parametrize(
    ("overrides", "players", "complaint"),
    [
        ({}, 1, "2 to 52 players"),
        ({}, 53, "2 to 52 players"),
        ({}, 4.5, "2 to 52 players"),
        ({"follow_suit": True}, 5, "Set decks = 1"),
        ({"finish_on_twos": "forbidden", "decks": 1}, 27, "27 players get one each"),
        ({"scoring": [3, 2, 1, 0]}, 3, "scoring lists 4 places, but there are 3 players"),
    ],
)
def test_a_table_that_the_rules_cannot_seat_is_refused(overrides, players, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_rules(**overrides).for_table(players)


def test_a_card_has_one_copy_for_each_deck_but_the_three_of_spades_only_one():
    table = load_rules().for_table(8)
    table.check_copies([0, 1, 1])
    with pytest.raises(BadInput, match="3♣ appears 3 times, but this table has 2 decks"):
        table.check_copies([1, 1, 1])
    with pytest.raises(BadInput, match="3♠ appears 2 times, but there is only one"):
        table.check_copies([0, 0])

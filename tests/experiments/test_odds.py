from fractions import Fraction
from itertools import combinations
from math import comb, sqrt
from random import Random
from types import SimpleNamespace

import pytest

from tests.reference.game import pack
from tests.reference.hands import INSTANT_WINS, bombs_in, pair_runs, rank_counts
from tests.reference.plays import ACE, TWO
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.odds.ask import odds
from tienlen_sim.experiments.odds.counting import Hands
from tienlen_sim.experiments.odds.patterns import DRAGON
from tienlen_sim.experiments.odds.table import AtLeast, DragonBeaten, sample
from tienlen_sim.rules import load_rules

HANDS = 635_013_559_600


def chances(rules="playpendium", players=4, **overrides):
    summary = odds(load_rules(rules, **overrides), players=players).summary()
    return {event: each["probability"] for event, each in summary.items()}


def is_near(hits, trials, chance):
    return abs(hits - trials * chance) <= 4 * sqrt(trials * chance * (1 - chance)) + 1e-9


def test_there_are_369_098_752_dragons_among_the_hands():
    assert Hands(DRAGON, load_rules().for_table(4)).count() == 369_098_752
    assert chances()["dragon"] == 369_098_752 / HANDS


@pytest.mark.parametrize(
    ("event", "hands"),
    [
        ("all_ranks", 4**13),
        ("four_twos", comb(48, 9)),
        ("four_threes", comb(48, 9)),
        ("one_colour", 2 * comb(26, 13)),
        ("quad", 13 * comb(48, 9) - comb(13, 2) * comb(44, 5) + comb(13, 3) * comb(40, 1)),
        # Eight places for the run; the last card is of another rank, or a third of one in it.
        ("run_of_6_pairs", 8 * (6**6 * 28 + 6 * 4 * 6**5)),
        ("five_of_a_kind", 0),
        ("instant_win", 0),
    ],
)
def test_counts_equal_arithmetic(event, hands):
    assert chances()[event] == hands / HANDS


def test_the_known_odds():
    known = {"dragon": 1720.4, "all_ranks": 9462.4, "four_twos": 378.6}
    assert {event: round(1 / chances()[event], 1) for event in known} == known


def test_two_decks_have_seven_threes():
    assert chances(players=8)["dragon"] == 7 * 8**11 / comb(103, 12)
    assert chances(players=8)["one_colour"] == (comb(51, 12) + comb(52, 12)) / comb(103, 12)


def test_a_bomb_is_whatever_the_chop_table_lists():
    assert chances("northern")["bomb"] == chances()["quad"]
    assert chances(pair_runs=False)["bomb"] == chances()["quad"]
    assert chances(chops={"22": ["4 pairs", "5 pairs"]})["bomb"] == chances()["run_of_4_pairs"]
    assert chances(chops="none")["bomb"] == 0


def test_runs_of_triples_and_quads_are_counted_where_they_are_played():
    assert "run_of_2_quads" not in chances()
    assert chances("viet-cong")["run_of_3_quads"] == 10 * 40 / HANDS  # 3-4-5 to Q-K-A, and any card
    rules = {"chops": {"2": ["3 triples"]}, "hand_size": 9}
    assert chances(triple_runs=True, **rules)["bomb"] == 10 * 4**3 / comb(52, 9)
    assert chances(**rules)["bomb"] == 0


def test_overlapping_instant_wins_are_counted_once():
    dragons_of_one_colour = 2 * (2**13 + 12 * 2**11)
    either = 369_098_752 + 2 * comb(26, 13) - dragons_of_one_colour
    assert chances(instant_wins=["dragon", "one_colour"])["instant_win"] == either / HANDS


def test_three_card_hands_counted_one_by_one():
    rules = load_rules(hand_size=3, chops={"2": ["triple"]}, instant_wins=["one_colour"])
    hands = list(combinations(range(52), 3))
    expected = {
        "bomb": Fraction(sum(len(rank_counts(hand)) == 1 for hand in hands), len(hands)),
        "instant_win": Fraction(sum(map(INSTANT_WINS["one_colour"], hands)), len(hands)),
    }
    assert {event: chances(rules)[event] for event in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("preset", "decks"), [("playpendium", 1), ("southern", 3)])
def test_counting_agrees_with_the_reference_on_shuffled_hands(preset, decks):
    rules = load_rules(preset, decks=decks, hand_size=17, instant_wins=list(INSTANT_WINS))
    plain = SimpleNamespace(**rules.settings())
    top = TWO if rules.twos_in_pair_runs else ACE
    tests = INSTANT_WINS | {
        "bomb": lambda hand: bool(bombs_in(hand, plain)),
        "five_of_a_kind": lambda hand: max(rank_counts(hand).values()) >= 5,
        "run_of_4_pairs": lambda hand: any(len(run) >= 4 for run in pair_runs(hand, top)),
        "instant_win": lambda hand: any(wins(hand) for wins in INSTANT_WINS.values()),
    }
    cards, random = list(pack(plain, 2).elements()), Random(1)
    hands = [random.sample(cards, 17) for _ in range(6_000)]
    counted = chances(rules, players=2)
    tests["all_ranks"] = tests.pop("every_rank")
    for event, holds in tests.items():
        assert is_near(sum(map(holds, hands)), len(hands), counted[event]), event


@pytest.fixture(scope="module")
def at_table():
    return odds("fayetteville", table=True, deals=2_000, seed=1).summary()


def test_only_one_seat_can_hold_the_four_twos(at_table):
    assert at_table["somebody_four_twos"] == {
        "probability": pytest.approx(4 * comb(48, 9) / HANDS),
        "exact": True,
    }


def test_a_dragon_leaves_the_next_seat_a_better_chance_of_one(at_table):
    # The first dragon's thirteenth card is a 2, or doubles one of its ranks.
    with_a_two, with_a_pair = 4**13, 12 * 6 * 4**11
    second_after_a_two = 3**13 + 12 * 3 * 3**11
    second_after_a_pair = 2 * 3**11 * 4 + 3**11 + 11 * 3 * 2 * 3**10
    both = with_a_two * second_after_a_two + with_a_pair * second_after_a_pair
    expected = both / (with_a_two + with_a_pair) / comb(39, 13)
    assert at_table["second_sequence_of_12"]["probability"] == pytest.approx(expected)
    assert expected > at_table["dragon"]["probability"]


def test_with_one_deck_every_dragon_but_the_best_is_beaten(at_table):
    dragons = 4 * at_table["dragon"]["probability"]
    beaten = dragons - at_table["somebody_dragon"]["probability"]
    assert at_table["dragon_beaten"]["probability"] == pytest.approx(beaten / dragons)


def test_a_simulated_chance_is_labelled_and_has_width_even_if_never_seen(at_table):
    rare = at_table["somebody_run_of_6_pairs"]
    assert (rare["exact"], rare["probability"], rare["low"]) == (False, 0, 0)
    assert rare["high"] == pytest.approx(1 - 0.025 ** (1 / 2_000))


@pytest.mark.parametrize("decks", [1, 2])
def test_counting_a_table_agrees_with_dealing_it(decks):
    table = load_rules(hand_size=17, decks=decks).for_table(3)
    dragons = Hands(DRAGON, table)
    questions = {
        "one": AtLeast(1, "", dragons, 3),
        "two": AtLeast(2, "", dragons, 3),
        "beaten": DragonBeaten(table),
    }
    for name, (hits, trials) in sample(questions, table, 150_000, seed=1).items():
        assert hits > 5
        assert is_near(hits, trials, questions[name].count()), name


def test_a_hand_too_small_for_anything_has_odds_all_the_same():
    result = odds(load_rules(hand_size=1), players=2, table=True)
    assert result.findings() == ["A hand this small cannot hold a dragon."]
    assert result.tables()["table"].filter(mean=1)["event"].to_list() == ["somebody_one_colour"]


@pytest.mark.parametrize("bad", [{"deals": 0}, {"deals": 10**9}, {"seed": -1}, {"players": 1}])
def test_bad_input_is_refused(bad):
    with pytest.raises(BadInput):
        odds(**bad)

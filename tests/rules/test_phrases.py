from itertools import permutations

import pytest

from tienlen_sim.engine.codes import PAYMENT_REASONS
from tienlen_sim.rules import INSTANT_WINS, SETTINGS
from tienlen_sim.rules.kinds import Several
from tienlen_sim.rules.phrases import PAID_FOR, WINNING_HANDS, bill_in_words, change_in_words

THREE_WINS = ["dragon", "four_twos", "six_pairs"]


@pytest.mark.parametrize(
    ("key", "before", "after", "words"),
    [
        ("deal_ends", "last_player", "first_out", "ending at the first player out"),
        ("must_block", True, False, "not having to block the winner"),
        ("bill_cap", 0.0, 50.0, "setting the cap on bills at 50"),
        ("price_quad", 4.0, 2.5, "lowering the price of a quad from 4 to 2.5"),
        ("decks", "auto", 2, "changing the number of decks from auto to 2"),
        ("catch_chance", 0.07, 1.0, "raising the chance of catching a cheat from 7% to 100%"),
        ("scoring", "places", [3.0, 0.0, -3.0], "scoring the places 3, 0, -3"),
        ("scoring", [1.0, 0.0], "pot", "letting the winner take the pot"),
        ("chops", "classic", "none", "playing without chops"),
        ("chops", "none", {"22": ["2 quads"]}, "using the chop table (22 by 2 quads)"),
        ("instant_wins", [], THREE_WINS, "letting a dragon, four 2s or six pairs win at once"),
        ("instant_wins", THREE_WINS, [], "playing without instant wins"),
        ("instant_wins", THREE_WINS, ["dragon"], "letting only a dragon win at once"),
        ("instant_wins", THREE_WINS, THREE_WINS[1:], "no longer letting a dragon win at once"),
    ],
)
def test_a_change_reads_as_the_subject_of_a_sentence(key, before, after, words):
    assert change_in_words(key, before, after) == words


def test_every_change_of_every_setting_has_words_of_its_own():
    meanings = {}
    for key, setting in SETTINGS.items():
        values = setting.choices or (3, 4)
        if isinstance(setting.kind, Several):
            values = [[], *([name] for name in values)]
        for before, after in permutations(values, 2):
            words = change_in_words(key, before, after)
            assert words[0].islower()
            assert "_" not in words
            assert meanings.setdefault(words, (key, after)) == (key, after)


def test_every_instant_win_and_payment_has_words():
    assert tuple(WINNING_HANDS) == INSTANT_WINS
    assert PAID_FOR.keys() >= {*PAYMENT_REASONS, "stake"}


def test_a_bill_reads_as_its_arithmetic():
    bill = {"parts": {"stake": 13, "rotten": 20}, "factors": {"frozen_factor": 2}}
    assert bill_in_words(bill) == "(13 for the stake + 20 for rotten cards) × 2 for being frozen"
    assert bill_in_words(bill | {"factors": {}}) == "13 for the stake + 20 for rotten cards"

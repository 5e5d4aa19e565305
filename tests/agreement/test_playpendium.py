"""Each rule that PlayPendium publishes for its game."""

from itertools import pairwise

import pytest

from tests.agreement.script import Script
from tienlen_sim import judge, load_rules
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant

HANDS = "3S 3C 9S KS | 4S 8C 2H 10S | 5S 5C 5D 5H 6D | 7S JS QH"
THREE_PAIRS = "3S 3C 4S 4C 5S 5C"
FOUR_PAIRS = f"{THREE_PAIRS} 6S 6C"
FIVE_PAIRS = f"{FOUR_PAIRS} 7S 7C"


def table(hands=HANDS):
    return Script("playpendium", hands)


def test_four_players_share_one_deck_thirteen_cards_each():
    game = Game(load_rules(), [None] * 4, seed=1)
    game.start_deal()
    hands = [list(game.hand(seat)) for seat in range(4)]
    assert [len(hand) for hand in hands] == [13] * 4
    assert sorted(card for hand in hands for card in hand) == list(range(52))


def test_the_turn_goes_clockwise():
    piles = table("6S 9S | 7S 9C | 3S 9D | 4S 9H").play("3S, 4S, 6S, 7S")["piles"]
    assert [turn["seat"] for turn in piles[0]] == [2, 3, 0, 1]


def test_ranks_climb_from_three_through_ace_to_two():
    for low, high in pairwise(["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"]):
        assert judge(f"{high}S", f"{low}H")
        assert not judge(f"{low}H", f"{high}S")


def test_suits_climb_from_spades_through_clubs_and_diamonds_to_hearts():
    for low, high in pairwise("SCDH"):
        assert judge(f"9{high}", f"9{low}")
        assert not judge(f"9{low}", f"9{high}")


def test_the_three_of_spades_opens_the_first_deal_and_must_be_in_the_play():
    script = table("4S 9S | 3S 3C 9C | 5S | 6S")
    assert script.turn == 1
    assert [script.allows(move) for move in ("3S", "3S 3C")] == [True, True]
    assert [script.allows(move) for move in ("3C", "9C", "pass")] == [False, False, False]


def test_the_winner_opens_the_next_deal_with_anything():
    script = table("3S 9S | 4S | 5S | 6S").play("3S, 4S, 5S, 6S").deal(HANDS)
    assert script.turn == 1
    assert script.allows("10S")


def test_a_play_must_match_the_kind_and_size_of_the_pile():
    assert not judge("KS KH", "4S")
    assert not judge("KS", "4S 4H")
    assert not judge("9S 10S JS", "4S 4C 4H")
    assert not judge("9S 10S JS QS", "4S 5S 6S")


def test_a_seat_that_passes_sits_out_until_the_pile_clears():
    script = table().play("3S, pass, 6D, 7S, 9S")
    assert script.turn == 2
    script.play("pass, pass, KS")
    assert (script.turn, script.allows("2H")) == (1, True)


def test_an_unbeaten_play_clears_the_pile_and_its_player_leads():
    script = table().play("3S, 4S, pass, pass, pass")
    assert (script.turn, script.view.leading) == (1, True)


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("8D", "single"),
        ("8S 8D", "pair"),
        ("8S 8C 8D", "triple"),
        ("8S 8C 8D 8H", "4 of a kind"),
        ("8S 9H 10C", "sequence of 3"),
        (THREE_PAIRS, "3 pairs"),
    ],
)
def test_the_six_kinds_of_combination_can_be_led(cards, name):
    assert (judge(cards).legal, judge(cards).combination) == (True, name)


@pytest.mark.parametrize("cards", ["8S 9S", "8S 9S JS", "8S 8C 9S 9C", "3S 3C 4S 4C 6S 6C"])
def test_a_sequence_single_or_double_needs_three_ranks_in_a_row(cards):
    assert not judge(cards)


def test_a_sequence_may_reach_the_two_but_not_wrap_past_it():
    assert judge("KS AS 2S", "QH KH AH")
    assert not judge("AS 2S 3S")
    assert not judge("2S 3S 4S")


def test_the_highest_card_decides_between_two_plays():
    assert judge("7H 7C", "7D 7S")
    assert judge("7H 7S", "7D 7C")
    assert not judge("7D 7C", "7H 7S")


@pytest.mark.parametrize(
    ("bomb", "twos"),
    [
        ("9S 9C 9D 9H", "2H"),
        (THREE_PAIRS, "2H"),
        (FOUR_PAIRS, "2D 2H"),
        (FIVE_PAIRS, "2C 2D 2H"),
    ],
)
def test_each_bomb_chops_its_number_of_twos(bomb, twos):
    assert (judge(bomb, twos).legal, judge(bomb, twos).chop) == (True, True)


@pytest.mark.parametrize(
    ("bomb", "pile"),
    [("9S 9C 9D 9H", "AH"), ("9S 9C 9D 9H", "2D 2H"), (THREE_PAIRS, "2D 2H"), (FOUR_PAIRS, "2H")],
)
def test_a_bomb_chops_nothing_else(bomb, pile):
    assert not judge(bomb, pile)


def test_a_seat_that_has_passed_may_still_bomb():
    script = table().play("3S, 4S, pass, 7S, 9S, 2H")
    assert script.turn == 2
    assert script.play("5S 5C 5D 5H")["piles"][0][-1]["chop"]


def test_seats_drop_out_as_they_finish_until_one_holds_cards():
    script = table("3S 4C | 5S | 6S 7C | 8S").play("3S, 5S, 6S, 8S, pass, pass")
    assert script.turn == 0
    script.play("4C")
    assert script.game.deal_over
    assert script["places"] == [3, 1, 4, 2]


def test_places_score_three_two_one_and_nothing_over_five_deals():
    game, deals = Game(load_rules(), [load_entrant("greedy")] * 4, seed=1), 0
    while not game.over:
        game.play_deal()
        record, deals = game.record(), deals + 1
        scored = dict(zip(record["places"], record["points"], strict=True))
        assert scored == {1: 3, 2: 2, 3: 1, 4: 0}
    assert deals == 5

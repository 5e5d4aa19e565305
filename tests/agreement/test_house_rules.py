"""Worked examples of the rules that no published text pins down, with their arithmetic."""

from tests.agreement.script import Script
from tienlen_sim import judge


def southern(hands, **overrides):
    """No points for places, so that the points are the payments."""
    settings = {"scoring": [0] * len(hands.split("|")), "frozen": False, "rotten_payments": False}
    return Script("southern", hands, **settings | overrides)


def test_the_last_seat_chopped_pays_for_the_whole_pile():
    script = southern("3S 2H 4H | 5S 5C 6S 6C 7S 7C 4D | 9S 9C 9D 9H 4C")
    script.play("3S, pass, pass, 2H, 5S 5C 6S 6C 7S 7C, 9S 9C 9D 9H, pass, pass")
    assert script["points"] == [0, -(2 + 3), 2 + 3]


def test_rotten_cards_are_twos_then_quads_then_runs_of_what_is_left():
    rotten = "2S 2H 5S 5C 5D 5H 6S 6C 7S 7C 8S 8C"
    script = southern(f"3S | {rotten}", rotten_payments=True, instant_wins=[]).play("3S")
    assert script["points"] == [1 + 2 + 4 + 3, -(1 + 2 + 4 + 3)]


def test_frozen_seats_tie_for_last_and_pay_the_winner():
    script = Script("southern", "3S 9S | 4S 5S | 6S | 7S 8S")
    script.play("3S, 4S, pass, pass, 9S")
    assert script["places"] == [1, 2, 3, 3]
    assert script["points"] == [2 + 4 + 4, 1, -1.5 - 4, -1.5 - 4]


def test_of_two_instant_wins_the_first_from_the_opener_takes_the_deal():
    six_pairs = " ".join(f"{rank}C {rank}D" for rank in "3468JK")
    script = Script("southern", f"2S 2C 2D 2H | 3S | {six_pairs} | 5S")
    assert (script["places"], script["piles"]) == ([2, 2, 1, 2], [])
    assert script["points"][2] == 2 + 3 * 4


def test_a_seat_wins_with_cards_in_hand_when_the_other_goes_out_on_a_two():
    assert Script("northern", "3S 4S 9D | 2H").play("3S, 2H")["places"] == [1, 2]


def test_following_suit_binds_everything_but_twos_and_chops():
    allowed = [("9H", "5H"), ("2S", "5H"), ("9D 9H", "5D 5H"), ("2S 2H", "5D 5H")]
    refused = [("9S", "5H"), ("9S 9H", None), ("9S 9C", "5D 5H"), ("5S 6S 7H", None)]
    assert all(judge(play, pile, "northern") for play, pile in allowed)
    assert not any(judge(play, pile, "northern") for play, pile in refused)
    assert judge("9S 9C 9D 9H", "2H", "northern").chop


def test_a_declined_chop_leaves_no_trace():
    script = Script("playpendium", "3S 2H 4C | 9S 9C 9D 9H | 5S 6S").play("3S, pass, 5S, 2H")
    before = script["piles"]
    assert script.turn == 1
    assert (script.play("pass")["piles"], script["events"]) == (before, [])


def test_a_blunder_on_a_chop_offer_leaves_no_trace():
    drunken = {"cheating": True, "shots": True, "catch_chance": 1, "courtesy_chance": 0}
    script = Script("playpendium", "3S 2H 4C | 9S 9C 9D 9H | 5S 6S", blunder_chance=1, **drunken)
    script.play("3S").game.step(script.view.peek(0))
    assert script.play("pass, 5S, 2H").turn == 2
    assert script.events("blunder") == []

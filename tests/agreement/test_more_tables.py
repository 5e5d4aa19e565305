"""Worked examples of đếm lá, nhất ăn tất, Viet Cong and their settings, with their arithmetic."""

import pytest

from tests.agreement.script import Script
from tienlen_sim import judge, legal_plays, load_rules

THREE_PAIRS, QUAD = "5S 5C 6S 6C 7S 7C", "9S 9C 9D 9H"
TWO_QUADS = "8S 8C 8D 8H 9S 9C 9D 9H"
THREE_TRIPLES = "4S 4C 4D 5S 5C 5D 6S 6C 6D"


def late_in_a_game(preset, hands, **overrides):
    """A deal that seat 0 may open with anything, having won the one before."""
    others = [f"{rank}C {rank}D" for rank in "456"][: hands.count("|")]
    return Script(preset, "|".join(["3S", *others]), **overrides).play("3S").deal(hands)


def test_dem_la_bills_each_card_and_each_rotten_two_and_doubles_a_frozen_seat():
    script = Script("dem-la", "3C 9S 9H | 4S 5S 2H | 6S 7D 2S").play("3C, 4S, pass, 9S, pass, 9H")
    played, frozen = 2 + 20, (3 + 10) * 2
    assert script["points"] == [played + frozen, -played, -frozen]


def test_both_three_of_spades_factors_multiply_a_frozen_seats_bill():
    # Only one seat can have the 3♠, so each factor meets the frozen seat in a deal of its own.
    won = late_in_a_game("dem-la", "3S 9S | 4S 2H | 5S 6S")
    assert won.play("9S, pass, pass, 3S")["points"] == [132 + 12, -(2 + 20) * 2 * 3, -2 * 2 * 3]
    lost = late_in_a_game("dem-la", "8S 8H | 3S 2H | 5S 6S").play("8S 8H")
    assert lost["points"] == [132 + 4, -(2 + 20) * 2 * 3, -2 * 2]
    assert lost["bills"][0] == {
        "seat": 1,
        "paid_by": 1,
        "parts": {"stake": 2, "rotten": 20},
        "factors": {"frozen_factor": 2, "three_spades_loss_factor": 3},
        "total": 132,
    }


def test_the_three_of_spades_in_a_pair_multiplies_nothing():
    assert Script("dem-la", "3S 3C | 5S 6S", frozen=False).play("3S 3C")["points"] == [2, -2]


def test_a_seat_that_could_have_blocked_pays_every_bill():
    script = Script("dem-la", "3C 4S AS | 9S | 5S 2H | 6S 7S").play("3C, 9S")
    own, frozen = 2, (2 + 20) * 2 + 2 * 2
    assert script["points"] == [-(own + frozen), own + frozen, 0, 0]
    assert [event["seat"] for event in script.events("failed_to_block")] == [0]


@pytest.mark.parametrize(
    ("hands", "moves"),
    [
        ("3C 4S 8S | 9S | 5S 6S", "3C, 9S"),
        ("3C 4S AS | 5S 6S | 9S", "3C, pass, 9S"),
        ("3C 3D AS | 9S 9H | 5S 6S", "3C 3D, 9S 9H"),
    ],
    ids=["nothing higher", "not the seat just before", "a pair"],
)
def test_each_loser_pays_its_own_bill_unless_a_single_was_let_through(hands, moves):
    script = Script("dem-la", hands, frozen=False).play(moves)
    losers = [seat for seat in range(3) if script["places"][seat] > 1]
    assert all(script["points"][seat] == -len(script.game.hand(seat)) for seat in losers)


def test_a_chop_is_no_part_of_a_bill():
    script = Script("dem-la", f"3C 4S 2H | {QUAD} 6S 6H").play("3C, pass, 2H")
    script.play(f"{QUAD}, pass, 6S 6H")
    assert script["points"] == [-20 - 1, 20 + 1]
    assert [bill["total"] for bill in script["bills"]] == [1]


def test_nhat_an_tat_takes_one_stake_from_each_seat_however_many_cards_it_holds():
    script = Script("nhat-an-tat", "3C 9S | 4S 5S 6D 2H | 6S | 7S | 8S 8H")
    script.play("3C, 4S, pass, pass, pass, 9S")
    assert script["points"] == [3 + 3 * 2, -(1 + 2), -1 * 2, -1 * 2, -1 * 2]


@pytest.mark.parametrize(("preset", "price"), [("dem-la", 50), ("nhat-an-tat", 5)])
def test_an_instant_win_brings_its_price_and_no_bill(preset, price):
    script = Script(preset, "3S 5S | 2S 2C 2D 2H | 4S")
    assert (script["points"], script["bills"]) == ([-price, 2 * price, -price], [])


def test_four_threes_win_only_a_deal_that_the_lowest_card_opens():
    hands = "9S 9H | 3S 3C 3D 3H"
    assert Script("dem-la", hands)["points"] == [-50, 50]
    assert late_in_a_game("dem-la", hands).turn == 0
    assert late_in_a_game("dem-la", hands, later_leader="lowest_card")["points"] == [-50, 50]


def test_three_triples_in_a_row_win_at_once_but_not_with_twos():
    rules = {"instant_wins": ["three_triple_run"]}
    assert Script("playpendium", f"3S | {THREE_TRIPLES}", **rules)["places"] == [2, 1]
    assert Script("playpendium", "3S | KS KC KD AS AC AD 2S 2C 2D", **rules).turn == 0


def test_without_rotten_bombs_only_twos_rot():
    script = Script("dem-la", f"3C | {QUAD} 2S", rotten_bombs=False, frozen=False).play("3C")
    assert script["points"] == [5 + 10, -(5 + 10)]


def test_a_capped_bill_costs_the_cap_and_the_winner_gets_that_much():
    script = Script("dem-la", "3S 4S 5S | 2H 9S 9C | 6S 7D JC", frozen=False, bill_cap=10)
    script.play("3S 4S 5S")
    assert script["points"] == [10 + 3, -10, -3]
    assert [bill.get("over_cap") for bill in script["bills"]] == [3 + 20 - 10, None]


def test_a_seat_that_fails_to_block_pays_the_cap_once_for_all_the_bills():
    script = Script("dem-la", "3C 4S AS | 9S | 5S 2H | 6S 7S", bill_cap=30).play("3C, 9S")
    assert script["points"] == [-30, 30, 0, 0]
    assert [bill["total"] for bill in script["bills"]] == [2, 30 - 2, 0]


def test_a_stuck_seat_is_last_and_pays_the_winner_for_its_two():
    script = Script("southern", "3S 2H | 4S 9S | 5S 6S | 7S 8S", finish_on_twos="forbidden")
    script.play("3S, pass, pass, pass")
    assert (script.turn, script.view.leading) == (1, True)
    script.play("4S, 5S, 7S, 9S, pass, pass, 6S")
    assert script["places"] == [4, 1, 2, 3]
    assert script["points"] == [-2 - 2, 2 + 2, 1, -1]


def test_the_last_seat_that_is_not_stuck_wins_with_its_cards_in_hand():
    script = Script("dem-la", "3C 2S | 4S 9S", finish_on_twos="forbidden").play("3C, pass")
    assert script["points"] == [-(1 + 10), 1 + 10]


def test_a_leader_who_pockets_down_to_one_two_is_stuck_at_once():
    cheating = {"finish_on_twos": "forbidden", "cheating": True, "catch_chance": 0}
    script = late_in_a_game("dem-la", "3S 2S | 4S 9S", **cheating)
    assert not script.view.is_legal(script.view.sneak(script.view.move("2S"), 0))
    script.game.step(script.view.pocket(0))
    assert script["points"] == [-(1 + 10), 1 + 10]
    assert [bill["total"] for bill in script["bills"]] == [1 + 10]


def test_twos_may_not_go_last_where_that_is_forbidden():
    rules = load_rules(finish_on_twos="forbidden")
    assert list(map(str, legal_plays("2S 2H", rules=rules))) == ["2♠", "2♥"]
    assert legal_plays("2S", "5S", rules) == []
    verdict = judge("2S 2H", rules=rules)
    assert verdict.legal
    assert "last cards" in verdict.reason


def test_two_quads_chop_a_pair_of_twos_and_cost_a_quad_when_chopped_in_turn():
    higher = "JS JC JD JH QS QC QD QH"
    hands = f"3S 2S 2H 4S | {TWO_QUADS} 4C | {higher} 4D"
    script = Script("viet-cong", hands, chop_payments=True, scoring=[0, 0, 0])
    script.play(f"3S, pass, pass, 2S 2H, {TWO_QUADS}, {higher}, pass, pass")
    assert script["points"] == [0, -(1 + 2 + 4), 1 + 2 + 4]


def test_viet_cong_chops_take_exact_sizes_and_nothing_after_a_pass():
    assert judge(TWO_QUADS, "2S 2H", "viet-cong").chop
    assert not judge(TWO_QUADS, "2S", "viet-cong")
    assert not judge(f"{THREE_PAIRS} 8S 8C", "2S 2H", "viet-cong")
    assert not judge(QUAD, "2S", "viet-cong", passed=True)


def test_a_run_of_triples_chops_where_a_table_says_so_and_has_no_price():
    rules = {"triple_runs": True, "chops": {"3 triples": ["2 quads"], "2": ["3 triples"]}}
    rules |= {"quad_runs": True, "chop_payments": True, "scoring": [0, 0, 0]}
    script = Script("playpendium", f"3S 2H 3C | {THREE_TRIPLES} 3D | {TWO_QUADS} 3H", **rules)
    script.play(f"3S, pass, pass, 2H, {THREE_TRIPLES}, {TWO_QUADS}, pass, pass")
    assert script["points"] == [0, -2, 2]


def test_a_led_bomb_is_safe_where_only_chops_can_be_chopped():
    rules = load_rules("southern", chop_led_bombs=False)
    assert judge(QUAD, THREE_PAIRS, "southern").chop
    assert not judge(QUAD, THREE_PAIRS, rules)
    assert judge(QUAD, THREE_PAIRS, rules, chopped=True).chop


@pytest.mark.parametrize(
    ("settings", "play", "pile", "reason"),
    [
        ({"suited_lock": True}, "6H 7H 8S", "3C 4C 5C", "only by another of one suit"),
        ({"shortest_sequence": 5}, "3S 4S 5S 6S", None, "at least 5 cards"),
        ({}, THREE_TRIPLES, None, "no runs of triples"),
        ({}, TWO_QUADS, None, "no runs of quads"),
        ({"quad_runs": True}, "AS AC AD AH 2S 2C 2D 2H", None, "no 2 in a run of quads"),
    ],
)
def test_a_refusal_names_the_rule(settings, play, pile, reason):
    verdict = judge(play, pile, load_rules(**settings))
    assert not verdict
    assert reason in verdict.reason


def test_a_locked_sequence_falls_to_a_higher_one_of_any_one_suit():
    assert judge("6H 7H 8H", "3C 4C 5C", load_rules(suited_lock=True))

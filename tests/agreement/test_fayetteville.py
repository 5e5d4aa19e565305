"""Each of the Fayetteville house rules, with their New Orleans adaptation."""

from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

import tienlen_sim as tl
from tests.agreement.script import Script
from tienlen_sim.drivers.games.game import Game

judge = partial(tl.judge, rules="fayetteville")
HANDS = "3S 3C 9S KS | 4S 8C 2H | 5S 6D 10D | 7S JS QH"
DRAGON_OF_2020 = "3S 4H 5C 6C 7C 8S 9S 10D JD QH KC AD 2D"


def fayetteville(hands=HANDS, **overrides):
    return Script("fayetteville", hands, **overrides)


def pairs(ranks):
    return " ".join(f"{rank}S {rank}C" for rank in ranks)


def shuffled_hands(players):
    game = Game(tl.load_rules("fayetteville"), [None] * players, seed=1)
    game.start_deal()
    return game.record()["hands"]


@pytest.mark.parametrize(("players", "decks"), [(2, 1), (4, 1), (5, 2), (8, 2), (9, 3), (12, 3)])
def test_there_is_one_deck_for_every_four_players(players, decks):
    copies = Counter(card for hand in shuffled_hands(players) for card in hand)
    assert max(copies.values()) == decks


@pytest.mark.parametrize(("players", "cards"), [(3, 13), (8, 12), (50, 13)])
def test_hands_are_equal_and_the_rest_is_set_aside(players, cards):
    assert {len(hand) for hand in shuffled_hands(players)} == {cards}


def test_only_one_three_of_spades_stays_in_many_decks():
    assert sum(hand.count("3S") for hand in shuffled_hands(51)) == 1


def test_the_two_is_above_the_ace_and_suits_break_ties():
    for low, high in pairwise(["3S", "3C", "3D", "3H", "4S", "KH", "AS", "2S", "2H"]):
        assert judge(high, low)
        assert not judge(low, high)


def test_the_lowest_card_dealt_opens_and_must_be_in_the_play():
    script = fayetteville("5H 9S | 4D 4H 5S 6S | 7S 8S")
    assert script.turn == 1
    assert all(map(script.allows, ["4D", "4D 4H", "4D 5S 6S"]))
    assert not script.allows("4H 5S 6S")


def test_the_lowest_card_opens_later_deals_too():
    script = fayetteville("3S 9S | 4S").play("3S, 4S").deal("3D 9S | 4S 5S")
    assert (script.turn, script.allows("9S")) == (0, False)


def test_several_decks_make_five_and_six_of_a_kind():
    assert judge("9S 9S 9C 9D 9H", players=8).combination == "5 of a kind"
    assert judge("9S 9S 9C 9C 9D 9H", "8S 8S 8C 8C 8D 8H", players=8)


def test_a_straight_is_at_least_three_cards():
    assert judge("4S 5D 6H")
    assert not judge("4S 5D")


@pytest.mark.parametrize("cards", ["KS AS 2S", pairs("KA2")])
def test_a_two_is_never_part_of_a_straight(cards):
    assert not judge(cards)


@pytest.mark.parametrize("cards", ["KS AS 2S 3S", "KS AS 3S", "KS AS 3S 4S"])
def test_a_straight_does_not_wrap_round(cards):
    assert not judge(cards)


def test_nothing_beats_a_straight_to_the_ace_of_hearts():
    hand = "QS KS AS AC AD 2S 2C 2D 2H " + pairs("345")
    assert tl.legal_plays(hand, "QH KH AH", "fayetteville") == []


def test_the_lead_sets_the_shape_for_the_round():
    assert judge("9S 9C", "8S 8C")
    assert not judge("9S 9C 9D", "8S 8C")
    assert not judge("9S 10S JS QS", "3S 4S 5S 6S 7S")


def test_straights_that_end_in_one_rank_go_by_its_suit():
    assert judge("4S 5S 6D", "4H 5H 6S")
    assert not judge("4H 5H 6S", "4S 5S 6D")


def test_a_seat_may_knock_though_it_could_play_and_come_back_in():
    script = fayetteville().play("3S, pass, 5S, 7S, 9S")
    assert (script.turn, script.allows("2H")) == (1, True)


def test_when_all_others_knock_the_last_player_leads_anything():
    script = fayetteville("3S 9S | KS 4S 4C 8D | 5S 6S").play("3S, KS, pass, pass")
    assert (script.turn, script.allows("4S 4C")) == (1, True)


def test_the_first_seat_out_wins_and_the_deal_stops():
    script = fayetteville("3S 9S | 4S | 5S 6S").play("3S, 4S")
    assert script.game.deal_over
    assert script["points"] == [0, 1, 0]


@pytest.mark.parametrize("twos", [1, 2, 3, 4])
def test_each_further_two_takes_one_more_of_a_kind_or_one_more_pair(twos):
    pile = ["2S", "2C", "2D", "2H"][:twos]
    nines = ["9S", "9C", "9D", "9H"] * 2
    for extra in (-1, 0, 1):
        assert judge(nines[: twos + 3 + extra], pile, players=8).legal == (extra == 0)
        assert judge(pairs("3456789"[: twos + 2 + extra]), pile, players=8).legal == (extra == 0)


@pytest.mark.parametrize("bomb", ["9S 9C 9D 9H", pairs("JQK")])
def test_a_bomb_may_be_led(bomb):
    assert (judge(bomb).legal, judge(bomb).chop) == (True, False)


@pytest.mark.parametrize("chopped", [False, True])
def test_only_a_higher_bomb_of_the_same_type_beats_a_bomb(chopped):
    assert judge(pairs("JQK"), pairs("567"), chopped=chopped)
    assert not judge(pairs("345"), pairs("678"), chopped=chopped)
    assert not judge("9S 9C 9D 9H", pairs("567"), chopped=chopped)


def test_the_dragon_of_2020_opens_with_twelve_cards_but_has_not_yet_won():
    script = fayetteville(f"{DRAGON_OF_2020} | 3H 4S")
    assert [event["seat"] for event in script.events("dragon")] == [0]
    assert not script.allows(DRAGON_OF_2020)
    assert script.allows(DRAGON_OF_2020.removesuffix("2D"))


def test_only_a_dragon_with_the_ace_of_hearts_beats_the_dragon_of_2020():
    rival = "3C 4C 5D 6D 7D 8D 9D 10H JH QS KS"
    assert judge(f"{rival} AH", DRAGON_OF_2020.removesuffix("2D"))
    assert not judge(f"{rival} AC", DRAGON_OF_2020.removesuffix("2D"))


def test_a_person_has_42_seconds_before_the_automatic_knock():
    assert tl.load_rules("fayetteville").auto_knock_seconds == 42


def test_a_cheat_may_peek_at_a_hand():
    script = fayetteville(catch_chance=0)
    script.game.step(script.view.peek(1))
    assert list(script.view.peeked(1)) == list(script.game.hand(1))


def test_a_cheat_may_sneak_a_card_under_a_play():
    script = fayetteville(catch_chance=0)
    script.game.step(script.view.sneak(script.view.move("3S"), "9S"))
    assert script.view.cards_left(0) == 2
    assert script["piles"] == [[{"seat": 0, "play": ["3S"]}]]


def test_a_cheat_may_pocket_a_card_for_the_next_deal():
    script = fayetteville("3S 2H | 4S 5S", catch_chance=0)
    script.game.step(script.view.pocket("2H"))
    script.play("3S").deal("6S 9S | 7S 2H")
    assert script["hands"] == [["9S", "2H"], ["6S", "7S"]]


def shots_after(losers, players, **overrides):
    """The shots of each deal in New Orleans, when these seats lose in turn."""

    def hands(loser):
        cards = [f"{rank}S" for rank in range(3, 3 + players)]
        return "|".join(cards[(seat - loser - 1) % players] for seat in range(players))

    script, shots = Script("new-orleans", hands(losers[0]), deals_per_game=9, **overrides), []
    for number, loser in enumerate(losers):
        if number:
            script.deal(hands(loser))
        script.play(",".join(f"{rank}S" for rank in range(3, 2 + players)))
        shots.append(script["shots"])
    return shots, script


def test_the_glass_reaches_a_player_two_steps_from_the_middle():
    shots, _ = shots_after([1, 1, 1, 0, 0, 0], players=2)
    assert shots == [[0, 0], [0, 1], [0, 0], [0, 0], [0, 0], [1, 0]]


def test_when_a_seat_goes_out_the_next_starts_a_new_round_until_one_loser_is_left():
    script = Script("new-orleans", "3S 4C | 2H | 5S 5C | 6S 9S").play("3S, 2H")
    assert (script.turn, script.view.leading) == (2, True)
    assert script.play("5S 5C, 6S, pass, 9S")["places"] == [4, 1, 2, 3]


def test_losing_twice_in_a_row_is_a_shot():
    shots, _ = shots_after([2, 0, 2, 2, 2], players=3)
    assert shots == [[0, 0, 0]] * 3 + [[0, 0, 1]] * 2


def test_a_caught_cheat_drinks():
    script = Script("new-orleans", HANDS, catch_chance=1)
    script.game.step(script.view.peek(1))
    assert script["shots"] == [1, 0, 0, 0]
    assert not script.view.peeked(1)


def test_the_others_take_a_courtesy_shot():
    _, script = shots_after([2, 2], players=3, courtesy_chance=1)
    assert sorted(event["seat"] for event in script.events("courtesy_shot")) == [0, 1]

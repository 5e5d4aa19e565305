from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tienlen_sim as tl
from tests.positions import rows_of, view_of
from tienlen_sim.drivers.positions.position import lone_view
from tienlen_sim.engine.cardset import as_cards
from tienlen_sim.kit.split import _cost
from tienlen_sim.rules.shapes import Shape


def test_the_cheapest_answer_has_the_lowest_top_card_that_wins():
    assert str(view_of("7S 7C 7H 9S 9C", pile="6S 6C").cheapest()) == "7♠ 7♣"
    assert str(view_of("5S 5H 6C 7S 7H", pile="5C 6S 7D").cheapest()) == "5♠ 6♣ 7♥"
    assert view_of("7S 8C", pile="9S").cheapest() is tl.PASS


def test_answers_rise_by_rank_and_end_with_a_chop():
    view = view_of("5S 5C 5D 5H 2D 2H", pile="2S")
    assert str(view.cheapest()) == "2♦"
    chop = view.next_answer(view.cheapest())
    assert str(chop) == "5♠ 5♣ 5♦ 5♥"
    assert view.is_chop(chop)
    assert view.next_answer(chop) is tl.PASS


def test_a_play_breaks_a_bomb_only_if_it_costs_one():
    view = view_of("4S 4C 5S 5C 5H 6S 6C 9S")
    assert view.breaks_bomb(view.move("4S"))
    assert not view.breaks_bomb(view.move("5H"))
    assert not view.breaks_bomb(view.move("4S 4C 5S 5C 6S 6C"))
    northern = view_of("4S 4C 5S 5C 6S 6C", rules="northern")
    assert not northern.breaks_bomb(northern.move("4S"))


def test_a_play_can_be_beaten_only_by_unseen_cards_that_someone_has_room_for():
    view = view_of("AH 2H 3S 3C", seen="2S 2C 2D")
    assert not view.can_be_beaten(view.move("AH"))
    assert view.can_be_beaten(view.move("2H"))
    assert not view.can_be_beaten(view.move("2H"), chops=False)
    assert view.can_be_beaten(view.move("3S 3C"))
    short = view_of("2H 3S 3C", left=(1, 1, 1))
    assert not short.can_be_beaten(short.move("3S 3C"))
    assert not short.can_be_beaten(short.move("2H"))


def test_a_move_answers_questions_about_itself():
    move = view_of("3S").move("10S 10H JS JC QS QD")
    assert (move.size, move.width, move.length, move.rank, str(move.top)) == (6, 2, 3, 9, "Q♦")
    assert (tl.PASS.size, tl.PASS.length, tl.PASS.rank, bool(tl.PASS)) == (0, 0, -1, False)


@pytest.mark.parametrize("seat", [-1, 4])
def test_a_seat_that_is_not_at_the_table_is_an_error(seat):
    with pytest.raises(IndexError, match="no such seat"):
        view_of("3S").cards_left(seat)


def test_a_helper_given_text_for_a_move_says_so():
    with pytest.raises(TypeError, match="expected Move, not '3S'"):
        view_of("3S").is_legal("3S")


def test_the_real_table_cannot_be_played_on():
    view = view_of("3S 4S")
    with pytest.raises(ValueError, match="imagined"):
        view.after(view.cheapest())


def test_a_rollout_scores_by_the_rules():
    for rules, first in [("playpendium", 3), ("fayetteville", 1)]:
        view = view_of("3S", rules=rules)
        assert view.rollout(view.guess(), view.cheapest()) == first


def test_memory_and_notes_last_a_game_and_are_the_seats_own():
    starts = []

    def remembering(view):
        assert view.memory[0] == view.notes.get("turns", 0)
        if not view.memory[0]:
            starts.append((view.seat, view.deal))
        view.memory[0] = view.notes["turns"] = view.memory[0] + 1
        return view.cheapest()

    rows_of([remembering], games=3)
    assert Counter(starts) == {(seat, 0): 3 for seat in range(4)}


@cache
def table(preset, players):
    return lone_view(tl.load_rules(preset), players, ())


def cost_of(view, play):
    return _cost(Shape(play.width, play.length), play.rank, view.is_bomb(play))


@given(st.lists(st.integers(1, 30), max_size=17), st.sampled_from(["playpendium", "southern"]))
def test_a_split_of_cards_from_many_decks_uses_each_once_in_legal_plays(cards, preset):
    view = table(preset, 52)
    split = view.split(as_cards(cards))
    assert sorted(card for play in split for card in play.cards) == sorted(cards)
    assert len(split) == len(list(split))
    assert all(tl.judge(play, rules=preset, players=52) for play in split)


@given(
    st.sets(st.integers(20, 51), min_size=1, max_size=9),
    st.sampled_from(["playpendium", "southern", "northern"]),
)
def test_no_other_choice_of_runs_costs_less_than_the_best_split(cards, preset):
    view = table(preset, 4)
    plays = tl.legal_plays(view.move(cards), rules=preset)

    def least(left):
        fitting = [play for play in plays if left.holds(play.cards)]
        sets = [play for play in fitting if play.length == 1]
        whole = [p for p in sets if not any(q != p and q.cards.holds(p.cards) for q in sets)]
        runs = [play for play in fitting if play.length > 1]
        with_a_run = (cost_of(view, run) + least(left - run.cards) for run in runs)
        return min([sum(cost_of(view, play) for play in whole), *with_a_run])

    found = sum(cost_of(view, play) for play in view.split(as_cards(cards)))
    assert found == pytest.approx(least(as_cards(cards)), abs=0.01)


def test_one_card_stands_for_cards():
    view = view_of("3S 4H")
    assert str(view.move(view.hand.highest)) == str(view.hand - view.hand.lowest) == "4♥"
    assert tl.judge(view.hand.highest, pile=view.hand - view.hand.highest)


@pytest.mark.parametrize("card", [-1, 52, 64])
def test_a_number_that_is_no_card_is_an_error(card):
    with pytest.raises(ValueError, match="0 to 51"):
        view_of("3S").move([card])

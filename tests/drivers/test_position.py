import pytest

import tienlen_sim as tl
from tests.positions import view_of


def test_those_between_the_owner_and_the_seat_have_passed():
    view = view_of("9S 9C", pile="5S", owner=1)
    assert [view.has_passed(seat) for seat in range(4)] == [False, False, True, True]


def test_seats_without_cards_have_taken_the_first_places():
    view = view_of("9S", left=(0, 5, 0))
    assert [view.place(seat) for seat in range(4)] == [0, 1, 0, 2]
    assert view.rollout(view.guess(), view.cheapest()) == 1


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hand": "9S", "pile": "9S"}, "9♠"),
        ({"hand": "9S", "pile": "3S 5S"}, "no combination"),
        ({"hand": "9S", "left": (14, 1, 1)}, "Seat 1 cannot hold 14"),
        ({"hand": "9S", "left": (0, 0, 0)}, "already over"),
        ({"hand": "9S", "pile": "3S", "passed": [1, 2, 3]}, "cannot have passed"),
        ({"hand": "9S", "passed": [1]}, "Without a pile"),
        ({"hand": "9S", "pile": "3S", "left": (13, 13, 13)}, "owner must have played"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(tl.BadInput, match=message):
        view_of(**position)


def test_a_card_cannot_be_both_played_and_on_the_pile_unless_there_are_two_decks():
    with pytest.raises(tl.BadInput, match="5♠"):
        tl.judge("5S", pile="5S")
    assert not tl.judge("5S", pile="5S", players=8).legal

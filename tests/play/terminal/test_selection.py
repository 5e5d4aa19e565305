from tienlen_sim.cards import format_cards, parse_cards
from tienlen_sim.play.terminal.selection import Selection


def holding(cards):
    selection = Selection()
    selection.hold(parse_cards(cards))
    return selection


def test_a_ranks_key_picks_its_cards_one_by_one_and_then_drops_them():
    selection, seen = holding("3S 5C 5H 9D"), []
    for _ in range(3):
        selection.add_rank(2)
        seen.append(format_cards(selection.cards))
    assert seen == ["5♣", "5♣ 5♥", ""]


def test_identical_cards_of_two_decks_are_picked_apart():
    selection = holding("5C 5C 5C")
    selection.pick(parse_cards("5C 5C"))
    assert selection.picked == {0, 1}


def test_a_click_beside_the_hand_and_keys_on_an_empty_one_do_nothing():
    for selection in (holding("3S 4S"), holding("")):
        selection.toggle(-1)
        selection.toggle(2)
        selection.move_cursor(2)
        assert (selection.cards, selection.cursor) == ((), 0)

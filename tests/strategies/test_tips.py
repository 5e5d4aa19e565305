"""Each of planner's tips has a position in which it alone changes the move, the way it says."""

import pytest

from tests.positions import move_of, view_of
from tienlen_sim.kit.loader import load_entrant

ONE_CARD = {"left": (1, 5, 5)}

POSITIONS = {
    "low_first": ("3C 3H 8D AS", "", {}, "3♣ 3♥", "8♦"),
    "shed_singles": ("7D 8C 8H 2C 2H", "", {}, "7♦", "8♣ 8♥"),
    "keep_bombs": ("8S 8C 8D 8H QS 2H", "", {}, "Q♠", "8♠ 8♣ 8♦ 8♥"),
    "hold_twos": ("6D KS AS 2H", "JC", {}, "K♠", "2♥"),
    "pass_to_keep": ("6S 7C KD KH", "10S", {}, "pass", "K♦"),
    "block_short_hand": ("QD KC AH", "7S", ONE_CARD, "A♥", "Q♦"),
    "lead_combinations": ("5D JS JD", "", ONE_CARD, "J♠ J♦", "5♦"),
    "end_from_top": ("4S 9C QD", "", {"left": (1, 0, 0)}, "Q♦", "4♠"),
    "plan_finish": ("7D 2H", "", {}, "2♥", "7♦"),
    "count_cards": ("4C 5H QC 2H", "JH", {"seen": "AS AC AD AH 2S 2C 2D"}, "2♥", "Q♣"),
}


@pytest.mark.parametrize(
    "tip", [each.name for each in load_entrant("planner").parameters if each.kind is bool]
)
def test_a_tip_changes_the_move(tip):
    hand, pile, table, with_it, without_it = POSITIONS[tip]
    view = view_of(hand, pile, **table)
    assert str(move_of("planner", view)) == with_it
    assert str(move_of(f"planner:{tip}=false", view)) == without_it

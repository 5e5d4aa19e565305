"""What is listed here has been released. It may grow, and must never shrink."""

import pytest

import tienlen_sim as tl

NAMES = """ACE BadInput Card Cards Guess Move PASS Param Result Rules RunFailed Split TWO
Verdict View compare effects judge legal_plays load_rules load_strategy odds open_data open_run
simulate strategy tournament train tune write_report
action_move observe pettingzoo_env review
advise_deal design hand_worth rate rule_sheet write_game"""
MEMBERS = {
    "Card": "rank suit",
    "Cards": "above count highest holds lowest of_rank",
    "Move": "cards is_pass is_twos length rank size top width",
    "Split": "loose",
    "Guess": "hand",
    "View": """after breaks_bomb can_be_beaten cards_left cheapest cheapest_moves deal
    ends_at_first_out fewest_cards guess hand has_passed history imagine is_bomb
    is_chop is_legal is_settled leading legal_moves
    longest_sequence lowest_set may_finish_on_twos memory move next_answer notes over peek peeked
    pile pile_owner place played played_by players pocket points random random_below random_move
    rollout rules
    score seat shots sneak split unseen""",
}


def test_the_package_offers_exactly_the_released_names():
    assert sorted(tl.__all__) == sorted(NAMES.split())
    assert all(getattr(tl, name) is not None for name in tl.__all__)


@pytest.mark.parametrize("name", MEMBERS)
def test_a_strategys_classes_have_exactly_the_released_members(name):
    public = [member for member in vars(getattr(tl, name)) if not member.startswith("_")]
    assert sorted(public) == MEMBERS[name].split()

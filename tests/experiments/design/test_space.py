import pytest

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.design.space import Space, named_singles, usual_singles
from tienlen_sim.rules import PRESETS, SETTINGS, Role, load_rules
from tienlen_sim.rules.kinds import Flag

DEM_LA = load_rules("dem-la").for_table(4)


def values_of(key, singles):
    return [value for each, value in singles if each == key]


@pytest.mark.parametrize("preset", PRESETS)
def test_by_default_every_switch_factor_and_cap_may_change_and_no_stake(preset):
    base = load_rules(preset).for_table(4)
    tried = {key for key, _ in usual_singles(base, same_points=True)}
    for key, each in SETTINGS.items():
        if isinstance(each.kind, Flag) or each.role in (Role.FACTOR, Role.CAP):
            assert key in tried
        if each.role in (Role.STAKE, Role.ASSUMPTION):
            assert key not in tried
    assert "deals_per_game" not in tried  # a shorter night is no gentler game


def test_the_scoring_changes_only_where_no_figure_is_in_points():
    assert values_of("scoring", usual_singles(DEM_LA, same_points=True)) == []
    assert "places" in values_of("scoring", usual_singles(DEM_LA, same_points=False))


def test_playing_on_is_a_change_of_stakes_only_where_losers_pay_by_the_card():
    def endings(base, same_points):
        return values_of("deal_ends", usual_singles(base, same_points=same_points))

    assert endings(DEM_LA, True) == []
    assert endings(DEM_LA, False) == ["last_player"]
    assert endings(load_rules("southern").for_table(4), True) == ["first_out"]


def test_no_cap_is_lower_than_the_dearest_single_price():
    assert values_of("bill_cap", usual_singles(DEM_LA, same_points=True)) == [50, 100, 200]
    assert values_of("bill_cap", named_singles(DEM_LA, ["bill-cap"])) == [50, 100, 200]


def test_a_cap_leaves_a_whole_hand_of_cards_to_be_paid_for():
    base = load_rules(scoring="cards_left").for_table(4)
    assert values_of("bill_cap", usual_singles(base, same_points=True)) == [13, 26, 52]


def test_vary_may_name_a_stake_and_leaves_out_what_the_base_has():
    assert named_singles(DEM_LA, ["price_red_two=10,20"]) == [("price_red_two", 10)]


def test_the_number_of_players_is_no_part_of_a_rules_file():
    with pytest.raises(BadInput, match="--players"):
        named_singles(DEM_LA, ["players=3"])


def test_changes_combine_only_where_each_is_in_force_and_can_be_played():
    singles = [("rotten_payments", False), ("rotten_bombs", False), ("follow_suit", True)]
    space = Space(DEM_LA, [*singles, ("decks", 2), ("decks", 3)])
    assert space.allows((1, 2))
    assert space.reduced((0, 1)) == (0,)
    assert not space.allows((2, 3))
    assert not space.allows((3, 4))

"""What a setting's declaration says is true of the games, and a forgotten fact is refused."""

from dataclasses import replace

import pytest

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import INSTANT_WINS, PRESETS, SETTINGS, Affects, load_rules
from tienlen_sim.rules.setting import LANGUAGES, Part
from tienlen_sim.rules.telling import rules_told, sentence


def other_value(setting, rules):
    candidates = [["four_twos"]] if setting.key == "instant_wins" else setting.choices or (1, 3, 0)
    for value in candidates:
        try:
            if (changed := load_rules(rules, **{setting.key: value})) != rules:
                return changed
        except BadInput:
            continue
    return rules


def played(rules, players):
    game = Game(rules, [load_entrant("greedy")] * players, seed=5)
    piles, points = [], []
    while not game.over:
        game.play_deal()
        record = game.record()
        piles.append((record["hands"], record["piles"], record["places"]))
        points.append(record["points"])
    return piles, points


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("players", [2, 4])
def test_a_setting_out_of_force_changes_nothing_and_one_of_pay_changes_no_move(preset, players):
    rules = load_rules(preset, deals_per_game=8)
    table, (moves, points) = rules.for_table(players), played(rules, players)
    for setting in SETTINGS.values():
        if not setting.in_force(table) or setting.affects is Affects.NOTHING:
            assert played(other_value(setting, rules), players) == (moves, points), setting.key
        elif setting.affects is Affects.PAY:
            assert played(other_value(setting, rules), players)[0] == moves, setting.key


@pytest.mark.parametrize(
    ("key", "forgotten", "complaint"),
    [
        ("frozen", {"vi": ""}, "each language"),
        ("deal_ends", {"en": {"first_out": "A"}, "vi": {"first_out": "B"}}, "each value"),
        ("frozen_factor", {"on_a_bill": ()}, "on a bill"),
        ("frozen", {"truisms": ("swing",)}, "truisms"),
    ],
)
def test_a_declaration_that_lacks_a_fact_is_refused(key, forgotten, complaint):
    with pytest.raises(TypeError, match=complaint):
        replace(SETTINGS[key], **forgotten)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_value_of_a_setting_has_a_sentence_of_its_own(language):
    table = load_rules("dem-la", decks=1, quad_runs=True).for_table(4)
    for setting in SETTINGS.values():
        values = [(name,) for name in setting.choices] if setting.key == "instant_wins" else []
        values = values or [each for each in setting.choices if setting.key != "chops"] or [2, 3]
        if setting.key == "chops":
            values = ["classic", "southern", "northern", "viet-cong", "none"]
        said = [sentence(setting, value, table, language) for value in values]
        assert len(set(said)) == len(values), setting.key
        assert not set("{}_") & set("".join(said))


def test_players_are_told_only_of_rules_that_are_in_force():
    def told(preset, **changes):
        parts = rules_told(load_rules(preset, **changes).for_table(4), "en").values()
        return {key: text for part in parts for key, text in part.items()}

    assert (
        told("dem-la", bill_cap=50)["bill_cap"] == "Nobody pays more than 50 in bills in one deal."
    )
    assert "bill_cap" not in told("dem-la")
    assert not {"bill_cap", "price_red_two"} & told("playpendium", bill_cap=50).keys()


def test_ending_at_the_first_out_rests_on_our_ranking_only_where_places_pay():
    rulings = SETTINGS["deal_ends"].rulings
    assert rulings(load_rules(deal_ends="first_out").for_table(4)) == [
        "ranking losers by cards left"
    ]
    assert rulings(load_rules().for_table(4)) == rulings(load_rules("dem-la").for_table(4)) == []


def test_an_instant_win_that_no_hand_can_hold_is_not_told():
    for size, named in [(6, 1), (17, len(INSTANT_WINS))]:
        wins = INSTANT_WINS if size == 17 else ["dragon", "four_twos"]
        table = load_rules(hand_size=size, instant_wins=wins).for_table(2)
        assert (
            len(rules_told(table, "en")[Part.DEAL]["instant_wins"].split(": ")[1].split(", "))
            == named
        )

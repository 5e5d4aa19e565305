"""A table's own rules: a visitor's changes, and a family's file."""

import json
import random
from urllib.parse import urlencode

import pytest

from tests.agreement.mixes import random_rules
from tests.play.web.visitors import play_out
from tienlen_sim.play.web.rules_form import form_message, rules_message
from tienlen_sim.rules import load_rules
from tienlen_sim.rules.setting import LANGUAGES


def rules(visitor, name, **changes):
    return visitor.ask(f"/api/rules/{name}/4?{urlencode({'changes': json.dumps(changes)})}")


def offered(answer):
    return {field["key"] for part in answer["form"] for field in part["fields"]}


def test_the_form_offers_only_what_is_in_force(server):
    visitor = server.visitor()
    plain, frozen = rules(visitor, "playpendium"), rules(visitor, "playpendium", frozen=True)
    assert not {"price_red_two", "bill_cap", "catch_chance"} & offered(plain)
    assert {"price_frozen", "frozen_factor", "bill_cap"} <= offered(frozen) - offered(plain)


def test_a_guest_reads_what_differs_before_sitting_and_the_file_holds_it(server, tmp_path):
    changes = {"frozen": False, "bill_cap": "50"}
    host = server.visitor().start("friends", preset="dem-la", changes=changes)
    told = server.visitor().ask(f"/api/rooms/{host.room_id}/rules")
    assert told["base"] == "dem-la"
    assert [line.partition(" ")[0] for line in told["departures"]] == ["Not", "Nobody"]
    (tmp_path / "saved.toml").write_text(told["file"], encoding="utf-8")
    assert load_rules(tmp_path / "saved.toml") == load_rules("dem-la", **changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"extends": "house.toml"},
        {"source": "house.toml"},
        {"chops": "house.toml"},
        {"chops": {"2": ["pair"]}},
        {"hand_size": 18},
        {"hand_size": None},
        {"deals_per_game": 21},
        {"auto_knock_seconds": 121},
        {"price_quad": float("nan")},
        {"scoring": [1, 0]},
        {"follow_suit": True, "decks": 2},
        ["hand_size"],
    ],
)
def test_a_visitors_values_are_checked_and_bounded(server, changes):
    assert server.visitor().open_room(changes=changes) == {"code": "bad_rules"}


def test_a_familys_file_is_offered_by_name_and_its_table_outlives_it(serve, tmp_path):
    file = tmp_path / "nhà mình.toml"
    file.write_text('hand_size = 4\nscoring = [5, 1, 0]\n[chops]\n"2" = ["pair"]', encoding="utf-8")
    player = serve(files=[str(file)]).visitor()
    assert (player.home["presets"][0]["name"], player.home["presets"][0]["sizes"]) == (
        "nhà mình",
        [3],
    )
    room = player.open_room(preset="nhà mình", players=None)["id"]
    assert str(tmp_path) not in "".join(player.heard)
    later = serve().visitor()
    later.cookie = player.cookie
    play_out(later.enter(room))
    assert sorted(later.game["points"][0]) == [0, 1, 5]


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_mix_of_rules_can_be_told_and_edited(language):
    for seed in range(25):
        players = (2, 4, 7)[seed % 3]
        table = random_rules(random.Random(seed), players).for_table(players)
        told = rules_message(table, language) | form_message(table, load_rules(), language)
        lines = [
            *told["departures"],
            *(line for each in told["sections"] for line in each["lines"]),
        ]
        assert all(line.endswith(".") and not set("{}_") & set(line) for line in lines)


def test_a_table_stored_with_house_rules_and_a_freed_name_goes_on(stored):
    server, host = stored("tables-1-house-rules.sqlite")
    host.enter(host.ask("/api/home")["rooms"][0]["id"])
    assert (host.room["changed"], host.room["host"], len(host.game["hand"])) == (True, 1, 5)
    assert server.session(host).table.opponents[0].spec == "planner@1"
    assert server.store.names(freed=True) == ["Minh"]

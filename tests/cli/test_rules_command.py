from tienlen_sim.rules import SETTINGS


def test_list_names_the_presets(tienlen):
    presets = ["playpendium", "fayetteville", "new-orleans", "southern", "northern"]
    presets += ["dem-la", "nhat-an-tat", "viet-cong"]
    assert list(tienlen("rules", "list", "--json").json()) == presets
    assert all(preset in tienlen("rules", "list").out for preset in presets)


def test_show_gives_every_setting_flat(tienlen):
    shown = tienlen("rules", "show", "southern", "--set", "Frozen=no", "--json").json()
    assert list(shown) == list(SETTINGS)
    assert (shown["chops"], shown["frozen"], shown["price_instant_win"]) == ("southern", False, 4)


def test_show_explains_the_settings_the_chops_and_the_table(tienlen):
    screen = " ".join(tienlen("rules", "show", "--rules", "southern", "--players", 8).out.split())
    assert "deals_per_game 5 How many deals make a game." in screen
    assert "2 twos 4 of a kind, 4 pairs" in screen
    assert "8 players get 12 cards each from 2 decks" in screen


def test_show_writes_a_file_to_start_from_but_never_over_another(tienlen, tmp_path):
    assert tienlen("rules", "show", "northern", "--out", "ours.toml").status == 0
    assert "already exists" in tienlen("rules", "show", "--out", "ours.toml").refusal()
    assert "the same rules" in tienlen("rules", "diff", "ours.toml", "northern").out


def test_diff_lists_only_what_differs(tienlen):
    assert tienlen("rules", "diff", "fayetteville", "new-orleans", "--json").json() == {
        "after_going_out": ["beatable", "clear"],
        "deal_ends": ["first_out", "last_player"],
        "scoring": ["winner", "places"],
        "shots": [False, True],
    }


def test_a_file_name_stays_text(tienlen, tmp_path):
    (tmp_path / "[red]x.toml").write_text("frozen = true", encoding="utf-8")
    assert "[red]x.toml" in tienlen("rules", "diff", "[red]x.toml", "playpendium").out
    assert "[red]x.toml" in tienlen("rules", "show", "[red]x.toml").out


def test_an_unknown_preset_gets_the_nearest_one(tienlen):
    assert "Did you mean 'southern'?" in tienlen("rules", "show", "sourthern").refusal()


def test_check_names_the_combination_and_says_why_it_wins(tienlen):
    verdict = tienlen("rules", "check", "--play", "5s 5c 6s 6h 7c 7d", "--pile", "heo cơ").out
    assert verdict.startswith("Legal (3 pairs).")
    assert "chops 2♥" in verdict


def test_check_follows_the_rules_and_the_position(tienlen):
    command = ("rules", "check", "--play", "5S 5C 5D 5H", "--pile", "2S", "--passed", "--json")
    assert tienlen(*command).json()["legal"]
    refused = tienlen(*command, "--rules", "southern").json()
    assert (refused["legal"], refused["combination"]) == (False, "4 of a kind")


def test_check_refuses_more_copies_than_there_are_decks(tienlen):
    assert "one deck" in tienlen("rules", "check", "--play", "5S 5S").refusal()
    assert tienlen("rules", "check", "--play", "5S 5S", "--players", 5).out.startswith("Legal")


def test_a_pass_can_be_checked_by_name(tienlen):
    on_a_pile = tienlen("rules", "check", "--play", "Pass", "--pile", "5S", "--json")
    on_the_lead = tienlen("rules", "check", "--play", "pass", "--json")
    assert (on_a_pile.json()["legal"], on_the_lead.json()["legal"]) == (True, False)


def test_cards_without_quotes_get_a_hint(tienlen):
    assert "in quotes" in tienlen("rules", "check", "--play", "3S", "3C").refusal()


def test_a_plural_is_not_read_as_a_spade(tienlen):
    refused = tienlen("rules", "check", "--play", "3S 3C 4S 4C 5S 5C", "--pile", "twos").refusal()
    assert "'twos' does not say which cards" in refused


def test_one_card_is_singular(tienlen):
    table = "--players=52", "--set=decks=1"
    assert "get 1 card each" in tienlen("rules", "show", *table).out
    assert "a hand has 1 card:" in tienlen("simulate", "greedy", "--games=1", *table).out


HAND = "3S 5S 5C 6S 6C 7S 7C 9S 9C 9D 9H AS 2H"


def test_check_prices_a_hand_with_its_factors(tienlen):
    found = tienlen("rules", "check", "--hand", HAND, "--rules", "đếm lá", "--json").json()
    owed = 13 + (20 + 40 + 30)
    assert (found["wins_at_once"], found["bill"]["total"]) == (False, owed * 3)
    assert found["frozen_bill"]["total"] == owed * 3 * 2
    screen = " ".join(tienlen("rules", "check", "--hand", HAND, "--rules", "dem-la").out.split())
    assert "309: (13 for the stake + 90 for rotten cards) × 3 for holding the 3♠." in screen


def test_check_keeps_rotten_cards_for_the_seat_above_out_of_the_bill(tienlen):
    command = ("rules", "check", "--hand", HAND, "--rules", "southern", "--json")
    four, two = tienlen(*command).json(), tienlen(*command, "--players", 2).json()
    assert (four["bill"]["total"], four["to_seat_above"]) == (0, 2 + 4 + 3)
    assert (two["bill"]["total"], two["to_seat_above"]) == (2 + 4 + 3, 0)
    assert four["frozen_bill"]["parts"] == {"frozen": 4, "rotten": 9}


def test_check_says_whether_a_hand_wins_at_once(tienlen):
    def said(hand, *options):
        return tienlen("rules", "check", "--hand", hand, *options).out

    assert "wins at once with four 2s." in said("2S 2C 2D 2H", "--rules", "southern")
    assert "only in a game's first deal" in said("3S 3C 3D 3H", "--rules", "dem-la")
    assert "no instant wins" in said("2S 2C 2D 2H")
    assert "does not win" in said("5H 9D", "--set", "instant_wins=one_colour")


def test_check_needs_either_a_play_or_a_possible_hand(tienlen):
    assert "--play CARDS, or --hand CARDS" in tienlen("rules", "check").refusal()
    assert "without --play" in tienlen("rules", "check", "--hand", "3S", "--pile", "4S").refusal()
    assert "1 to 13 cards" in tienlen("rules", "check", "--hand", f"{HAND} KS").refusal()
    assert "one deck" in tienlen("rules", "check", "--hand", "5S 5S").refusal()


def test_show_gives_vietnamese_names_and_marks_a_chopper_that_cannot_be_played(tienlen):
    screen = " ".join(tienlen("rules", "show", "--set", "chops=viet-cong").out.split())
    assert "2 quads (not playable here)" in screen
    assert "(cóng)" in screen

"""`tienlen rules sheet`, and the text that it shares with the help."""

import re

import pytest

import tienlen_sim as tl
from tienlen_sim.play.game.how_to_play import how_to_play
from tienlen_sim.play.rule_sheet import rule_sheet
from tienlen_sim.rules import PRESETS, load_rules

EVERYTHING = {
    **dict.fromkeys(("triple_runs", "quad_runs", "suited_lock", "cheating", "shots"), True),
    **{"bill_cap": 99, "auto_knock_seconds": 30, "blunder_chance": 0.1, "price_frozen": 5},
    **{"deal_ends": "last_player", "chops": "fayetteville", "hand_size": 17, "decks": 3},
}


def part(title, preset, **changes):
    sections = how_to_play(load_rules(preset, **changes).for_table(4), "en")
    return next(each for each in sections if each.title == title)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_pictured_combination_can_be_played(preset):
    examples = part("Combinations", preset).examples
    assert all(tl.judge(" ".join(cards), rules=preset).legal for _, cards in examples)
    suits = {card[-1] for card in dict(examples)["sequence of 3"]}
    assert len(suits) == (1 if preset == "northern" else 3)


@pytest.mark.parametrize(
    ("preset", "changes", "last_line"),
    [
        ("playpendium", {}, "Last place scores 0."),
        ("southern", {}, "In all, you score −4."),
        ("nhat-an-tat", {}, "You pay the winner 9: (1 for the pot + 2 for rotten cards), ×3 for"),
        ("dem-la", {}, "You pay the winner 72: (4 for cards left + 20 for rotten cards), ×3 for"),
        ("dem-la", {"bill_cap": 50}, "You pay the winner 50: "),
    ],
)
def test_the_worked_bill_adds_up(preset, changes, last_line):
    assert part("A worked bill", preset, **changes).lines[-1].startswith(last_line)


def test_the_sheet_has_the_rules_in_force_and_a_files_name_stays_text(tienlen, tmp_path):
    (tmp_path / "a&b.toml").write_text("frozen = true\nprice_red_two = 77")
    assert tienlen("rules", "sheet", "a&b.toml", "--lang", "vi", "--out", "s.html").status == 0
    page = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert "Bị cóng: trả người về nhất 4 điểm." in page
    assert "a&amp;b" in page
    assert "77" not in page


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["sheet"], "--out sheet.html"),
        (["sheet", "--out", "sheet.pdf"], "print it"),
        (["sheet", "--out", "sheet.html", "--lang", "fr"], "fr"),
        (["sheet", "--out", "sheet.html", "--players", "1"], "2"),
        (["show", "--out", "sheet.pdf"], "rules sheet"),
    ],
)
def test_a_wrong_request_writes_nothing(tienlen, tmp_path, options, complaint):
    assert complaint in tienlen("rules", *options).refusal()
    assert list(tmp_path.iterdir()) == []


def test_every_presets_sheet_and_the_longest_print_on_one_page(browser):
    page = browser.new_page()
    for rules in (*PRESETS, load_rules("dem-la", **EVERYTHING)):
        for language in ("en", "vi"):
            page.set_content(rule_sheet(rules, lang=language))
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1, rules

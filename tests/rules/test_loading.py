import unicodedata

import pytest

from tienlen_sim.errors import BadInput
from tienlen_sim.rules import load_rules, parse_override

CLEAN = """\
# Luật nhà bà ngoại: chặt heo thì phải trả tiền
extends = "southern"
pass_locks_out = false
chop_after_pass = "four_pairs"
instant_wins = ["dragon", "one_colour"]
catch_chance = 0.5

[chops]
"2" = ["4 of a kind", "3 pairs"]
"""
MEANT = load_rules(
    "southern",
    pass_locks_out=False,
    instant_wins=("dragon", "one_colour"),
    catch_chance=0.5,
    chops={"2": ["4 of a kind", "3 pairs"]},
)


@pytest.fixture
def write(tmp_path):
    def write(content, name="house.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1258"]
)
def test_encoding_and_line_ends_do_not_change_the_rules(write, encoding, line_end):
    saved = CLEAN.replace("\n", line_end).encode(encoding, errors="replace")
    assert load_rules(write(saved)) == MEANT


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.upper(),
        CLEAN.title(),
        f"```toml\n{CLEAN}```",
        CLEAN.replace("southern", "ｓｏｕｔｈｅｒｎ"),
        CLEAN.replace("_", "-"),
        CLEAN.replace("_", " "),
        CLEAN.replace('"', ""),
        CLEAN.replace('"', "'"),
        CLEAN.replace('"southern"', "“southern”"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("false", '"no"'),
        CLEAN.replace("false", "False  # bỏ lượt = 'không sao"),
        CLEAN.replace("false", "không"),
        CLEAN.replace("0.5", "50%"),
        CLEAN.replace("colour", "color"),
        CLEAN.replace('["dragon", "one_colour"]', "[\n  One-Colour,\n  dragon, # rồng\n]"),
        CLEAN.replace("4 of a kind", "quad").replace("3 pairs", "three pairs"),
        CLEAN.replace("[chops]\n", "chops."),
    ],
    ids=lambda _: "",
)
def test_spelling_does_not_change_the_rules(write, typed):
    assert load_rules(write(typed)) == MEANT


def test_a_file_of_comments_alone_is_the_default_rules(write):
    assert load_rules(write("# frozen = true\n")) == load_rules("playpendium")


@pytest.mark.parametrize("path", ["club/base.toml", r"club\base.toml", r"club\\base.toml"])
def test_the_nearest_layer_wins_and_paths_start_at_the_file(write, path):
    write('extends = "southern"\nhand_size = 9\ndeals_per_game = 2', "club/top.toml")
    write('extends = "top.toml"\nhand_size = 10\nshots = true', "club/base.toml")
    rules = load_rules(write(f'extends = "{path}"\nshots = false\nfrozen = true'), frozen=False)
    assert rules == load_rules("southern", deals_per_game=2, hand_size=10, frozen=False)


def test_an_override_can_mend_a_file(write):
    assert load_rules(write('extends = "northern"\ndecks = 2'), follow_suit=False).decks == 2


@pytest.mark.parametrize("name", ["New Orleans", "NEW_ORLEANS", " new-orleans"])
def test_a_preset_is_found_however_it_is_spelled(name):
    assert load_rules(name).name == "new-orleans"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("typed", "preset"),
    [
        *((typed, "dem-la") for typed in ("đếm lá", "ĐẾM LÁ", "dem la", "demla", "Đếm-Lá")),
        *(("Nhất Ăn Tất", "nhat-an-tat"), ("Việt Cộng", "viet-cong"), ("Viet Cong", "viet-cong")),
    ],
)
def test_a_preset_is_found_with_or_without_its_accents(write, typed, preset, form):
    typed = unicodedata.normalize(form, typed)
    assert load_rules(typed).name == preset
    assert load_rules(write(f"extends = {typed}")) == load_rules(preset)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("pass_lock_out = true", "Did you mean 'pass_locks_out'?"),
        ('extend = "southern"', "Did you mean 'extends'?"),
        ('extends = "sothern"', "Did you mean 'southern'?"),
        ('extends = "gone.toml"', "extends: there is no file"),
        ('extends = ["southern"]', "extends names one preset or file"),
        ('extends = "house.toml"', "loop: house.toml → house.toml"),
        ('later_leader = "winer"', "later_leader value 'winer'. Did you mean 'winner'?"),
        ("frozen = maybe", "frozen must be true or false, not 'maybe'"),
        ("hand_size = 18", "hand_size must be a whole number from 1 to 17"),
        ("hand_size = 12.5", "hand_size must be a whole number"),
        ("decks = true", "decks must be auto or a whole number"),
        ("price_quad = nan", "price_quad must be a number from 0 to 1000"),
        ("catch_chance = 25", "catch_chance must be a number from 0 to 1"),
        ("catch_chance = 0,25", "Line 1, 'catch_chance = 0,25', cannot be read"),
        ("scoring = [3, x]", "Each entry of scoring must be a number"),
        ("scoring = [3]", "scoring must be places"),
        ("instant_wins = [dragons]", "Did you mean 'dragon'?"),
        ('[chops]\n"2" = ["3 pair"]', "Did you mean '3 pairs'?"),
        ("[chops]\nfrozen = true", "Other settings go above the table"),
        ("players = 6", "Use --players"),
        ("follow_suit = true\ndecks = 2", "Set decks = 1 or follow_suit = false"),
        ("finish_on_twos = forbidden\nhand_size = 1", "needs hands of two cards or more"),
        ("shortest_sequence = 2", "shortest_sequence must be a whole number from 3 to 12"),
        ("frozen_factor = 1.5", "frozen_factor must be a whole number from 1 to 10"),
        ("frozen = true\nFrozen = false", "frozen is set twice"),
        ("frozen = true\n\nfrozen = false", "Line 3, 'frozen = false', sets something"),
        ("\nfrozen\n", "Line 2, 'frozen', cannot be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        pytest.param("scoring = " + "[" * 5000, "nest too deeply", id="deep"),
        pytest.param("hand_size = " + "9" * 5000, "hand_size must be", id="huge number"),
        pytest.param("#" * 1_000_001, "over 1 MB", id="huge file"),
    ],
)
def test_a_bad_file_is_named_with_the_key_and_the_fix(write, content, complaint):
    path = write(content)
    with pytest.raises(BadInput) as refusal:
        load_rules(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert complaint in str(refusal.value)


def test_a_loop_through_several_files_is_spelled_out(write):
    write('extends = "house.toml"', "other.toml")
    with pytest.raises(BadInput, match=r"house\.toml → other\.toml → house\.toml"):
        load_rules(write('extends = "other.toml"'))


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("nothern", "Did you mean 'northern'"),
        ("", "Choices: playpendium"),
        ("gone.toml", "there is no file 'gone.toml'"),
        (".", "is a folder"),
        (3, "a preset's name or a file's path"),
    ],
)
def test_rules_that_are_not_there_are_refused(source, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_rules(source)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pass-Locks-Out=No", ("pass_locks_out", False)),
        ("decks = 2", ("decks", 2)),
        ("decks=AUTO", ("decks", "auto")),
        ('chops="none"', ("chops", "none")),
        ("chops={}", ("chops", "none")),
        ("chops={22=[quad]}", ("chops", {"22": ["4 of a kind"]})),
        ("instant_wins=four_twos+dragon", ("instant_wins", ["dragon", "four_twos"])),
        ('instant_wins=["dragon"]', ("instant_wins", ["dragon"])),
        ("chops={22=[Two Quads, three triples]}", ("chops", {"22": ["3 triples", "2 quads"]})),
        ("instant_wins=none", ("instant_wins", [])),
        ("scoring=[3, 1, -4]", ("scoring", [3, 1, -4])),
        ("scoring=3+1+-4", ("scoring", [3, 1, -4])),
    ],
)
def test_an_override_takes_toml_or_a_bare_word(text, expected):
    assert parse_override(text) == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("frozen", "Write frozen=VALUE, where VALUE is true or false"),
        ("frozen=", "Write frozen=VALUE"),
        ("frozn=true", "Did you mean 'frozen'"),
        ("scoring=[3, 2", "scoring must be"),
    ],
)
def test_a_bad_override_says_how_to_write_it(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_override(text)

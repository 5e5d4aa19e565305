"""Whatever is typed for the rules gives rules that can be stored, or a plain refusal."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tienlen_sim.errors import BadInput
from tienlen_sim.rules import SETTINGS, load_rules, parse_override, rules_from_settings

WORDS = [str(choice) for setting in SETTINGS.values() for choice in setting.kind.choices]
NUMBERS = ["0", "2", "13", "-1", "0.5", "50%", "1e999", "nan", "9" * 5000, "٣"]
MARKS = [*"=[]{},.+\"'“#\\ \n\r\0\x1b", "\\ud800", "[chops]\n", "3 pairs", "southern"]
KEYS = st.sampled_from([*SETTINGS, "extends", "players", "chops.2", ""])
PIECES = st.sampled_from(WORDS) | st.sampled_from(NUMBERS) | st.sampled_from(MARKS) | KEYS
VALUES = st.lists(PIECES, min_size=1, max_size=6).map("".join) | PIECES | st.text()
LINES = st.tuples(KEYS, VALUES).map("=".join) | VALUES


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("rules") / "house.toml"


def is_stored_whole_or_refused(load):
    try:
        rules = load()
    except BadInput as refusal:
        return 0 < len(str(refusal)) < 2000 and str(refusal).isprintable()
    return rules_from_settings(json.loads(json.dumps(rules.settings(), allow_nan=False))) == rules


@settings(max_examples=400)
@given(st.lists(LINES, max_size=3).map("\n".join).map(str.encode) | st.binary())
def test_any_file_gives_rules_or_a_plain_refusal(file, content):
    file.write_bytes(content)
    assert is_stored_whole_or_refused(lambda: load_rules(file))


@settings(max_examples=400)
@given(LINES)
def test_any_override_gives_rules_or_a_plain_refusal(text):
    assert is_stored_whole_or_refused(lambda: load_rules(**dict([parse_override(text)])))


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_named(file, content):
    file.write_bytes(content)
    with pytest.raises(BadInput, match=r"house\.toml: It is empty"):
        load_rules(file)


def test_a_vietnamese_value_is_read_in_an_ascii_locale():
    typed = "frozen=không".encode().decode("ascii", "surrogateescape")
    assert parse_override(typed) == ("frozen", False)

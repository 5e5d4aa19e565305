import sys
import unicodedata

import pytest

from tienlen_sim.text import printable


@pytest.mark.parametrize(
    "text", ["Tiến Lên", "Tie\u0302\u0301n", "3♠ <b>", "a\\b", "👩\u200d💻", "שלום", "1\xa0MB"]
)
def test_ordinary_text_is_unchanged(text):
    assert printable(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2J", r"\x1b[2J"),
        ("a\r\n\tb", r"a\r\n\tb"),
        ("\u202egnp.py", r"\u202egnp.py"),
        ("caf\udce9", r"caf\udce9"),
        ("b\udcc3\udca0i", "bài"),
        ("\udcc2\udc9b", r"\x9b"),
        ("\uffff", r"\uffff"),
    ],
)
def test_what_has_no_printed_form_is_spelled_out_once(text, shown):
    assert printable(text) == printable(shown) == shown


def test_no_control_surrogate_or_line_break_gets_through():
    shown = printable("".join(map(chr, range(sys.maxunicode + 1))))
    assert set(map(unicodedata.category, shown)).isdisjoint({"Cc", "Cs", "Zl", "Zp"})


def test_only_the_controls_that_are_asked_for_are_kept():
    assert printable("a\r\n\tb", keep="\n\t") == "a\\r\n\tb"

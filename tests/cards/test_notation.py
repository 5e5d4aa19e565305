import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tienlen_sim.cards import card_code, card_symbol, format_cards, parse_cards
from tienlen_sim.errors import BadInput

THREE_OF_SPADES, TEN_OF_DIAMONDS, TWO_OF_HEARTS = 0, 30, 51


def test_rank_counts_first_and_suits_run_spades_clubs_diamonds_hearts():
    assert format_cards(range(6)) == "3♠ 3♣ 3♦ 3♥ 4♠ 4♣"
    assert [card_code(card) for card in (31, 47, 48, 51)] == ["10H", "AH", "2S", "2H"]


@pytest.mark.parametrize("name", [card_code, card_symbol])
def test_every_printed_card_reads_back(name):
    assert parse_cards(map(name, range(52))) == tuple(range(52))


@pytest.mark.parametrize(
    "written",
    [
        "3S 10D 2H",
        "2h td 3s",
        "S3 D10 H2",
        "s3 Td h2",
        "3♠ 10♦ 2♥",
        "♠3 ♦T ♥2",
        "3♠️ 10♦️ 2♥️",
        "3♤ 10♢ 2❤️",
        "3S,10D, 2H,",
        " 3 S\t10 D\n2 H ",
        "3S10D2H",
        '["3S", "10D", "2H"]',
        ["3 bích", "10D", "2♥"],
        "3 bích, 10 rô, heo cơ",
        "3 BÍCH 10 RÔ HEO CƠ",
        "3 bich 10 ro heo co",
        "ba bích, mười rô, hai cơ",
        unicodedata.normalize("NFD", "3 bích, 10 rô, heo cơ"),
        "three of spades, ten of diamonds, 2 of hearts",
        "🂣 🃊 🂲",
        "🂣🃊🂲",
        "3-S 10-D 2-H",
        "3-spades, ten_of_diamonds, 2.hearts",
        "3S-10D-2H",
        "3S – 10D – 2H",
        "- 3S\n- 10D\n- 2H",
        "{3S, 0D, 2H}",
        "3S/10D|2H.",
        "“3S”, ‘10D’ and the 2 of hearts",
        "[('3', 's'), ('10', 'd'), ('2', 'h')]",
        "con 3 bích, lá 10 rô và con heo cơ",
        "3♠ 10♦ 2♥".encode().decode("ascii", "surrogateescape"),
        np.array(["3S", "10D", "2H"]),
        "３Ｓ\u3000１０Ｄ\xa0２Ｈ",
    ],
)
def test_every_notation_gives_the_same_cards(written):
    assert parse_cards(written) == (THREE_OF_SPADES, TEN_OF_DIAMONDS, TWO_OF_HEARTS)


def test_vietnamese_has_two_words_for_clubs_and_names_for_the_court_cards():
    cards = parse_cards("5 chuồn, 6 tép, bồi rô, Đầm cơ, già bích, át cơ, xì tép")
    assert format_cards(cards) == "5♣ 6♣ J♦ Q♥ K♠ A♣ A♥"


def test_a_quad_by_its_name_is_all_four_suits():
    assert format_cards(parse_cards("tứ quý 8")) == "8♠ 8♣ 8♦ 8♥"
    assert format_cards(parse_cards("3S, tu quy heo")) == "3♠ 2♠ 2♣ 2♦ 2♥"


def test_a_dash_between_cards_that_have_none_between_them_joins_a_list():
    assert format_cards(parse_cards("3S-3H 9D-10D")) == "3♠ 3♥ 9♦ 10♦"


def test_copies_from_several_decks_are_kept():
    assert parse_cards("3C 3S 3C") == (0, 1, 1)


def test_no_text_is_no_cards():
    assert parse_cards(" ") == parse_cards([]) == ()


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("3S 1H", "'1H' is not a card"),
        ("11S", "'11S' is not a card"),
        ("3X", "'3X' is not a card"),
        ("3S-7S", "two cards or a range"),
        ("KH 3 bích – 7 bích", "3S-7S may be two cards or a range"),
        ("3S..7S", "two cards or a range"),
        ("3-7S", "'3' is missing a suit"),
        *((name, "which cards") for name in ("twos", "Aces", "2's", "pair of 2s", "heo đỏ")),
        *((name, "suits are missing") for name in ("đôi 3", "đôi 3 bích", "sảnh 3S", "tứ quý")),
        ("334455", "'334455' is missing a suit"),
        ("tứ quý 8 bích", "'bích' is missing a rank"),
        ("H 3S 4", "'H' is missing a rank"),
        ("🃏", "is not a card"),
        ("🂬", "is not a card"),  # a knight
        ("3S 4", "'4' is missing a suit"),
        ("3 4S", "'3' is missing a suit"),
        ("heo", "'heo' is missing a suit"),
        ("3S ♥", "'♥' is missing a rank"),
        ("\x1b[2J", r"'\x1b' is not a card"),
        (7, "as text"),
        ([3, 4], "as text"),
        pytest.param("3S " * 10_000, "too long", id="long"),
    ],
)
def test_what_is_no_card_is_named(written, complaint):
    with pytest.raises(BadInput) as refusal:
        parse_cards(written)
    assert complaint in str(refusal.value)


PIECES = [*"0123456789TJQKASCDHs♠♥🂣 ,-.'{\n\u0301\udcff", "two", "tứ quý ", "heo", "cơ", "of"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_cards_that_read_back_or_a_plain_refusal(text):
    try:
        cards = parse_cards(text)
    except BadInput as refusal:
        assert str(refusal).isprintable()  # noqa: PT017
    else:
        assert set(cards) <= set(range(52))
        assert parse_cards(format_cards(cards)) == cards


@given(
    st.lists(st.integers(0, 51), min_size=3),
    st.sampled_from([card_code, card_symbol, lambda card: card_code(card).lower()]),
    st.sampled_from(["", " ", ", ", "-", "/", "\r\n", " và "]),
)
def test_any_cards_read_back_however_they_are_joined(cards, name, joint):
    assert parse_cards(joint.join(map(name, cards))) == tuple(sorted(cards))

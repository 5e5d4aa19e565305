import unicodedata

import pytest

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
        "３Ｓ\u3000１０Ｄ\xa0２Ｈ",
    ],
)
def test_every_notation_gives_the_same_cards(written):
    assert parse_cards(written) == (THREE_OF_SPADES, TEN_OF_DIAMONDS, TWO_OF_HEARTS)


def test_vietnamese_has_two_words_for_clubs_and_names_for_the_court_cards():
    cards = parse_cards("5 chuồn, 6 tép, bồi rô, Đầm cơ, già bích, át cơ, xì tép")
    assert format_cards(cards) == "5♣ 6♣ J♦ Q♥ K♠ A♣ A♥"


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
        ("3S-7S", "'3S-7S' is not a card"),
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

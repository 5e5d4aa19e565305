"""The 52 cards in order of strength, and their printed names."""

from collections.abc import Iterable

RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")
SUITS = "♠♣♦♥"
SUIT_LETTERS = "SCDH"
DECK_SIZE = len(RANKS) * len(SUITS)

ACE = RANKS.index("A")
TWO = RANKS.index("2")
THREE_OF_SPADES = 0


def card_code(card: int) -> str:
    """A card as JSON holds it: `10H`."""
    return RANKS[card // 4] + SUIT_LETTERS[card % 4]


def card_symbol(card: int) -> str:
    """A card as people read it: `10♥`."""
    return RANKS[card // 4] + SUITS[card % 4]


def format_cards(cards: Iterable[int]) -> str:
    """Cards as people read them, in the order given: `3♠ 4♥`."""
    return " ".join(map(card_symbol, cards))

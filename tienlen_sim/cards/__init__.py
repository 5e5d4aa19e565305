"""Cards, and how people write them. A card is the int `4 * rank + suit`, so higher is stronger."""

from tienlen_sim.cards.deck import (
    ACE,
    DECK_SIZE,
    RANKS,
    SUITS,
    THREE_OF_SPADES,
    TWO,
    card_code,
    card_symbol,
    format_cards,
)
from tienlen_sim.cards.parsing import parse_cards

__all__ = [
    "ACE",
    "DECK_SIZE",
    "RANKS",
    "SUITS",
    "THREE_OF_SPADES",
    "TWO",
    "card_code",
    "card_symbol",
    "format_cards",
    "parse_cards",
]

"""Reads cards in any of the ways that people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tienlen_sim.cards.deck import RANKS
from tienlen_sim.errors import BadInput

MAX_TEXT = 20_000  # characters; thirteen whole decks, spelled out, fit

# Lower case and without accents, as `_fold` leaves them: "bích" is "bich", "đầm" is "dam".
_RANK_WORDS = (
    "3 three ba",
    "4 four bon",
    "5 five nam",
    "6 six sau",
    "7 seven bay",
    "8 eight tam",
    "9 nine chin",
    "10 t ten muoi",
    "j jack boi",
    "q queen dam",
    "k king gia",
    "a ace ach at xi",
    "2 two deuce heo hai",
)
_SUIT_WORDS = (
    "s ♠ ♤ spade spades bich",
    "c ♣ ♧ club clubs chuon tep nhep",
    "d ♦ ♢ diamond diamonds ro",
    "h ♥ ♡ ❤ heart hearts co",
)
_RANK_OF = {word: rank for rank, words in enumerate(_RANK_WORDS) for word in words.split()}
_SUIT_OF = {word: suit for suit, words in enumerate(_SUIT_WORDS) for word in words.split()}
# Longest first, so that "heo" is a rank and not a heart.
_PART = re.compile("|".join(sorted([*_RANK_OF, *_SUIT_OF], key=len, reverse=True)))
_WORD = re.compile(r"""[^\s,，;\[\]()"']+""")
_HOW = f"Write a rank ({' '.join(RANKS)}) with a suit (S C D H), such as 3S, 10♥ or 'heo cơ'."


class _Part(NamedTuple):
    """Half of a card, and the word of the user's that it stands in."""

    name: str
    word: str


def parse_cards(cards: str | Iterable[str]) -> tuple[int, ...]:
    """The cards in a text or a list of texts, lowest first. Duplicates are kept."""
    parts = _parts(_as_text(cards))
    return tuple(sorted(_card(first, next(parts, None)) for first in parts))


def _as_text(cards: str | Iterable[str]) -> str:
    try:
        text = cards if isinstance(cards, str) else " ".join(cards)
    except TypeError:
        raise BadInput(f"Cards are given as text, or as a list of texts. {_HOW}") from None
    if len(text) > MAX_TEXT:
        raise BadInput(f"That list of cards is too long: the limit is {MAX_TEXT:,} characters.")
    return text


def _parts(text: str) -> Iterator[_Part]:
    for word in _WORD.findall(text):
        folded = fold_accents(word)
        if folded == "of":
            continue
        names = _PART.findall(folded)
        if "".join(names) != folded:
            raise BadInput(f"{word[:40]!r} is not a card. {_HOW}")
        yield from (_Part(name, word[:40]) for name in names)


def fold_accents(word: str) -> str:
    """Drops case, accents, and the invisible marks that make a suit an emoji."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("đ", "d"))
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def _card(first: _Part, second: _Part | None) -> int:
    if second is not None:
        for rank, suit in ((first, second), (second, first)):
            if rank.name in _RANK_OF and suit.name in _SUIT_OF:
                return 4 * _RANK_OF[rank.name] + _SUIT_OF[suit.name]
    missing = "suit" if first.name in _RANK_OF else "rank"
    raise BadInput(f"{first.word!r} is missing a {missing}. {_HOW}")

"""Reads cards in any of the ways that people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

from tienlen_sim.cards.deck import RANKS, SUIT_LETTERS, card_code
from tienlen_sim.errors import BadInput
from tienlen_sim.text import well_formed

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
    "10 0 t ten muoi",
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
_FILLERS = {"of", "the", "and", "con", "la", "quan", "cay", "va"}
# Words for several cards, or for either of two suits.
_WITHOUT_SUITS = re.compile(
    "doi|sam|sanh|thong|tu|quy|do|den|red|black|(pair|triple|trip|quad|run|straight|sequence)s?"
    "|(three|four|five|sixe|seven|eight|nine|ten|jack|queen|king|ace|two|deuce)s"
)
_DASHES = r"\-‐‑‒–—−~…"
_WORD = re.compile(
    # An apostrophe ends a word, except in a plural such as 2's.
    rf"""[^\s,，、;:./|+&_·•\[\](){{}}<>"'`“”‘’{_DASHES}]+(?:(?<=\w)['’]s\b(?!'))?"""
)
_DASH = re.compile(rf" *([{_DASHES}]+|\.\.+) *")
_RANK_NAMES = "three four five six seven eight nine ten jack queen king ace two"
_SYMBOLS = {
    ord(unicodedata.lookup(f"playing card {rank} of {suit}")): card_code(card)
    for card, (rank, suit) in enumerate(
        product(_RANK_NAMES.split(), ("spades", "clubs", "diamonds", "hearts"))
    )
}
_HOW = f"Write a rank ({' '.join(RANKS)}) with a suit (S C D H), such as 3S, 10♥ or 'heo cơ'."


class _Word(NamedTuple):
    folded: str
    typed: str
    after_dash: bool


class _Card(NamedTuple):
    card: int
    after_dash: bool


def parse_cards(cards: str | Iterable[str]) -> tuple[int, ...]:
    """The cards in a text or a list of texts, lowest first. Duplicates are kept."""
    found = list(_cards(_words(_as_text(cards))))
    _refuse_ranges(found)
    return tuple(sorted(each.card for each in found))


def _as_text(cards: str | Iterable[str]) -> str:
    try:
        text = cards if isinstance(cards, str) else ",".join(cards)
    except TypeError:
        raise BadInput(f"Cards are given as text, or as a list of texts. {_HOW}") from None
    if len(text) > MAX_TEXT:
        raise BadInput(f"That list of cards is too long: the limit is {MAX_TEXT:,} characters.")
    return well_formed(text)


def _words(text: str) -> list[_Word]:
    words: list[_Word] = []
    end = 0
    for found in _WORD.finditer(text):
        after_dash = bool(words and _DASH.fullmatch(text, end, found.start()))
        if (folded := fold_accents(found[0].translate(_SYMBOLS))) and folded not in _FILLERS:
            words.append(_Word(folded, found[0][:40], after_dash))
        end = found.end()
    return _with_quads_spelled_out(words)


def fold_accents(word: str) -> str:
    """Drops case, accents, and the invisible marks that make a suit an emoji."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("đ", "d"))
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def _with_quads_spelled_out(words: list[_Word]) -> list[_Word]:
    """`tứ quý 8` is the one combination whose name gives its suits: all four."""
    spelled: list[_Word] = []
    for word in words:
        if word.folded in _RANK_OF and [each.folded for each in spelled[-2:]] == ["tu", "quy"]:
            cards = (RANKS[_RANK_OF[word.folded]] + suit for suit in SUIT_LETTERS)
            spelled[-2:] = [_Word(card.lower(), word.typed, False) for card in cards]
        else:
            spelled.append(word)
    return spelled


def _cards(words: list[_Word]) -> Iterator[_Card]:
    """A word is whole cards, or else one half of a card and the next word is the other."""
    split = iter([(word, _parts(word)) for word in words])
    for word, parts in split:
        if len(parts) == 1 and len(following := next(split, (word, []))[1]) == 1:
            parts += following
        for start in range(0, len(parts), 2):
            yield _Card(_card(parts[start : start + 2], word), word.after_dash and not start)


def _parts(word: _Word) -> list[str]:
    if _WITHOUT_SUITS.fullmatch(word.folded) or word.folded.endswith(("'s", "’s")):
        raise BadInput(
            f"{word.typed!r} does not say which cards: the suits are missing. "
            "Write each card with its suit and nothing else, such as '2S 2H'."
        )
    parts = _PART.findall(word.folded)
    if "".join(parts) != word.folded:
        raise BadInput(f"{word.typed!r} is not a card. {_HOW}")
    return parts


def _card(halves: list[str], word: _Word) -> int:
    ranks = [_RANK_OF[half] for half in halves if half in _RANK_OF]
    suits = [_SUIT_OF[half] for half in halves if half in _SUIT_OF]
    if ranks and suits:
        return 4 * ranks[0] + suits[0]
    raise BadInput(f"{word.typed!r} is missing a {'suit' if ranks else 'rank'}. {_HOW}")


def _refuse_ranges(cards: list[_Card]) -> None:
    """Dashes join a list, as in 3S-4S-5S. Between just two cards, one may mean "to"."""
    for index, (first, last) in enumerate(pairwise(cards)):
        goes_on = first.after_dash or any(each.after_dash for each in cards[index + 2 : index + 3])
        if last.after_dash and not goes_on and abs(first.card // 4 - last.card // 4) > 1:
            raise BadInput(
                f"{card_code(first.card)}-{card_code(last.card)} may be two cards or a range. "
                "Write every card, with spaces between them."
            )

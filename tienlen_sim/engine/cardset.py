"""Sets of cards, with repeats for several decks, and arithmetic on them.

A card is bit `4*rank + suit` of a word, so each rank is one hexadecimal digit:

    rank   2    A    K   ...   4    3
    bits  ♥♦♣♠ ♥♦♣♠ ♥♦♣♠ ...  ♥♦♣♠ ♥♦♣♠

`Cards` is four such words. Read across them, the bits of one card count its copies in binary.
One deck uses only the first word and three decks only two; hot loops are compiled without the rest.
A *rank mask* has the lowest bit of a rank's digit set for each rank in it.
"""

import operator
from collections.abc import Iterable, Iterator
from typing import Any

from numba import types
from numba.extending import overload_attribute

from tienlen_sim.cards import TWO, card_symbol, format_cards, parse_cards
from tienlen_sim.engine.native.functions import compiled, inlined, inlined_entry, primitive
from tienlen_sim.engine.native.machine import (
    bit_count,
    highest_bit,
    lower_identity,
    lowest_bit,
    uses_word,
)
from tienlen_sim.engine.native.values import Value
from tienlen_sim.errors import BadInput

FIRST_TWO = 4 * TWO
EACH_RANK = 0x1111111111111
TWOS = 15 << FIRST_TWO
BLACK, RED = 3 * EACH_RANK, 12 * EACH_RANK
_EACH_BYTE = 0x01010101010101


class Card(int):
    """A card. It is also its own place in the order, from 0 (3♠) to 51 (2♥)."""

    __slots__ = ()

    @property
    def rank(self) -> int:
        """0 for a 3, up to 11 for an ace and 12 for a 2."""
        return self >> 2

    @property
    def suit(self) -> int:
        """0 to 3 for ♠ ♣ ♦ ♥."""
        return self & 3

    def __repr__(self) -> str:
        return card_symbol(self)

    def __format__(self, spec: str) -> str:
        """As text, unless a kind of number is asked for."""
        return format(int(self) if spec[-1:].isalpha() else card_symbol(self), spec)

    @staticmethod
    def _native_type() -> Any:
        return types.int64


# In compiled code a card is a bare integer.
overload_attribute(types.int64, "rank")(lambda card: lambda card: card >> 2)
overload_attribute(types.int64, "suit")(lambda card: lambda card: card & 3)


@primitive(lower_identity)
def as_card(card: int | str) -> Card:
    if not isinstance(card, str):
        return Card(card)
    found = parse_cards(card)
    if len(found) != 1:
        raise BadInput(f"{card!r} is not one card.")
    return Card(found[0])


class Cards(Value):
    """Some cards, lowest first. Supports `len`, `in`, `for`, `==`, `+` and `-`."""

    __slots__ = ("_eights", "_fours", "_ones", "_twos")
    _is_words = True
    _ones: int
    _twos: int
    _fours: int
    _eights: int

    def __init__(self, ones: int, twos: int, fours: int, eights: int) -> None:
        self._ones, self._twos, self._fours, self._eights = ones, twos, fours, eights

    @property
    @inlined
    def lowest(self) -> Card:
        if not self:
            raise ValueError("there is no lowest of no cards")
        return as_card(lowest_bit(faces(self)))

    @property
    @inlined
    def highest(self) -> Card:
        if not self:
            raise ValueError("there is no highest of no cards")
        return as_card(highest_bit(faces(self)))

    @inlined
    def count(self, rank: int) -> int:
        """How many of the cards have this rank."""
        return len(self.of_rank(rank))

    @inlined
    def of_rank(self, rank: int) -> "Cards":
        return only(self, 15 << 4 * rank if 0 <= rank <= TWO else 0)

    @inlined
    def above(self, card: int | str) -> "Cards":
        """The cards that are higher than this one."""
        top = as_card(card)
        return only(self, -2 << min(top, 63) if top >= 0 else -1)

    @inlined
    def holds(self, other: "Cards") -> bool:
        """Whether all of `other` is among these cards."""
        return _subtract(self, other)[1] == 0

    @inlined_entry
    def __len__(self) -> int:
        high = bit_count(self._fours) + 2 * bit_count(self._eights)
        return bit_count(self._ones) + 2 * bit_count(self._twos) + 4 * high

    @inlined
    def __bool__(self) -> bool:
        return faces(self) != 0

    @inlined
    def __contains__(self, card: int | str) -> bool:
        bit = as_card(card)
        return 0 <= bit < 52 and faces(self) >> bit & 1 == 1

    @inlined
    def __add__(self, other: "Cards | int") -> "Cards":
        other = as_cards(other)
        carry = self._ones & other._ones
        twos = self._twos ^ other._twos ^ carry
        carry = _majority(self._twos, other._twos, carry)
        fours = self._fours ^ other._fours ^ carry
        carry = _majority(self._fours, other._fours, carry)
        return Cards(self._ones ^ other._ones, twos, fours, self._eights ^ other._eights ^ carry)

    @inlined
    def __sub__(self, other: "Cards | int") -> "Cards":
        """These cards without those of `other`, which need not all be among them."""
        other = as_cards(other)
        if _takes_short_way(self):
            return Cards(self._ones & ~faces(other), 0, 0, 0)
        rest, short = _subtract(self, other)
        return only(rest, ~short)

    def __iter__(self) -> Iterator[Card]:
        left = faces(self)
        while left:
            card = Card(lowest_bit(left))
            left &= left - 1
            yield from [card] * (copies(self, card) if has_repeats(self) else 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cards) and self._equals(other)

    def __hash__(self) -> int:
        return hash((self._ones, self._twos, self._fours, self._eights))

    def __str__(self) -> str:
        return format_cards(tuple(self))

    def __repr__(self) -> str:
        return f"<Cards {self}>"

    @staticmethod
    @inlined
    def _from_int(card: int) -> "Cards":
        if not 0 <= card < 52:
            raise ValueError("a card is a number from 0 to 51")
        return single(card)

    @inlined
    def _equals(self, other: "Cards") -> bool:
        low = self._ones ^ other._ones | self._twos ^ other._twos
        return low | self._fours ^ other._fours | self._eights ^ other._eights == 0

    @inlined
    def _differs(self, other: "Cards") -> bool:
        return not self._equals(other)

    @inlined
    def _is_false(self) -> bool:
        return faces(self) == 0

    @inlined
    def _first(self) -> Card:
        return as_card(lowest_bit(faces(self)))

    @inlined
    def _without(self, first: Card) -> "Cards":
        return self - single(first)


NO_CARDS = Cards(0, 0, 0, 0)


def cards_of(cards: Iterable[int]) -> Cards:
    total = NO_CARDS
    for card in map(operator.index, cards):
        added = Cards._from_int(card)
        if (total._ones & total._twos & total._fours & total._eights) >> card & 1:  # 15 copies
            raise BadInput(f"No table has that many copies of {card_symbol(card)}.")
        total += added
    return total


@primitive(lower_identity)
def as_cards(cards: Cards | int | str | Iterable[int]) -> Cards:
    if isinstance(cards, Cards):
        return cards
    if isinstance(cards, str):
        return cards_of(parse_cards(cards))
    return cards_of(cards if isinstance(cards, Iterable) else [cards])


@inlined
def _majority(first: int, second: int, third: int) -> int:
    return first & second | third & (first | second)


@inlined
def _subtract(cards: Cards, taken: Cards) -> tuple[Cards, int]:
    """Binary subtraction for all 52 counts at once, and the cards that there were too few of."""
    borrow = ~cards._ones & taken._ones
    twos = cards._twos ^ taken._twos ^ borrow
    borrow = _majority(~cards._twos, taken._twos, borrow)
    fours = cards._fours ^ taken._fours ^ borrow
    borrow = _majority(~cards._fours, taken._fours, borrow)
    eights = cards._eights ^ taken._eights ^ borrow
    borrow = _majority(~cards._eights, taken._eights, borrow)
    return Cards(cards._ones ^ taken._ones, twos, fours, eights), borrow


@inlined
def has_repeats(cards: Cards) -> bool:
    return cards._twos | cards._fours | cards._eights != 0


@inlined
def _takes_short_way(cards: Cards) -> bool:
    """With two words, the long way round costs less than guessing wrong about repeats."""
    return uses_word(1) == uses_word(2) and not has_repeats(cards)


@inlined
def is_single(cards: Cards) -> bool:
    return (bit_count(cards._ones) == 1) & (not has_repeats(cards))


@inlined
def from_the_deck(cards: Cards) -> Cards:
    """Cards known to be from this table's decks, so that the compiler may drop unused words."""
    twos, fours = cards._twos * uses_word(1), cards._fours * uses_word(2)
    return Cards(cards._ones, twos, fours, cards._eights * uses_word(3))


@inlined
def faces(cards: Cards) -> int:
    """One bit for each different card."""
    return cards._ones | cards._twos | cards._fours | cards._eights


@inlined
def single(card: int) -> Cards:
    return Cards(1 << card, 0, 0, 0)


@inlined
def only(cards: Cards, wanted: int) -> Cards:
    """Every copy of the cards whose bits are in `wanted`."""
    low, high = cards._ones & wanted, cards._twos & wanted
    return Cards(low, high, cards._fours & wanted, cards._eights & wanted)


@inlined
def copies(cards: Cards, card: int) -> int:
    return len(only(cards, 1 << card))


@inlined
def count_each_rank(bits: int) -> int:
    """Replace each rank's digit with the number of its set bits, by adding neighbours twice."""
    pairs = bits - (bits >> 1 & 5 * EACH_RANK)
    return (pairs & 3 * EACH_RANK) + (pairs >> 2 & 3 * EACH_RANK)


@inlined
def digits_at_least(counts: int, width: int) -> int:
    """The rank mask of digits, up to 8, that reach `width`: adding 8 - width sets their top bit."""
    return (counts + EACH_RANK * (8 - width)) >> 3 & EACH_RANK


@inlined
def ranks_with(cards: Cards, width: int) -> int:
    """The rank mask of ranks that have at least `width` cards."""
    if _takes_short_way(cards):
        return digits_at_least(count_each_rank(cards._ones), min(width, 5))
    return _ranks_with_repeats(cards, width)


@inlined
def _ranks_with_repeats(cards: Cards, width: int) -> int:
    """As `digits_at_least`, with a byte for each count: first the even ranks, then the odd."""
    low = count_each_rank(cards._ones) + 2 * count_each_rank(cards._twos)
    high = count_each_rank(cards._fours) + 2 * count_each_rank(cards._eights)
    digit, lift = 15 * _EACH_BYTE, _EACH_BYTE * (128 - width)
    even = (low & digit) + 4 * (high & digit) + lift
    odd = (low >> 4 & digit) + 4 * (high >> 4 & digit) + lift
    return even >> 7 & _EACH_BYTE | (odd >> 7 & _EACH_BYTE) << 4


@inlined
def rank_span(top_digit: int, ranks: int) -> int:
    """The rank mask of `ranks` ranks in a row, of which the highest starts at bit `top_digit`."""
    return EACH_RANK >> 4 * (13 - ranks) << top_digit + 4 - 4 * ranks


@inlined
def run_ends(held: int, ranks: int) -> int:
    """The bits of `held` that end a row of `ranks` set bits, one rank apart."""
    while ranks > 1:
        held &= held << 4
        ranks -= 1
    return held


@inlined
def longest_run(held: int) -> int:
    """The lowest row of ranks in a rank mask, whole: adding 1 carries through exactly that row."""
    return held & ~(15 * held + (held & -held))


@inlined
def ranks_in_runs(held: int) -> int:
    """The bits of `held` that lie in a row of three or more ranks."""
    ends = held & held << 4 & held << 8
    return ends | ends >> 4 | ends >> 8


@inlined
def lowest_of_each(cards: Cards, span: int, width: int) -> Cards:
    """The `width` lowest cards of each rank in the rank mask `span`, which must have that many."""
    if has_repeats(only(cards, 15 * span)):
        return _lowest_of_each_with_repeats(cards, span, width)
    left = whole = cards._ones & 15 * span
    while width:
        left &= left - span  # clears the lowest bit of every digit
        width -= 1
    return Cards(whole ^ left, 0, 0, 0)


@compiled
def _lowest_of_each_with_repeats(cards: Cards, span: int, width: int) -> Cards:
    taken = NO_CARDS
    for _ in range(width):
        present = faces(cards - taken) & 15 * span
        taken += Cards(present & ~(present - span), 0, 0, 0)
    return taken


@inlined
def suits_of(cards: Cards) -> int:
    """One bit for each suit among the cards."""
    bits = faces(cards)
    bits |= bits >> 32
    bits |= bits >> 16
    bits |= bits >> 8
    return (bits | bits >> 4) & 15

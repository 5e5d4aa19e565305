"""What a seat does on its turn, and the shapes of plays."""

from functools import lru_cache

from tienlen_sim.cards import card_symbol
from tienlen_sim.engine.cardset import FIRST_TWO, Card, Cards, faces, only
from tienlen_sim.engine.native.functions import inlined, inlined_entry
from tienlen_sim.engine.native.machine import choose, highest_bit, lowest_bit
from tienlen_sim.engine.native.values import Value
from tienlen_sim.rules.shapes import SHAPES, Shape

# Zero is no action, so that a slip cannot be taken for a pass.
PLAY, PASSING, PEEK, SNEAK, POCKET = range(1, 6)
_ACTION_BITS = 3

FIRST_SEQUENCE = SHAPES.index(Shape(1, 3))
FIRST_PAIR_RUN = SHAPES.index(Shape(2, 3))
FIRST_TRIPLE_RUN = SHAPES.index(Shape(3, 3))
FIRST_QUAD_RUN = SHAPES.index(Shape(4, 2))
SHAPE_COUNT = len(SHAPES)
# A byte for each width: the number of a run of that width, less its ranks.
_RUN_NUMBERS = sum((SHAPES.index(Shape(width, 3)) - 3) << 8 * width for width in range(1, 5))


class Move(Value):
    """A play, a pass or a cheat. Only `PASS` is false."""

    __slots__ = ("_action", "_eights", "_fours", "_ones", "_twos")
    _ones: int
    _twos: int
    _fours: int
    _eights: int
    _action: int  # with the seat or card that a cheat is about in the higher bits

    def __init__(self, ones: int, twos: int, fours: int, eights: int, action: int) -> None:
        self._ones, self._twos, self._fours, self._eights = ones, twos, fours, eights
        self._action = action

    @staticmethod
    @lru_cache(maxsize=1 << 14)  # far quicker than making the same moves again
    def _rebuild(ones: int, twos: int, fours: int, eights: int, action: int) -> "Move":
        """Keeps `move is PASS` true for a pass that comes from compiled code."""
        return PASS if action == PASSING else Move(ones, twos, fours, eights, action)

    @property
    @inlined
    def cards(self) -> Cards:
        return Cards(self._ones, self._twos, self._fours, self._eights)

    @property
    @inlined
    def is_pass(self) -> bool:
        return self._action == PASSING

    @property
    @inlined_entry
    def size(self) -> int:
        """How many cards it plays."""
        return len(self.cards)

    @property
    @inlined
    def top(self) -> Card:
        """Its highest card. A pass has none."""
        return self.cards.highest

    @property
    @inlined_entry
    def rank(self) -> int:
        """The rank of its highest card, from 0 (a 3) to 12 (a 2); -1 for a pass."""
        return highest_bit(faces(self.cards)) >> 2

    @property
    @inlined_entry
    def length(self) -> int:
        """How many ranks it runs over: 1 for a single or a pair, 3 for 5-6-7, 0 for a pass."""
        return self.rank - (lowest_bit(faces(self.cards)) >> 2) + 1 if self.cards else 0

    @property
    @inlined_entry
    def width(self) -> int:
        """How many cards it has of each rank: 1 for a sequence, 2 for a pair, 0 for a pass."""
        return len(only(self.cards, -1 << 4 * max(self.rank, 0)))

    @property
    @inlined_entry
    def is_twos(self) -> bool:
        """Whether it is made of 2s and nothing else."""
        return FIRST_TWO <= lowest_bit(faces(self.cards)) < 52

    @inlined
    def __bool__(self) -> bool:
        return self._action != PASSING

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._equals(other)

    def __hash__(self) -> int:
        return hash((self.cards, self._action))

    def __str__(self) -> str:
        action, subject = action_of(self), subject_of(self)
        if action == PEEK:
            return f"peek at seat {subject}"
        if action == SNEAK:
            return f"{self.cards}, sneaking {card_symbol(subject)}"
        if action == POCKET:
            return f"pocket {card_symbol(subject)}"
        return "pass" if self.is_pass else str(self.cards)

    def __repr__(self) -> str:
        return "PASS" if self.is_pass else f"<Move {self}>"

    @inlined
    def _equals(self, other: "Move") -> bool:
        return self._action == other._action and self.cards._equals(other.cards)

    @inlined
    def _differs(self, other: "Move") -> bool:
        return not self._equals(other)

    @inlined
    def _is_false(self) -> bool:
        return self._action == PASSING


PASS = Move(0, 0, 0, 0, PASSING)
NO_MOVE = Move(0, 0, 0, 0, 0)


@inlined
def play_of(cards: Cards) -> Move:
    return Move(cards._ones, cards._twos, cards._fours, cards._eights, PLAY)


@inlined
def play_or_pass(cards: Cards) -> Move:
    return play_of(cards) if cards else PASS


@inlined
def cheat(action: int, subject: int, cards: Cards) -> Move:
    packed = action | subject << _ACTION_BITS
    return Move(cards._ones, cards._twos, cards._fours, cards._eights, packed)


@inlined
def action_of(move: Move) -> int:
    return move._action & (1 << _ACTION_BITS) - 1


@inlined
def subject_of(move: Move) -> int:
    return move._action >> _ACTION_BITS


@inlined
def shape_number(width: int, ranks: int) -> int:
    """A shape's place in `SHAPES`."""
    return choose(ranks == 1, width - 1, (_RUN_NUMBERS >> 8 * (width & 7) & 255) + ranks)


@inlined
def width_and_ranks(shape: int) -> tuple[int, int]:
    if shape < FIRST_SEQUENCE:
        return shape + 1, 1
    width = 1 + (shape >= FIRST_PAIR_RUN) + (shape >= FIRST_TRIPLE_RUN) + (shape >= FIRST_QUAD_RUN)
    return width, shape - (_RUN_NUMBERS >> 8 * width & 255)

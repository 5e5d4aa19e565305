"""The shapes of combinations, and the targets of a chop table."""

from typing import NamedTuple

MAX_HAND = 17
_KIND_NAMES = {1: "single", 2: "pair", 3: "triple"}
_RUN_NAMES = {2: "pairs", 3: "triples", 4: "quads"}


class Shape(NamedTuple):
    """`width` cards in each of `ranks` consecutive ranks."""

    width: int
    ranks: int

    def __str__(self) -> str:
        if self.ranks == 1:
            return _KIND_NAMES.get(self.width, f"{self.width} of a kind")
        if self.width == 1:
            return f"sequence of {self.ranks}"
        return f"{self.ranks} {_RUN_NAMES[self.width]}"


class Twos(NamedTuple):
    """A play of `cards` 2s and nothing else."""

    cards: int

    def __str__(self) -> str:
        return "2" * self.cards


# Legal moves are listed in this order, and stored totals number shapes by it: add only at the end.
SHAPES = (
    *(Shape(width, 1) for width in range(1, MAX_HAND + 1)),
    *(Shape(1, ranks) for ranks in range(3, 14)),
    *(Shape(2, ranks) for ranks in range(3, MAX_HAND // 2 + 1)),
    *(Shape(3, ranks) for ranks in range(3, MAX_HAND // 3 + 1)),
    *(Shape(4, ranks) for ranks in range(2, MAX_HAND // 4 + 1)),
)
TARGETS: tuple[Shape | Twos, ...] = (*SHAPES, *(Twos(cards) for cards in range(1, MAX_HAND + 1)))

"""What a deal file holds."""

from dataclasses import dataclass

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB
from tienlen_sim.rules import Rules

MAX_FILE_BYTES = 1 * MB
MAX_DEALS = 100  # as in the longest game
MAX_NAME = 40  # characters

CardNumbers = tuple[int, ...]


class BadLine(BadInput):
    """A line that cannot be read, or that cannot have happened."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line, self.reason = line, reason

    def __str__(self) -> str:
        return f"Line {self.line}: {self.reason}"


@dataclass(frozen=True)
class WrittenMove:
    line: int
    seat: int
    cards: CardNumbers  # none for a pass
    leads: bool = False  # everyone passed first, although these cards would beat the pile


@dataclass(frozen=True)
class WrittenDeal:
    number: int  # from 0
    names: tuple[str, ...]  # by seat
    hands: tuple[CardNumbers | None, ...]  # None where unknown
    hand_lines: tuple[int, ...]
    moves: tuple[WrittenMove, ...]
    # Checking the deal fills these in.
    last_winner: int | None = None  # None if the lowest card opens
    stand_ins: tuple[CardNumbers, ...] = ()  # the hands, with cards that fit for the unknown ones

    @property
    def opener(self) -> int | None:
        """The seat that made the first move."""
        return self.moves[0].seat if self.moves else None

    def played_by(self, seat: int) -> list[int]:
        return [card for move in self.moves if move.seat == seat for card in move.cards]


@dataclass(frozen=True)
class DealFile:
    rules: Rules
    deals: tuple[WrittenDeal, ...]

    @property
    def players(self) -> int:
        return len(self.deals[0].names)

"""Daily scores, players' names and ranks."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tienlen_sim.errors import BadInput
from tienlen_sim.text import printable

LONGEST_NAME = 40


class BadName(BadInput):
    """The text cannot be a name."""


@dataclass(frozen=True)
class Score:
    """A player's first attempt at a day, with every seat's moves to show for it."""

    day: date
    player: str
    points: float
    hinted: bool
    deals: tuple[str, ...]


def read_name(text: str) -> str:
    """A name in the one form in which it is stored, however its accents were typed."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not any(unicodedata.category(c)[0] in "LNPS" for c in name) or len(name) > LONGEST_NAME:
        raise BadName(f"A name has 1 to {LONGEST_NAME} characters, unlike {text[:60]!r}.")
    if hidden := [character for character in name if printable(character) != character]:
        raise BadName(f"A name cannot hold the control character {hidden[0]!a}.")
    return name


def points_text(points: float) -> str:
    return f"{round(points, 2):zg} point{'' if abs(points) == 1 else 's'}"


def ranks(points: Sequence[float]) -> list[int]:
    """Each one's rank, from 1. Ties share the better one."""
    ordered = sorted(round(each, 6) for each in points)
    return [len(ordered) - bisect_right(ordered, round(each, 6)) + 1 for each in points]

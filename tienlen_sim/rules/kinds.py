"""The kinds of value that a setting takes. Each reads a value as people write it."""

import math
import re
import reprlib
import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.text import well_formed

_TRUE = ("true", "yes", "y", "on", "1", "có")
_FALSE = ("false", "no", "n", "off", "0", "không")


def plain_word(text: str) -> str:
    """One spelling of a key or a value: `Last-Player` and `last player` are `last_player`."""
    word = unicodedata.normalize("NFKC", well_formed(text)).strip().casefold()
    return re.sub(r"[\s_\-‐‑–—]+", "_", word)


def without_numpy(value: object) -> object:
    """Python's own number, text or list for one of NumPy's."""
    return value.tolist() if hasattr(value, "tolist") else value


def items_of(value: object) -> list[object]:
    """The entries of a list, which in one word are joined by `+` or commas."""
    value = without_numpy(value)
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[+,]", value) if item.strip()]
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]


def _number_in(value: object) -> float:
    """The number that `value` stands for, or NaN, which is inside no limits."""
    if isinstance(value, bool) or not isinstance(value, str | Real):
        return math.nan
    try:
        return float(value.replace("−", "-") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return math.nan


class Kind(ABC):
    """A type of value with its limits."""

    @property
    def choices(self) -> tuple[Any, ...]:
        """The values that have a name. A kind may take others too."""
        return ()

    @property
    @abstractmethod
    def values(self) -> str:
        """What is allowed, in words."""

    @abstractmethod
    def read(self, key: str, value: object) -> Any:
        """The one hashable form of `value`. Raises BadInput, naming `key`, if there is none."""

    def to_json(self, value: Any) -> Any:
        """A value as plain data, which `read` takes back."""
        return list(value) if isinstance(value, tuple) else value

    def refusal(self, key: str, value: object) -> BadInput:
        return BadInput(f"{key} must be {self.values}, not {reprlib.repr(value)}.")


class Flag(Kind):
    @property
    def choices(self) -> tuple[bool, ...]:
        return (False, True)

    @property
    def values(self) -> str:
        return "true or false"

    def read(self, key: str, value: object) -> bool:
        word = plain_word(str(value))
        if word not in _TRUE + _FALSE:
            raise self.refusal(key, value)
        return word in _TRUE


@dataclass(frozen=True)
class Whole(Kind):
    """A whole number within limits, or the word `besides`."""

    low: int
    high: int
    besides: str | None = None

    @property
    def values(self) -> str:
        numbers = f"a whole number from {self.low} to {self.high}"
        return f"{self.besides} or {numbers}" if self.besides else numbers

    def read(self, key: str, value: object) -> int | str:
        if isinstance(value, str) and plain_word(value) == self.besides:
            return plain_word(value)
        number = _number_in(value)
        if not (self.low <= number <= self.high and number.is_integer()):
            raise self.refusal(key, value)
        return int(number)


@dataclass(frozen=True)
class Number(Kind):
    low: int
    high: int

    @property
    def values(self) -> str:
        return f"a number from {self.low} to {self.high}"

    def read(self, key: str, value: object) -> float:
        number = self._number(value)
        if not self.low <= number <= self.high:
            raise self.refusal(key, value)
        return number + 0.0  # -0.0 becomes 0.0

    def _number(self, value: object) -> float:
        return _number_in(value)


@dataclass(frozen=True)
class Chance(Number):
    """A probability, which may be written as a percentage."""

    low: int = 0
    high: int = 1

    def _number(self, value: object) -> float:
        if isinstance(value, str) and value.endswith("%"):
            return _number_in(value[:-1]) / 100
        return _number_in(value)


class Choice(Kind):
    """One of a few names."""

    def __init__(self, *names: str) -> None:
        self._names = names

    @property
    def choices(self) -> tuple[str, ...]:
        return self._names

    @property
    def values(self) -> str:
        return f"{', '.join(self._names[:-1])} or {self._names[-1]}"

    def read(self, key: str, value: object) -> Any:
        if not isinstance(value, str):
            raise self.refusal(key, value)
        word = plain_word(value).replace("color", "colour")
        for name in self._names:
            if plain_word(name) == word:
                return name
        raise unknown(f"{key} value", value, self._names)


class Several(Choice):
    """Any of a few names. They are kept in the declared order, so equal sets are equal."""

    @property
    def values(self) -> str:
        return f"a list of any of {', '.join(self.choices)}"

    def read(self, key: str, value: object) -> tuple[str, ...]:
        items = [item for item in items_of(value) if plain_word(str(item)) != "none"]
        named = {Choice.read(self, key, item) for item in items}
        return tuple(name for name in self.choices if name in named)


class Scoring(Choice):
    """A named way to score, or the points for each place."""

    _POINTS = Number(-1000, 1000)

    @property
    def values(self) -> str:
        return f"{', '.join(self.choices)} or a list of the points for each place"

    def read(self, key: str, value: object) -> str | tuple[float, ...]:
        items = items_of(value)
        if len(items) > 1 and not isinstance(value, set | frozenset):
            return tuple(self._POINTS.read(f"Each entry of {key}", item) for item in items)
        name: str = super().read(key, value)
        return name

"""Chop tables: which shapes take which plays, whatever their top card."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules.kinds import Choice, items_of, plain_word
from tienlen_sim.rules.shapes import MAX_HAND, SHAPES, TARGETS, Shape, Twos

ChopTable = Mapping[Shape | Twos, frozenset[Shape]]
# A table as `Rules` holds it: hashable, and in the order of TARGETS and SHAPES.
ChopRows = tuple[tuple[Shape | Twos, tuple[Shape, ...]], ...]

_QUAD = Shape(4, 1)
_THREE_PAIRS, _FOUR_PAIRS, _FIVE_PAIRS = Shape(2, 3), Shape(2, 4), Shape(2, 5)

_NAMED_TABLES: dict[str, dict[Shape | Twos, set[Shape]]] = {
    "classic": {
        Twos(1): {_QUAD, _THREE_PAIRS},
        Twos(2): {_FOUR_PAIRS},
        Twos(3): {_FIVE_PAIRS},
    },
    "fayetteville": {
        Twos(twos): {Shape(twos + 3, 1), Shape(2, twos + 2)}.intersection(SHAPES)
        for twos in range(1, MAX_HAND - 2)
    },
    "southern": {
        Twos(1): {_THREE_PAIRS, _QUAD, _FOUR_PAIRS},
        Twos(2): {_QUAD, _FOUR_PAIRS},
        _THREE_PAIRS: {_QUAD, _FOUR_PAIRS},
        _QUAD: {_FOUR_PAIRS},
    },
    "northern": {Twos(1): {_QUAD}},
    "none": {},
    "viet-cong": {
        Twos(1): {_QUAD, _THREE_PAIRS},
        Twos(2): {Shape(4, 2), _FIVE_PAIRS},
        Twos(3): {Shape(4, 3), Shape(2, 7)},
    },
}

_SHAPE_NAMED = {str(shape): shape for shape in SHAPES}
_TARGET_NAMED = {str(target): target for target in TARGETS}
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS, 2)}
_OTHER_NAMES = {
    "1 of a kind": "single",
    "2 of a kind": "pair",
    "3 of a kind": "triple",
    "quad": "4 of a kind",
}


def chop_table(chops: str | ChopRows) -> ChopTable:
    """The table for a value of the `chops` setting."""
    rows = _NAMED_TABLES[chops].items() if isinstance(chops, str) else chops
    return MappingProxyType({target: frozenset(shapes) for target, shapes in rows})


def chop_rows(table: ChopTable) -> ChopRows:
    """A table in its one order, without empty rows."""
    return tuple(
        (target, tuple(shape for shape in SHAPES if shape in table[target]))
        for target in sorted(table, key=lambda t: (isinstance(t, Shape), TARGETS.index(t)))
        if table[target]
    )


class Chops(Choice):
    """A named chop table, or the user's own."""

    def __init__(self) -> None:
        super().__init__(*_NAMED_TABLES)

    @property
    def values(self) -> str:
        return f"{', '.join(self.choices)} or a table of your own"

    def read(self, key: str, value: object) -> str | ChopRows:
        if isinstance(value, Mapping):
            return chop_rows(_read_table(key, value)) or "none"
        name: str = super().read(key, value)
        return name

    def to_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return value
        return {str(target): [str(shape) for shape in shapes] for target, shapes in value}


def _read_table(key: str, written: Mapping[object, object]) -> ChopTable:
    table: dict[Shape | Twos, frozenset[Shape]] = {}
    for name, shapes in written.items():
        target = _TARGET_NAMED.get(_shape_name(name))
        if target is None:
            raise BadInput(
                f"Unknown {key} target {str(name)[:80]!r}. Write 2s as '2' or '22', and a shape as "
                "'4 of a kind', '3 pairs' or 'sequence of 5'. Other settings go above the table."
            )
        if target in table:
            raise BadInput(f"{key} lists the target {str(target)!r} twice. Keep one.")
        table[target] = frozenset(_read_shape(key, shape) for shape in items_of(shapes))
    return table


def _read_shape(key: str, written: object) -> Shape:
    if (name := _shape_name(written)) not in _SHAPE_NAMED:
        raise unknown(f"{key} shape", str(written), _SHAPE_NAMED)
    return _SHAPE_NAMED[name]


def _shape_name(written: object) -> str:
    name = " ".join(_DIGITS.get(word, word) for word in plain_word(str(written)).split("_"))
    return _OTHER_NAMES.get(name, name)

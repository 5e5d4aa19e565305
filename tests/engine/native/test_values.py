import sys

import pytest
from numba import njit
from numba.core.errors import TypingError

from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.native.values import Value


class Span(Value):
    """The whole numbers from `start` up to `stop`."""

    start: int
    stop: int

    def __init__(self, start, stop):
        self.start, self.stop = start, stop

    @property
    @inlined
    def last(self) -> int:
        return self.stop - 1

    @compiled
    def moved(self, by: int = 1) -> "Span":
        return Span(self.start + by, self.stop + by)

    def only_in_python(self):
        return self.start

    @staticmethod
    @inlined
    def _from_int(number: int) -> "Span":
        return Span(number, number + 1)

    @inlined
    def __len__(self) -> int:
        return self.stop - self.start

    @inlined
    def __bool__(self) -> bool:
        return self.start < self.stop

    @inlined
    def __contains__(self, number: int) -> bool:
        return self.start <= number < self.stop

    @inlined
    def _equals(self, other: "Span") -> bool:
        return self.start == other.start and self.stop == other.stop

    @inlined
    def _first(self) -> int:
        return self.start

    @inlined
    def _without(self, first: int) -> "Span":
        return Span(first + 1, self.stop)


DIGITS = Span(0, 10)


@entry
def twice_moved(span: Span) -> Span:
    return span.moved().moved(by=10)


@entry
def facts(span: Span) -> tuple[int, int, bool, bool, bool]:
    return span.last, len(span), bool(span), 3 in span, span == DIGITS


@entry
def total(span: Span) -> int:
    found = 0
    for number in span:
        found += number
    return found


@compiled
def end_of(span: Span | int) -> int:
    return span.stop


@entry
def end_of_number(number: int) -> int:
    return end_of(number)


def test_a_value_goes_into_compiled_code_and_a_new_one_comes_out():
    moved = twice_moved(Span(2, 5))
    assert (type(moved), moved.start, moved.stop) == (Span, 13, 16)


def test_properties_operators_and_constants_are_compiled():
    assert facts(Span(0, 10)) == (9, 10, True, True, True)
    assert facts(Span(4, 4)) == (3, 0, False, False, False)


def test_a_loop_goes_on_until_the_value_is_false():
    assert (total(Span(2, 5)), total(Span(2, 2))) == (9, 0)


def test_a_number_becomes_a_value_where_the_annotation_allows_it():
    assert end_of_number(7) == 8


def test_an_object_of_another_class_is_refused():
    with pytest.raises(TypeError, match=r"expected Span, not range\(2, 5\)"):
        twice_moved(range(2, 5))


def test_compiled_code_does_not_see_a_plain_method():
    with pytest.raises(TypingError, match="only_in_python"):
        njit(lambda span: span.only_in_python())(DIGITS)


def test_crossing_the_border_neither_leaks_nor_drops_references():
    span = Span(10**9, 10**10)
    twice_moved(span)

    def counts():
        return [sys.getrefcount(each) for each in (Span, span, span.start)]

    before = counts()
    for _ in range(100):
        twice_moved(span)
    assert counts() == before

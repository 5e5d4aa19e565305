import weakref
from typing import ClassVar

import numpy as np
import pytest
from numba.core.errors import TypingError

from tienlen_sim.engine.native.functions import entry
from tienlen_sim.engine.native.structs import Array, Byte, Struct, inline
from tienlen_sim.engine.native.values import Value


class Spot(Value):
    x: int
    y: int

    def __init__(self, x, y):
        self.x, self.y = x, y


class Link(Struct):
    number: int
    next: "Link"


class Shelf(Struct):
    count: int
    open: bool
    weight: float
    spot: Spot
    marks: Array[Byte] = inline(8)
    links: Array[Link] = inline(2)
    outside: Array[int]


class Sealed(Struct):
    writable: ClassVar[bool] = False
    number: int


@entry
def change(shelf: Shelf) -> None:
    shelf.count += 1
    shelf.open = not shelf.open
    shelf.weight *= 2
    shelf.spot = Spot(shelf.spot.y, shelf.spot.x)
    shelf.marks[7] = shelf.marks[6] - 1
    shelf.links[0].next = shelf.links[1]
    shelf.links[0].next.number = shelf.outside[1]
    shelf.outside[0] = shelf.marks[6]


@entry
def unseal(sealed: Sealed) -> None:
    sealed.number = 1


def test_fields_lie_in_the_order_of_their_annotations():
    assert [field.offset for field in Shelf.fields.values()] == [0, 8, 16, 24, 40, 48, 80]
    assert Shelf.size == 88


@pytest.mark.parametrize("function", [change, change.__wrapped__])
def test_python_and_compiled_code_share_every_kind_of_field(function):
    shelf, outside = Shelf.zeros(), np.array([0, 2**40], np.int64)
    shelf.count, shelf.weight, shelf.spot = -5, 0.75, Spot(1, 2)
    shelf.marks[6], shelf.outside = -3, Array.over(int, outside)
    function(shelf)
    assert (shelf.count, shelf.open, shelf.weight) == (-4, True, 1.5)
    assert (shelf.spot.x, shelf.spot.y) == (2, 1)
    assert [shelf.marks[index] for index in range(8)] == [0, 0, 0, 0, 0, 0, -3, -4]
    assert (shelf.links[0].number, shelf.links[1].number) == (0, 2**40)
    assert shelf.links[0].next.address == shelf.links[1].address
    assert list(outside) == [-3, 2**40]


def test_a_struct_keeps_what_it_points_to_alive_and_no_longer():
    shelf, outside = Shelf.zeros(), np.zeros(2, np.int64)
    shelf.outside, alive = Array.over(int, outside), weakref.ref(outside)
    del outside
    assert alive() is not None
    del shelf
    assert alive() is None


def test_an_object_without_an_address_is_an_error():
    with pytest.raises(AttributeError, match="address"):
        change(None)


def test_compiled_code_cannot_change_a_struct_that_is_not_writable():
    with pytest.raises(TypingError, match="number cannot be changed"):
        unseal(Sealed.zeros())

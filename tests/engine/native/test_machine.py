"""Each primitive is written twice, as Python and as LLVM code. The two must agree."""

import itertools

import numpy as np
import pytest

from tienlen_sim.engine.native import machine
from tienlen_sim.engine.native.functions import entry, primitive
from tienlen_sim.engine.native.structs import Array

WORDS = [0, 1, 6, 2**51, 2**52 - 1, 2**63 - 1, -1, -(2**63), -0x61C8864680B583EB]


@entry
def bits_of(word: int) -> tuple[int, int, int]:
    return machine.bit_count(word), machine.lowest_bit(word), machine.highest_bit(word)


@entry
def arithmetic(left: int, right: int) -> tuple[int, int, int, int]:
    return (
        machine.wrapping_add(left, right),
        machine.wrapping_multiply(left, right),
        machine.shift_unsigned(left, right & 63),
        machine.choose(left < right, left, right),
    )


@entry
def negate_middle(floats: Array[float]) -> None:
    middle = machine.window(floats, 1, 2)
    for index in range(len(middle)):
        middle[index] *= -1


@primitive(machine.lower_copy)
def copy(target: Array[float], source: Array[float], count: int) -> None:
    target.copy_bytes(source, count)


@entry
def copy_two(target: Array[float], source: Array[float]) -> None:
    copy(target, source, 16)


@primitive(machine.lower_call)
def call(address: int, number: int) -> int:
    raise NotImplementedError


@entry
def call_at(address: int, number: int) -> int:
    return call(address, number)


@entry
def inverse(number: int) -> int:
    if number == 0:
        raise ValueError("no inverse")
    return 60 // number


@pytest.mark.parametrize(
    ("word", "expected"), [(0, (0, 64, -1)), (0b10110, (3, 1, 4)), (2**63 - 1, (63, 0, 62))]
)
def test_bits_are_counted_and_found(word, expected):
    assert bits_of(word) == bits_of.__wrapped__(word) == expected


def test_arithmetic_wraps_at_64_bits_on_both_sides():
    assert arithmetic(2**63 - 1, 2) == (1 - 2**63, -2, 2**61 - 1, 2)
    for left, right in itertools.product(WORDS, repeat=2):
        if left >= 0 or right & 63:  # Python keeps an unshifted negative word unsigned
            assert arithmetic(left, right) == arithmetic.__wrapped__(left, right)


@pytest.mark.parametrize("function", [negate_middle, negate_middle.__wrapped__])
def test_a_window_shares_its_memory(function):
    floats = np.arange(4.0)
    function(Array.over(float, floats))
    assert list(floats) == [0, -1, -2, 3]


@pytest.mark.parametrize("function", [copy_two, copy_two.__wrapped__])
def test_a_copy_takes_just_so_many_bytes(function):
    target = np.zeros(3)
    function(Array.over(float, target), Array.over(float, np.ones(3)))
    assert list(target) == [1, 1, 0]


def test_a_call_by_address_brings_back_a_result_or_an_exception():
    whole = inverse.native.whole()
    address = whole.library.get_pointer_to_function(whole.fndesc.llvm_func_name)
    assert call_at(address, 4) == 15
    with pytest.raises(ValueError, match="no inverse"):
        call_at(address, 0)


@entry
def glance(start: int, floats: Array[float]) -> tuple[bool, float]:
    return machine.is_blank(floats, start), machine.fixed_number(floats, start)


@pytest.mark.parametrize("marked", [2, 3, 2 + machine.GLANCE, 3 + machine.GLANCE])
def test_a_glance_sees_just_its_own_elements(marked):
    numbers = np.zeros(machine.FIXED_ROOM)
    numbers[marked] = 0.5
    expected = not 3 <= marked < 3 + machine.GLANCE, numbers[3]
    floats = Array.over(float, numbers)
    assert glance(3, floats) == glance.__wrapped__(3, floats) == expected

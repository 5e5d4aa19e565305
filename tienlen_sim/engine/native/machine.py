"""What the processor does in an instruction or two, and Numba has no words for."""

import ctypes
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import carray, types
from numba.core import cgutils
from numpy.typing import NDArray

from tienlen_sim.engine.native.functions import primitive
from tienlen_sim.engine.native.linking import emit_callee, emit_uses_word
from tienlen_sim.engine.native.structs import WORD, Array, Struct

S = TypeVar("S", bound=Struct)

GLANCE = 16  # see `is_blank`
FIXED_ROOM = 256  # see `fixed_number`
_WORD = ir.IntType(64)
_FALSE = ir.IntType(1)(0)


@primitive(lambda context, builder, sig, arguments: builder.ctpop(arguments[0]))
def bit_count(bits: int) -> int:
    return bits.bit_count()


@primitive(lambda context, builder, sig, arguments: builder.cttz(arguments[0], _FALSE))
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit; 64 if there is none."""
    return (bits & -bits).bit_length() - 1 if bits else 64


@primitive(lambda _, builder, sig, args: builder.sub(_WORD(63), builder.ctlz(args[0], _FALSE)))
def highest_bit(bits: int) -> int:
    """The position of the highest set bit; -1 if there is none."""
    return bits.bit_length() - 1


@primitive(lambda _, builder, sig, args: builder.and_(args[0], builder.sub(args[0], _WORD(1))))
def without_lowest_bit(bits: int) -> int:
    """Also where that bit is the sign, for which Numba's own `- 1` is undefined."""
    return bits & bits - 1


@primitive(lambda context, builder, sig, arguments: builder.lshr(*arguments))
def shift_unsigned(bits: int, places: int) -> int:
    return (bits % 2**64) >> places


@primitive(lambda context, builder, sig, arguments: builder.add(*arguments))
def wrapping_add(left: int, right: int) -> int:
    """Modulo 2⁶⁴. Numba's own `+` and `*` leave overflow undefined."""
    return (left + right + 2**63) % 2**64 - 2**63


@primitive(lambda context, builder, sig, arguments: builder.mul(*arguments))
def wrapping_multiply(left: int, right: int) -> int:
    return (left * right + 2**63) % 2**64 - 2**63


def _lower_choice(_context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
    choice = builder.select(*arguments)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@primitive(_lower_choice)
def choose(condition: bool, if_true: int, if_false: int) -> int:
    """A conditional without a branch, for conditions that the processor cannot predict."""
    return if_true if condition else if_false


@primitive(lambda context, builder, sig, arguments: emit_uses_word(builder, arguments[0]))
def uses_word(index: int) -> bool:
    """False in a whole that is built for fewer words; see `linking`."""
    return True


@primitive(lambda context, builder, sig, arguments: emit_callee(builder))
def merged_callee() -> int:
    """Its address, in a whole that is built for one callee, and else 0; see `linking`."""
    return 0


def _lower_fixed_number(_context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
    floats, index = arguments
    promises = builder.function.args[-1].attributes
    promises.align, promises.dereferenceable = WORD, FIXED_ROOM * WORD
    cell = builder.gep(builder.bitcast(floats, ir.DoubleType().as_pointer()), [index], True)
    number = builder.load(cell)
    number.set_metadata("invariant.load", builder.module.add_metadata([]))
    return number


@primitive(_lower_fixed_number)
def fixed_number(floats: Array[float], index: int) -> float:
    """An element that never changes, which is then read only where it is used.

    The array must be the calling function's last argument, and at least `FIXED_ROOM` long.
    """
    return floats[index]


def _lower_is_blank(_context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
    floats, start = arguments
    first = builder.gep(builder.bitcast(floats, _WORD.as_pointer()), [start])
    words = (builder.load(builder.gep(first, [_WORD(index)])) for index in range(GLANCE))
    return builder.icmp_unsigned("==", reduce(builder.or_, words), _WORD(0))


@primitive(_lower_is_blank)
def is_blank(floats: Array[float], start: int) -> bool:
    """Whether no bit is set in `GLANCE` elements from `start` on."""
    return not any(ctypes.string_at(floats.address + WORD * start, WORD * GLANCE))


def lower_identity(_context: Any, _builder: Any, _sig: Any, arguments: Any) -> Any:
    """For a conversion that only plain Python needs."""
    return arguments[0]


def lower_copy(context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
    """For a function of (target, source, bytes)."""
    cgutils.raw_memcpy(builder, *arguments, 1)
    return context.get_dummy_value()


def lower_call(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    """For a function of (address, *arguments) that calls the compiled function at that address."""
    convention, returns, takes = context.call_conv, sig.return_type, sig.args[1:]
    pointer = convention.get_function_type(returns, takes).as_pointer()
    callee = builder.inttoptr(arguments[0], pointer)
    status, result = convention.call_function(builder, callee, returns, takes, arguments[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def on_stack(struct: type[S]) -> Callable[[], S]:
    """A function that gives room for a struct, not zeroed, which lasts until its caller returns."""

    def lower(_context: Any, builder: Any, _sig: Any, _arguments: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(_WORD, struct.size // WORD))
        return builder.bitcast(room, cgutils.voidptr_t)

    def room() -> S:
        return struct.zeros()

    room.__annotations__["return"] = struct
    return primitive(lower)(room)


def _lower_window(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    floats, start, length = arguments
    first = builder.gep(builder.bitcast(floats, ir.DoubleType().as_pointer()), [start])
    wrapping = sig.return_type(types.CPointer(types.float64), types.int64)
    return context.compile_internal(builder, lambda at, n: carray(at, n), wrapping, [first, length])


@primitive(_lower_window)
def window(floats: Array[float], start: int, length: int) -> NDArray[np.float64]:
    """Part of an array as a NumPy array, which shares its memory."""
    cells = (ctypes.c_double * length).from_address(floats.address + 8 * start)
    vars(cells)["owners"] = floats.owners
    return np.frombuffer(memoryview(cells))

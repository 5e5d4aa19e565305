"""Vectors of 32-bit floats, which live in the processor's vector registers.

They give the same bits on every processor: each operation is one that IEEE 754 rounds exactly,
none is fused with another, and every sum has a fixed order. In plain Python a vector is a NumPy
array, with the same results.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from tienlen_sim.engine.native.structs import Array, Byte, Lanes

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_CACHE_LINE = 64
F = TypeVar("F", bound=Callable[..., Any])

if TYPE_CHECKING:
    Single = float
else:

    class Single(Lanes):
        """One lane, as an element of an `Array`."""

        lanes = 1

        @staticmethod
        def _native_type():
            return types.float32


class Vector(Lanes):
    """Supports `+`, `-`, `*` and `/`, lane by lane, with a vector or a number on the right."""

    @classmethod
    def _native_type(cls) -> "VectorType":
        return VectorType(cls.lanes)

    if TYPE_CHECKING:

        def __add__(self, other: Self | float) -> Self: ...
        def __sub__(self, other: Self | float) -> Self: ...
        def __mul__(self, other: Self | float) -> Self: ...
        def __truediv__(self, other: Self | float) -> Self: ...


class Wide(Vector):
    lanes = 64


class Narrow(Vector):
    lanes = 32


V = TypeVar("V", bound=Vector)


class VectorType(types.Type):  # type: ignore[misc]
    alignment = 4  # or LLVM would expect that of the whole vector

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"vector{lanes}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(_FLOAT, kind.lanes))


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """So many bytes, starting on a cache line, where vectors load fastest."""
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size]


def _numbers(vector: Vector) -> NDArray[np.float32]:
    return cast(NDArray[np.float32], vector)


def _part(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


def _register_arithmetic(function: Callable[..., Any], instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = isinstance(left, VectorType) and (right == left or isinstance(right, types.Float))
        return left if fits else None

    def lower(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
        left, right = arguments
        if isinstance(sig.args[1], types.Float):
            number = context.cast(builder, right, sig.args[1], types.float32)
            first = builder.insert_element(left.type(ir.Undefined), number, _INDEX(0))
            right = _part(builder, first, [0] * left.type.count)
        return getattr(builder, instruction)(left, right)

    type_callable(function)(lambda _context: typer)
    lower_builtin(function, VectorType, types.Any)(lower)


for _name in ("add", "sub", "mul", "truediv"):
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _register_arithmetic(_function, f"f{_name[-3:]}")


def _operation(emit: Callable[..., Any], result: Any = None) -> Callable[[F], F]:
    """For a function of vectors of any one length, which returns another or a `result`."""

    def register(function: F) -> F:
        def one(vector: Any) -> Any:
            return result or vector

        def two(vector: Any, other: Any) -> Any:
            return result or vector

        type_callable(function)(lambda _: one if function.__code__.co_argcount == 1 else two)
        lower_builtin(function, VectorType, types.VarArg(types.Any))(
            lambda _context, builder, _sig, arguments: emit(builder, *arguments)
        )
        return function

    return register


def _emit_is_positive(builder: Any, vector: Any) -> Any:
    return builder.fcmp_ordered(">", vector, vector.type(None))


@_operation(lambda builder, vector: vector.type(None))
def zeros_like(vector: V) -> V:
    return cast(V, np.zeros_like(_numbers(vector)))


@_operation(lambda b, vector, gate: b.select(_emit_is_positive(b, gate), vector, vector.type(None)))
def where_positive(vector: V, gate: V) -> V:
    """The vector where `gate` is above zero, and zero elsewhere."""
    return cast(V, np.where(_numbers(gate) > 0, _numbers(vector), np.float32(0)))


@_operation(lambda b, vector: b.bitcast(_emit_is_positive(b, vector), ir.IntType(64)), types.int64)
def positive_lanes(vector: Wide) -> int:
    """A bit for each lane, set where that lane is above zero."""
    return sum(1 << int(lane) for lane in np.flatnonzero(_numbers(vector) > 0))


def _emit_total(builder: Any, vector: Any) -> Any:
    while half := vector.type.count // 2:
        low, high = (_part(builder, vector, [*range(at, at + half)]) for at in (0, half))
        vector = builder.fadd(low, high)
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


@_operation(_emit_total, types.float64)
def total(vector: Vector) -> float:
    """The sum of the lanes, made by adding the upper half to the lower until one is left."""
    lanes = _numbers(vector)
    while half := len(lanes) // 2:
        lanes = lanes[:half] + lanes[half:]
    return float(lanes[0])


def _emit_square_root(builder: Any, vector: Any) -> Any:
    kind, name = ir.FunctionType(vector.type, [vector.type]), f"llvm.sqrt.v{vector.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


@_operation(_emit_square_root)
def square_root(vector: V) -> V:
    return cast(V, np.sqrt(_numbers(vector)))


def _emit_lanes(builder: Any, vector: Any) -> Any:
    room = cgutils.alloca_once(builder, vector.type)
    room.align = _CACHE_LINE
    builder.store(vector, room, align=_CACHE_LINE)
    return builder.bitcast(room, cgutils.voidptr_t)


@_operation(_emit_lanes, Array._native_type(Single))
def lanes_of(vector: Vector) -> Array[Single]:
    """A copy whose lanes can be indexed. It lasts until the caller returns."""
    return Array.over(Single, _numbers(vector).copy())


def wide_of(lanes: Array[Single]) -> Wide:
    return Array(Wide, lanes.address, lanes.owners)[0]


def bytes_of(array: NDArray[Any]) -> Array[Byte]:
    """The memory of an array in C order."""
    return Array.over(Byte, array)


def _lower_wide_of(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    pointer = context.get_data_type(sig.return_type).as_pointer()
    return builder.load(builder.bitcast(arguments[0], pointer), align=VectorType.alignment)


def _lower_bytes_of(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    array = context.make_array(sig.args[0])(context, builder, arguments[0])
    return builder.bitcast(array.data, cgutils.voidptr_t)


type_callable(wide_of)(lambda _context: lambda lanes: Wide._native_type())
lower_builtin(wide_of, types.Any)(_lower_wide_of)
type_callable(bytes_of)(lambda _context: lambda array: Array._native_type(Byte))
lower_builtin(bytes_of, types.Array)(_lower_bytes_of)

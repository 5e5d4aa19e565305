"""Global arrays that compiled code finds at run time, where Numba would bake them in.

The caller describes each array by some numbers in a list of floats. A compiled function hands that
list to `publish_tables`. From then on each `RuntimeTable` works as a read-only array.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import typeof, types
from numba.core import ir
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import intrinsic

from tienlen_sim.engine.native.functions import primitive
from tienlen_sim.engine.native.linking import TABLES
from tienlen_sim.engine.native.structs import Array

_WORD = llvm.IntType(64)
_FLOATS = llvm.DoubleType().as_pointer()


def is_table(value: object) -> bool:
    """Whether this is an array of numbers, or a tuple that holds one."""
    if isinstance(value, tuple):
        return any(map(is_table, value))
    return type(value) is np.ndarray and value.ndim > 0 and value.dtype.kind in "biuf"


def arrays_in(value: Any) -> Iterator[np.ndarray[Any, Any]]:
    if isinstance(value, tuple):
        for item in value:
            yield from arrays_in(item)
    elif is_table(value):
        yield value


def description(array: np.ndarray[Any, Any]) -> list[int]:
    """Of an array in C order. A float holds any address exactly."""
    return [array.ctypes.data, *array.shape]


class RuntimeTable:
    """Stands for `value` as a global. Its arrays are described from `start` on."""

    def __init__(self, value: Any, start: int) -> None:
        kind = _type_of(value)

        def fetch(_context: Any) -> Any:
            return kind(), lambda context, builder, *_: _emit(context, builder, value, start)

        self.fetch = intrinsic(fetch)


def _type_of(value: Any) -> Any:
    if not is_table(value):
        return typeof(value)
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_type_of(item) for item in value], type(value))
    return typeof(value).copy(layout="C", readonly=True)


def _emit(context: Any, builder: Any, value: Any, start: int) -> Any:
    kind = _type_of(value)
    if not is_table(value):
        return context.get_constant_generic(builder, kind, value)
    if isinstance(value, tuple):
        items = []
        for item in value:
            items.append(_emit(context, builder, item, start))
            start += sum(len(description(array)) for array in arrays_in(item))
        return context.make_tuple(builder, kind, items)
    from numba.np.arrayobj import populate_array  # slow to import, and needed only to compile

    floats = builder.load(_published(builder))
    address, *shape = (
        builder.fptosi(builder.load(builder.gep(floats, [_WORD(start + index)])), _WORD)
        for index in range(1 + value.ndim)
    )
    strides = [_WORD(value.itemsize)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(address, array.data.type)
    populate_array(array, data, shape, strides, itemsize=value.itemsize, meminfo=None)
    return array._getvalue()


def _published(builder: Any) -> Any:
    pointer = builder.module.globals.get(TABLES)
    if pointer is None:
        pointer = llvm.GlobalVariable(builder.module, _FLOATS, TABLES)
        pointer.linkage, pointer.initializer = "weak", _FLOATS(None)
    return pointer


def _lower_publish(context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
    builder.store(builder.bitcast(arguments[0], _FLOATS), _published(builder))
    return context.get_dummy_value()


@primitive(_lower_publish)
def publish_tables(descriptions: Array[float]) -> None:
    """One list at a time for each compiled whole, so its threads must agree on their tables."""


@register_rewrite("before-inference")
class _FetchTables(Rewrite):  # type: ignore[misc]
    """Turns each use of a `RuntimeTable` into a call that fetches it."""

    def match(self, function: Any, block: Any, *_: Any) -> bool:
        self._block = block
        return any(map(_reads_table, block.body))

    def apply(self) -> Any:
        block, body = self._block, []
        for step in block.body:
            if _reads_table(step):
                fetch = block.scope.redefine("$fetch", step.loc)
                source = ir.Global("fetch", step.value.value.fetch, step.loc)
                body.append(ir.Assign(source, fetch, step.loc))
                step.value = ir.Expr.call(fetch, (), (), step.loc)
            body.append(step)
        block.body = body
        return block


def _reads_table(step: Any) -> bool:
    is_global = isinstance(step, ir.Assign) and isinstance(step.value, ir.Global | ir.FreeVar)
    return is_global and isinstance(step.value.value, RuntimeTable)

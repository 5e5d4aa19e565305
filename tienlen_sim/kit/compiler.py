"""Compiling a strategy, with its helpers, into one function that the engine calls by address."""

import hashlib
import warnings
from collections.abc import Iterator, Mapping
from inspect import Parameter, signature
from itertools import dropwhile
from types import CellType, CodeType, FunctionType
from typing import Any, cast

import numpy as np

from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import Native, long_entry, primitive
from tienlen_sim.engine.native.linking import as_part
from tienlen_sim.engine.native.machine import FIXED_ROOM, fixed_number, lower_call
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.native.tables import (
    RuntimeTable,
    arrays_in,
    description,
    is_table,
    publish_tables,
)
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.code_hash import (
    code_hash,
    first_recursive,
    functions_reached,
    helper_in,
    variables_used,
)
from tienlen_sim.kit.compile_errors import USE_THE_VIEW, explain, refusal
from tienlen_sim.kit.numba_extras import extend_numba
from tienlen_sim.kit.parameters import Setting, defaults_of, is_group
from tienlen_sim.kit.strategy import Strategy
from tienlen_sim.kit.unseeded import unseeded_draw
from tienlen_sim.kit.view import View

extend_numba()

_READERS: dict[type, str] = {bool: "{} > 0", int: "int({})", float: "{}"}
_compiled: dict[str, Native] = {}  # machine code lives as long as its entry here


@primitive(lower_call)
def call_strategy(address: int, view: View, values: Array[float]) -> Move:
    return ask(address, view, values)


@long_entry
def ask(address: int, view: View, values: Array[float]) -> Move:
    """The move of the compiled strategy at `address`, given its parameters' values."""
    return call_strategy(address, view, values)


def key_of(strategy: Strategy) -> str:
    """Changes whenever the strategy's compiled code would."""
    function, kinds = strategy._function, [parameter.kind for parameter in strategy._parameters]
    if str in kinds:
        raise BadInput(f"A compiled strategy's parameters cannot be text: {function.__name__}.")
    described = f"{code_hash(function, with_tables=False)}{kinds}"
    return hashlib.sha256(described.encode()).hexdigest()[:24]


def native_of(strategy: Strategy) -> Native:
    function, key = strategy._function, key_of(strategy)
    if key not in _compiled:
        if recursive := first_recursive(function):
            place = recursive.__code__.co_filename, recursive.__code__.co_firstlineno
            raise BadInput(refusal(function, f"{recursive.__name__} calls itself", *place))
        if draw := unseeded_draw(function):
            reason = f"these random numbers would ignore the run's seed; {USE_THE_VIEW}"
            raise BadInput(refusal(function, reason, *draw, advice=""))
        _compiled[key] = Native(_adapter(strategy, f"strategy_{key}"), no_cpython_wrapper=True)
    return _compiled[key]


def address_of(strategy: Strategy, words: int) -> int:
    """Compile the strategy, or load it from the cache."""
    native = native_of(strategy)
    try:
        with warnings.catch_warnings(action="ignore"):
            return native.address(words)
    except Exception as error:
        raise BadInput(explain(strategy._function, error)) from None


def values_for(strategy: Strategy, given: Mapping[str, Setting]) -> Array[float]:
    """What compiled code is called with: its parameters, then where its global arrays are."""
    tables = (array for *_, table in _tables(strategy._function) for array in arrays_in(table))
    arrays = [np.ascontiguousarray(array) for array in tables]
    numbers = [given[parameter.name] for parameter in strategy._parameters]
    numbers += [number for array in arrays for number in description(array)]
    values = Array.over(float, np.array([*numbers, *[0] * FIXED_ROOM], np.float64))
    values.owners.append(arrays)
    return values


def _tables(function: FunctionType) -> Iterator[tuple[FunctionType, str, Any]]:
    for reached in functions_reached(function):
        for name, value in variables_used(reached).items():
            if is_table(value):
                yield reached, name, value


def _adapter(strategy: Strategy, name: str) -> FunctionType:
    """A function that takes parameters and tables at run time, so a change compiles nothing."""
    function = strategy._function
    read = {
        parameter.name: _READERS[parameter.kind].format(f"fixed_number(values, {index})")
        for index, parameter in enumerate(strategy._parameters)
    }
    scope: dict[str, Any] = {"__name__": __name__, "View": View, "Move": Move, "Array": Array}
    tables, start = {}, len(read)
    for reader, variable, value in _tables(function):
        tables[reader, variable] = RuntimeTable(value, start)
        start += sum(len(description(array)) for array in arrays_in(value))
    scope.update(choose=_jit(function, {}, tables, name), publish_tables=publish_tables)
    scope["fixed_number"] = fixed_number
    arguments = ["view"]
    for argument, default in defaults_of(function).items():
        if is_group(default):
            scope[f"group_{argument}"] = type(default)
            read[argument] = (
                f"group_{argument}({', '.join(map(read.__getitem__, default._fields))})"
            )
        arguments.append(f"{argument}={read[argument]}")
    header = f"def {name}(view: View, values: Array[float]) -> Move"
    publish = "publish_tables(values); " if tables else ""
    exec(f"{header}: {publish}return choose({', '.join(arguments)})", scope)
    return cast(FunctionType, scope[name])


def _jit(
    function: FunctionType,
    done: dict[FunctionType, Any],
    tables: Mapping[tuple[FunctionType, str], RuntimeTable],
    prefix: str,
    inline: bool = True,
) -> Any:
    """A compiled copy of the function that calls compiled copies of its helpers."""
    if function in done:
        return done[function]
    scope: dict[str, Any] = {"__name__": __name__}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    code, defaults = _all_positional(function)
    copy = FunctionType(code, scope, None, defaults, cells)
    # Symbols are shared by the whole process, and two versions of a file may be loaded.
    copy.__qualname__ = f"{prefix}.{function.__qualname__}"
    done[function] = as_part(copy, boundscheck=True, error_model="python", forceinline=inline)

    closure = dict(zip(code.co_freevars, cells, strict=True))
    for name, value in variables_used(function).items():
        if helper := helper_in(value):
            value = _jit(helper, done, tables, prefix, inline=not isinstance(value, Strategy))
        value = tables.get((function, name), value)
        if name in closure:
            closure[name].cell_contents = value
        else:
            scope[name] = value
    scope["__name__"] = __name__
    return done[function]


def _all_positional(function: FunctionType) -> tuple[CodeType, tuple[Any, ...]]:
    """Numba mixes up the defaults of keyword-only arguments, so these become ordinary ones."""
    code = function.__code__
    count = code.co_argcount + code.co_kwonlyargcount
    arguments = signature(function, follow_wrapped=False).parameters.values()
    defaults = dropwhile(lambda each: each is Parameter.empty, (a.default for a in arguments))
    return code.replace(co_argcount=count, co_kwonlyargcount=0), tuple(defaults)

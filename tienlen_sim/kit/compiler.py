"""Compiling a strategy, with its helpers, into one function that the engine calls by address."""

import hashlib
import warnings
from contextlib import suppress
from inspect import Parameter, signature
from itertools import dropwhile
from types import CellType, CodeType, FunctionType
from typing import Any, cast

from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import Native, long_entry, primitive
from tienlen_sim.engine.native.linking import as_part
from tienlen_sim.engine.native.machine import lower_call
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.compile_errors import explain, refusal
from tienlen_sim.kit.parameters import defaults_of, is_group
from tienlen_sim.kit.code_hash import (
    code_hash,
    first_recursive,
    globals_used,
    helper_in,
)
from tienlen_sim.kit.strategy import Strategy
from tienlen_sim.kit.numba_extras import extend_numba
from tienlen_sim.kit.view import View

extend_numba()

_compiled: dict[str, Native] = {}  # machine code lives as long as its entry here


@primitive(lower_call)
def call_strategy(address: int, view: View, values: Array[float]) -> Move:
    return ask(address, view, values)


@long_entry
def ask(address: int, view: View, values: Array[float]) -> Move:
    """The move of the compiled strategy at `address`, given its parameters' values."""
    return call_strategy(address, view, values)


def address_of(strategy: Strategy, words: int) -> int:
    """Compile the strategy, or load it from the cache."""
    function = strategy._function
    kinds = [parameter.kind for parameter in strategy._parameters]
    if str in kinds:
        raise BadInput(f"A compiled strategy's parameters cannot be text: {function.__name__}.")
    key = hashlib.sha256(f"{code_hash(function)}{kinds}".encode()).hexdigest()[:24]
    if key not in _compiled:
        if recursive := first_recursive(function):
            place = recursive.__code__.co_filename, recursive.__code__.co_firstlineno
            raise BadInput(refusal(function, f"{recursive.__name__} calls itself", *place))
        _compiled[key] = Native(_adapter(strategy, f"strategy_{key}"), no_cpython_wrapper=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = _compiled[key].whole(words)
    except Exception as error:
        raise BadInput(explain(function, error)) from None
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _adapter(strategy: Strategy, name: str) -> FunctionType:
    """A function that takes the parameters from an array, so that changing one compiles nothing."""
    function = strategy._function
    read = {
        parameter.name: f"{parameter.kind.__name__}(values[{index}])"
        for index, parameter in enumerate(strategy._parameters)
    }
    scope: dict[str, Any] = {"__name__": __name__, "View": View, "Move": Move, "Array": Array}
    scope["choose"] = _jit(function, {}, name)
    arguments = ["view"]
    for argument, default in defaults_of(function).items():
        if is_group(default):
            scope[f"group_{argument}"] = type(default)
            read[argument] = (
                f"group_{argument}({', '.join(map(read.__getitem__, default._fields))})"
            )
        arguments.append(f"{argument}={read[argument]}")
    header = f"def {name}(view: View, values: Array[float]) -> Move"
    exec(f"{header}: return choose({', '.join(arguments)})", scope)
    return cast(FunctionType, scope[name])


def _jit(
    function: FunctionType, done: dict[FunctionType, Any], prefix: str, inline: bool = True
) -> Any:
    """A compiled copy of the function that calls compiled copies of its helpers."""
    if function in done:
        return done[function]
    scope = {"__name__": __name__}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    code, defaults = _all_positional(function)
    copy = FunctionType(code, scope, None, defaults, cells)
    # Symbols are shared by the whole process, and two versions of a file may be loaded.
    copy.__qualname__ = f"{prefix}.{function.__qualname__}"
    done[function] = as_part(copy, boundscheck=True, error_model="python", forceinline=inline)

    def translate(value: object) -> Any:
        helper = helper_in(value)
        return value if helper is None else _jit(helper, done, prefix, helper is value)

    scope.update({name: translate(value) for name, value in globals_used(function).items()})
    scope["__name__"] = __name__
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet, which Numba will report
            cell.cell_contents = translate(original.cell_contents)
    return done[function]


def _all_positional(function: FunctionType) -> tuple[CodeType, tuple[Any, ...]]:
    """Numba mixes up the defaults of keyword-only arguments, so these become ordinary ones."""
    code = function.__code__
    count = code.co_argcount + code.co_kwonlyargcount
    arguments = signature(function, follow_wrapped=False).parameters.values()
    defaults = dropwhile(lambda each: each is Parameter.empty, (a.default for a in arguments))
    return code.replace(co_argcount=count, co_kwonlyargcount=0), tuple(defaults)

"""What a strategy's code refers to: the helpers to compile with it, and the values baked in."""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tienlen_sim.engine.native.cache import source_hash
from tienlen_sim.engine.native.tables import is_table
from tienlen_sim.kit.strategy import Strategy

_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "tienlen_sim"}


def helper_in(value: object) -> FunctionType | None:
    """The user's own function that `value` is, if it is one."""
    function = value._function if isinstance(value, Strategy) else value
    if type(value).__module__.startswith("numba."):  # the user has compiled it with `njit`
        function = getattr(value, "py_func", None)
    if not isinstance(function, FunctionType):
        return None
    return None if (function.__module__ or "").partition(".")[0] in _LIBRARIES else function


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _names(function: FunctionType) -> list[str]:
    return sorted({name for code in codes_in(function.__code__) for name in code.co_names})


@lru_cache(maxsize=4096)  # asked for every entrant of every variant, and slow
def _global_names(code: CodeType) -> list[str]:
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})


def _globals_used(function: FunctionType) -> dict[str, Any]:
    names = _global_names(function.__code__)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def variables_used(function: FunctionType) -> dict[str, Any]:
    """The globals that a function reads, and the variables that it closes over."""
    variables = _globals_used(function)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable has no value yet
            variables[name] = cell.cell_contents
    return variables


def _values_used(function: FunctionType) -> list[Any]:
    return [*variables_used(function).values(), *_fixed_values(function)]


def _fixed_values(function: FunctionType) -> list[Any]:
    """The function's defaults, and what it may read from the user's own modules."""
    variables = [*variables_used(function).values()]
    values = [*variables]
    values += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    opened: list[ModuleType] = []
    for value in values:  # it grows by what may be read from the user's own modules
        is_module = isinstance(value, ModuleType)
        if is_module and value.__name__.partition(".")[0] not in _LIBRARIES and value not in opened:
            opened.append(value)
            values += [vars(value)[name] for name in _names(function) if name in vars(value)]
    return values[len(variables) :]


def functions_reached(function: FunctionType) -> list[FunctionType]:
    """The function, and the user's functions that it can call."""
    found = [function]
    for caller in found:
        for value in _values_used(caller):
            helper = helper_in(value)
            if helper is not None and helper not in found:
                found.append(helper)
    return found


def reaches(function: FunctionType, package: str) -> bool:
    """Whether the function, or a helper of it, uses anything from this package."""
    values = (value for each in functions_reached(function) for value in _values_used(each))
    return any(str(getattr(value, "__module__", "")).startswith(package) for value in values)


def _describe(value: Any, with_tables: bool = True) -> str:
    if isinstance(value, np.ndarray):
        if not with_tables and is_table(value):
            return f"{value.dtype}[{value.ndim}]"
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}{[_describe(item, with_tables) for item in value]}"
    if isinstance(value, frozenset):
        return str(sorted(map(_describe, value)))
    if isinstance(value, type):
        members = [getattr(value, name, "") for name in ("_fields", "_field_defaults")]
        return f"{value.__name__}{members}{list(getattr(value, '__members__', {}).values())}"
    if isinstance(value, CodeType):
        return value.co_name
    if isinstance(value, FunctionType) and "native" in vars(value):
        return f"{value.__name__} {source_hash(value)}"
    if callable(value) or isinstance(value, ModuleType):
        return f"{getattr(value, '__name__', type(value).__name__)}"
    # Containers that can change are the state of a plain strategy, not its code.
    hashing: object = type(value).__hash__
    return type(value).__name__ if hashing in (None, object.__hash__) else repr(value)


def code_hash(function: FunctionType, *, with_tables: bool) -> str:
    """Changes whenever the compiled form of the function would; and, if asked, with its arrays."""
    digest = hashlib.sha256()
    for reached in functions_reached(function):
        for code in codes_in(reached.__code__):
            digest.update(code.co_code + repr((code.co_names, code.co_varnames)).encode())
            digest.update(_describe(code.co_consts).encode())
        digest.update(_describe(tuple(variables_used(reached).values()), with_tables).encode())
        digest.update(_describe(tuple(_fixed_values(reached))).encode())
    return digest.hexdigest()


def first_recursive(function: FunctionType) -> FunctionType | None:
    """A function among those reached that can call itself."""
    for reached in functions_reached(function):
        callees = filter(None, map(helper_in, _values_used(reached)))
        if any(reached in functions_reached(callee) for callee in callees):
            return reached
    return None

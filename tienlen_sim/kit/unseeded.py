"""Finding where a strategy's code draws random numbers that the run's seed does not fix."""

import dis
import inspect
from collections.abc import Iterator
from types import FunctionType, ModuleType

from tienlen_sim.kit.code_hash import codes_in, functions_reached, variables_used

_GENERATORS = ("random", "_random", "numpy.random")


def unseeded_draw(function: FunctionType) -> tuple[str, int] | None:
    """The file and line of the first, in the function or in a helper of it."""
    for reached in functions_reached(function):
        for value, line in _values_named(reached):
            if _is_generator(value):
                return reached.__code__.co_filename, line
    return None


def _values_named(function: FunctionType) -> Iterator[tuple[object, int]]:
    """Its defaults, the outer variables that it reads, and what it takes from modules."""
    variables, first_line = variables_used(function), function.__code__.co_firstlineno
    for parameter in inspect.signature(function, follow_wrapped=False).parameters.values():
        yield parameter.default, first_line
    for code in codes_in(function.__code__):
        value = None
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                value = variables.get(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                value = getattr(value, step.argval, None)
            else:
                value = None
            yield value, (step.positions and step.positions.lineno) or first_line


def _is_generator(value: object) -> bool:
    """Such a module, or one of its functions. Most of those are methods of a hidden generator."""
    owner = getattr(value, "__self__", value)
    home = owner.__name__ if isinstance(owner, ModuleType) else getattr(owner, "__module__", "")
    return any(f"{home}.".startswith(f"{name}.") for name in _GENERATORS)

"""A strategy's parameters: read from its signature, and set from text."""

import inspect
import math
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Annotated, Any

import numpy as np

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules.kinds import Flag

Setting = bool | int | float | str
LARGEST = 2**53  # compiled strategies get their parameters as floats


@dataclass(frozen=True)
class Param:
    """Describes a parameter: `risk: Annotated[float, Param(0, 1, "How bold to be")] = 0.5`."""

    low: float | None = None
    high: float | None = None
    help: str = ""


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    default: Setting
    low: float | None
    high: float | None
    help: str

    def read(self, given: object) -> Setting:
        if self.kind is str:
            return str(given)
        if self.kind is bool:
            return bool(Flag().read(self.name, given))
        number = _number(given)
        low = -LARGEST if self.low is None else self.low
        high = LARGEST if self.high is None else self.high
        if not low <= number <= high or (self.kind is int and number != int(number)):
            kind = "a whole number" if self.kind is int else "a number"
            limits = "" if self.low is None and self.high is None else f" from {low:g} to {high:g}"
            raise BadInput(f"{self.name} must be {kind}{limits}, not {str(given)[:40]!r}.")
        return int(number) if self.kind is int else number


def _number(given: object) -> float:
    try:
        return math.nan if isinstance(given, bool) else float(str(given))
    except ValueError:
        return math.nan


def is_group(default: object) -> bool:
    """A named tuple as a default stands for its fields, which helpers can then share."""
    return isinstance(default, tuple) and hasattr(default, "_fields")


def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The default of each argument after the view."""
    name = function.__name__
    arguments = list(inspect.signature(function).parameters.values())
    if not arguments:
        raise BadInput(f"The strategy {name} must take the view: def {name}(view).")
    for argument in arguments[1:]:
        if argument.default is argument.empty:
            raise BadInput(f"The parameter {argument.name} of the strategy {name} needs a default.")
    return {argument.name: argument.default for argument in arguments[1:]}


def parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    found = tuple(_declared(function, defaults_of(function)))
    if len({parameter.name for parameter in found}) < len(found):
        raise BadInput(f"Two parameters of the strategy {function.__name__} share a name.")
    return found


def _declared(owner: Any, defaults: Mapping[str, Any]) -> Iterator[Parameter]:
    try:
        hints = typing.get_type_hints(owner, include_extras=True)
    except NameError:  # a name imported only for a type checker; the defaults tell the kinds
        hints = {}
    for name, default in defaults.items():
        if is_group(default):
            yield from _declared(type(default), default._asdict())
            continue
        kind, described = hints.get(name), Param()
        if typing.get_origin(kind) is Annotated:
            kind, *extras = typing.get_args(kind)
            described = next((extra for extra in extras if isinstance(extra, Param)), described)
        kind = kind if kind in (bool, int, float, str) else _kind_of(default)
        if kind not in (bool, int, float, str):
            raise BadInput(f"The parameter {name} must be a bool, an int, a float or a str.")
        parameter = Parameter(name, kind, default, described.low, described.high, described.help)
        parameter.read(default)
        yield parameter


def _kind_of(default: object) -> type:
    """A NumPy number counts as Python's."""
    return type(default.item() if isinstance(default, np.generic) else default)


def read_values(
    parameters: tuple[Parameter, ...], given: Mapping[str, object], strategy: str
) -> dict[str, Setting]:
    """A value for every parameter: the one given, or its default."""
    known = {parameter.name.lower(): parameter for parameter in parameters}
    values = {parameter.name: parameter.read(parameter.default) for parameter in parameters}
    for key, value in given.items():
        if not known:
            raise BadInput(f"The strategy {strategy} has no parameters, so {key!r} cannot be set.")
        parameter = known.get(key.strip().lower().replace("-", "_"))
        if parameter is None:
            raise unknown(f"parameter of {strategy}", key, values)
        values[parameter.name] = parameter.read(value)
    return values


def keywords_for(function: Callable[..., Any], values: Mapping[str, Setting]) -> dict[str, Any]:
    return {
        name: default._make(values[field] for field in default._fields)
        if is_group(default)
        else values[name]
        for name, default in defaults_of(function).items()
    }


def with_defaults(function: FunctionType, values: Mapping[str, Setting]) -> FunctionType:
    """A copy with these values as its defaults. Unlike a partial, it can be compiled."""
    given = keywords_for(function, values)
    if given == defaults_of(function):
        return function
    by_keyword = {name: given.pop(name) for name in function.__kwdefaults__ or {}}
    code, closure = function.__code__, function.__closure__
    copy = FunctionType(code, function.__globals__, None, tuple(given.values()), closure)
    copy.__kwdefaults__, copy.__annotations__ = by_keyword, function.__annotations__
    return copy

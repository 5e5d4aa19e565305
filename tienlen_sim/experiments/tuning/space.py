"""Which parameters are searched, and how the optimiser's numbers become their values."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tienlen_sim.errors import BadInput, unknown

if TYPE_CHECKING:
    from tienlen_sim.kit.entrant import Entrant
    from tienlen_sim.kit.parameters import Parameter

MOST_PARAMETERS = 200
_GRID = 200  # a float is rounded to the coarsest power of ten that cuts its range this finely
_LEAST_WHOLE_STEP = 0.7  # so that a quarter of the first candidates try a given neighbour


@dataclass(frozen=True)
class Axis:
    """One searched parameter. The optimiser starts at 0 and first steps about 1 either way."""

    name: str
    kind: type
    start: float
    low: float
    high: float
    step: float

    @classmethod
    def of(cls, parameter: Parameter, start: float, share: float) -> Axis:
        """The first steps are about `share` of the parameter's range."""
        low, high = _range(parameter)
        step = share * (high - low)
        if parameter.kind is not float:
            step = max(step, _LEAST_WHOLE_STEP)
        return cls(parameter.name, parameter.kind, float(start), low, high, step)

    def position(self, coordinate: float) -> float:
        """Reflected at the ends of the range: clipping would hide the way back from beyond one."""
        margin = 0.0 if self.kind is float else 0.5  # each whole value gets an equal stretch
        low, width = self.low - margin, self.high - self.low + 2 * margin
        travelled = (self.start + coordinate * self.step - low) % (2 * width)
        return low + min(travelled, 2 * width - travelled)

    def nearest(self, value: float, coordinate: float) -> float:
        """`coordinate` if it gives this value, and otherwise one that does."""
        if self.value(self.position(coordinate)) == value:
            return coordinate
        return (value - self.start) / self.step

    def value(self, position: float) -> bool | int | float:
        """The nearest value that is short to type."""
        finest = -math.floor(math.log10((self.high - self.low) / _GRID))
        rounded = round(position, finest if self.kind is float else 0) + 0.0  # never -0.0
        value: bool | int | float = self.kind(min(max(rounded, self.low), self.high))
        return value


def choose_parameters(
    entrant: Entrant, only: Iterable[str], hold: Iterable[str], free: bool
) -> list[str]:
    """The names to search: those in `only`, or else the numbers, or failing those the switches."""
    if not entrant.parameters:
        raise BadInput(
            f"{entrant.name} has no parameters to tune. Give it an argument such as "
            "risk: Annotated[float, Param(0, 1)] = 0.5."
        )
    picked, held = _named(entrant, only), _named(entrant, hold)
    for parameter in picked:
        if parameter in held:
            raise BadInput(f"{parameter.name} cannot be both searched and held.")
        if not _is_searchable(parameter):
            raise BadInput(f"{parameter.name} has no range to search. Give it Param(LOW, HIGH).")
    if not free:
        held += _named(entrant, re.findall(r"[:,]\s*([\w-]+)\s*=[^/\\:,]*(?=[:,]|$)", entrant.name))
    left = [each for each in entrant.parameters if _is_searchable(each) and each not in held]
    chosen = picked or [each for each in left if each.kind is not bool] or left
    if not chosen:
        raise BadInput(
            f"{entrant.name} has nothing left to tune: each parameter is held, set after its name "
            "(--free searches those too) or without a range such as Param(0, 1)."
        )
    if len(chosen) > MOST_PARAMETERS:
        raise BadInput(f"Tune at most {MOST_PARAMETERS} parameters at once, not {len(chosen)}.")
    return [parameter.name for parameter in chosen]


def axes_of(entrant: Entrant, names: Sequence[str], step: float) -> list[Axis]:
    return [
        Axis.of(each, float(entrant.values[each.name]), step) for each in _named(entrant, names)
    ]


def _named(entrant: Entrant, lists: Iterable[str]) -> list[Parameter]:
    """The parameters in these comma-separated lists, in the order of their declaration."""
    known = {parameter.name.lower(): parameter for parameter in entrant.parameters}
    wanted = set()
    for name in (name.strip() for names in lists for name in str(names).split(",")):
        if (key := name.lower().replace("-", "_")) not in known:
            names = [parameter.name for parameter in entrant.parameters]
            raise unknown(f"parameter of {entrant.function_name}", name, names)
        wanted.add(key)
    return [parameter for key, parameter in known.items() if key in wanted]


def _range(parameter: Parameter) -> tuple[float, float]:
    if parameter.kind is bool:
        return 0, 1
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    if parameter.kind is int and math.isfinite(high - low):
        return math.ceil(low), math.floor(high)
    return low, high


def _is_searchable(parameter: Parameter) -> bool:
    low, high = _range(parameter)
    return parameter.kind is not str and 0 < high - low < math.inf

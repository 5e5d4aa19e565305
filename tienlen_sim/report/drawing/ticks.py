"""The range of an axis, and as many ticks as its labels have room for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from matplotlib.ticker import MaxNLocator

from tienlen_sim.report.charts import Across, Scale
from tienlen_sim.report.drawing.lettering import SMALL
from tienlen_sim.stats.estimate import Estimate

Limits = tuple[float, float]
Ticks = dict[float, str]

_GAP = 7  # between two labels


def limits_for(found: Iterable[Estimate], scale: Scale, *, from_zero: bool) -> Limits:
    """A range that holds every interval and the scale's mark, with a little air."""
    values = [end for each in found for end in (each.mean, each.low, each.high) if end is not None]
    if scale.mark is not None:
        values += [scale.mark - scale.margin, scale.mark + scale.margin]
    if from_zero or not values:
        values.append(0.0)
    low, high = min(values), max(values)
    air = (high - low) * 0.06 if high - low > 1e-9 else 0.01
    return (low if from_zero and low == 0 else low - air), high + air


def value_ticks(limits: Limits, scale: Scale, most: int) -> Ticks:
    return {
        value: _number(value, percent=scale.percent, signed=scale.signed)
        for value in _round_values(limits, most)
    }


def across_ticks(across: Across, xs: Sequence[float], limits: Limits) -> Ticks:
    if across.names:
        return dict(across.names)
    if across.log:
        powers = range(math.floor(math.log10(limits[0])), math.ceil(math.log10(limits[1])) + 1)
        for steps in ((1,), (1, 2, 5)):
            values = [step * 10**power for power in powers for step in steps]
            if len(inside := [x for x in values if limits[0] <= x <= limits[1]]) >= 3:
                return {x: _short_count(x) for x in inside}
        return {x: f"{x:,.0f}" for x in (xs[0], xs[-1])}
    whole = not across.percent and all(x == int(x) for x in xs)
    values = [x for x in _round_values(limits, 8, whole=whole) if xs[0] <= x <= xs[-1]]
    return {x: _number(x, percent=across.percent) for x in values or xs[:1]}


def spaced(ticks: Ticks, places: Mapping[float, float], room: Limits) -> Ticks:
    """Every tick, or every so many, whose label at its place stays in `room` and off the next."""

    def reach(value: float) -> Limits:
        half = max(map(SMALL.width, ticks[value].split("\n"))) / 2
        return places[value] - half, places[value] + half

    inside = [value for value in ticks if room[0] <= reach(value)[0] <= reach(value)[1] <= room[1]]
    for stride in range(1, len(inside)):
        kept = inside[(inside.index(0) if 0 in inside else 0) % stride :: stride]
        if all(reach(a)[1] + _GAP <= reach(b)[0] for a, b in pairwise(kept)):
            return {value: ticks[value] for value in kept}
    return {value: ticks[value] for value in inside[:1]}


def _round_values(limits: Limits, most: int, *, whole: bool = False) -> list[float]:
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 2)
    values = (round(float(value), 12) for value in locator.tick_values(*limits))
    return [value for value in values if limits[0] <= value <= limits[1]]


def _number(value: float, *, percent: bool, signed: bool = False) -> str:
    digits = f"{abs(value) * (100 if percent else 1):,.8f}".rstrip("0").rstrip(".")
    sign = "−" if value < 0 else "+" if signed and value > 0 else ""
    return f"{sign}{digits}{'%' if percent else ''}"


def _short_count(count: float) -> str:
    size, unit = next(p for p in ((1e9, "B"), (1e6, "M"), (1e3, "k"), (0, "")) if count >= p[0])
    return f"{count / (size or 1):g}{unit}"

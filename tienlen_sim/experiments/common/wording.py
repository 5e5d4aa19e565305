"""Numbers as people read them: as many digits as the interval can support, and no more."""

import math
from collections.abc import Iterable, Sequence

from tienlen_sim.stats.estimate import Estimate

NOTHING = "–"
_MOST_DECIMALS = 6
_NEARLY_EVEN = 1.5  # up to this lopsided, an interval is written as ± its longer side
_ROUGH_DECIMALS = 2  # for a mean that has no interval to go by


def decimals_for(found: Iterable[Estimate], scale: float = 1) -> int:
    """Enough decimals to show the first digit of the widest interval's half-width."""
    widths = [e.high - e.low for e in found if e.low is not None and e.high is not None]
    half = max(widths, default=0) * scale / 2
    least = _ROUGH_DECIMALS if scale == 1 else 1
    if half < 10**-9:
        return least
    return min(max(least, -math.floor(math.log10(half))), _MOST_DECIMALS)


def figure(
    found: Estimate,
    *,
    percent: bool = False,
    signed: bool = False,
    scale: float = 1,
    decimals: int | None = None,
) -> str:
    """`1.85 ±0.02`, `25.1% ±0.3`, or `0.1% (0.0–0.4)` where the interval is lopsided."""
    if found.mean is None:
        return NOTHING
    scale = 100 if percent else scale
    places = decimals_for([found], scale) if decimals is None else decimals
    mean = f"{found.mean * scale:{'+' if signed else ''}z.{places}f}{'%' if percent else ''}"
    if found.low is None or found.high is None or found.high - found.low < 10**-12:
        return mean
    below, above = (found.mean - found.low) * scale, (found.high - found.mean) * scale
    step = 10.0**-places
    shorter, longer = sorted((below, above))
    # "0.0 ±0.1" would suggest that a count could be negative.
    clear_of_zero = found.low < 0 or found.mean * scale >= max(longer, step / 2)
    if shorter > 0 and clear_of_zero and longer <= max(shorter + step, shorter * _NEARLY_EVEN):
        return f"{mean} ±{max(longer, step):.{places}f}"
    # Rounded outward, so that a rare event's interval never looks like none.
    low, high = math.floor(found.low * scale / step), math.ceil(found.high * scale / step - 1e-9)
    between = " to " if low < 0 else "–"  # a dash beside a minus sign is hard to read
    return f"{mean} ({low * step:z.{places}f}{between}{high * step:z.{places}f})"


def share_of(part: float, whole: float) -> str:
    """A percentage that is never rounded to none or to all."""
    share = part / whole
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def ordinal(place: int) -> str:
    endings = {} if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{place}{endings.get(place % 10, 'th')}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def series(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

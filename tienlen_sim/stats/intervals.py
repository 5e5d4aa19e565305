"""Intervals for a ratio and for the difference of two.

Deals within a block share cards and are not independent; buckets of whole blocks are. `span` is
how far one block of a kind never yet seen could differ from the rest. It gives an interval its
width when no bucket differs from another, and 0 declares that none can.
"""

import math

import numpy as np
from scipy.special import gammaincinv, stdtrit

from tienlen_sim.stats.estimate import ALPHA, MIN_BLOCKS, Estimate, Floats, Ratio

_ROUNDING = 1e-12  # sums of split points leave residuals this small where there are none


def estimate(
    ratio: Ratio, *, share: bool = False, span: float = 1.0, alpha: float = ALPHA
) -> Estimate:
    """The ratio of the sums. A `share` lies between 0 and 1, and so does its interval."""
    if not ratio.buckets:
        return Estimate(None)
    if ratio.buckets < MIN_BLOCKS:
        return Estimate(ratio.mean)
    error = standard_error(ratio.residuals, ratio.buckets)
    if (share or span) and _is_rare(ratio):
        low, high = _gamma_interval(ratio, error, alpha)
    elif share and _is_rare(rest := ratio.complement()):
        high, low = (1 - end for end in _gamma_interval(rest, error, alpha))
    else:
        half = _half_width(error, ratio.buckets - 1, span, ratio.trials, alpha)
        low, high = ratio.mean - half, ratio.mean + half
    if share:
        low, high = max(low, 0.0), min(high, 1.0)
    return Estimate(ratio.mean, low, high, error, ratio.buckets - 1)


def difference(
    a: Ratio, b: Ratio, *, paired: bool = True, span: float = 1.0, alpha: float = ALPHA
) -> Estimate:
    """`a` minus `b`. They are `paired` if bucket for bucket they played the same shuffles."""
    if not (a.buckets and b.buckets):
        return Estimate(None)
    mean = _tidy(a.mean - b.mean)
    buckets = min(a.buckets, b.buckets)
    if buckets < MIN_BLOCKS:
        return Estimate(mean)
    if paired:
        error = standard_error(a.residuals - b.residuals, buckets)
    else:
        error = math.hypot(*(standard_error(side.residuals, side.buckets) for side in (a, b)))
    half = _half_width(error, buckets - 1, span, min(a.trials, b.trials), alpha)
    return Estimate(mean, mean - half, mean + half, error, buckets - 1)


def standard_error(residuals: Floats, buckets: int) -> float:
    return _tidy(math.sqrt(float(np.square(residuals).sum()) * buckets / (buckets - 1)))


def _tidy(value: float) -> float:
    return 0.0 if abs(value) < _ROUNDING else value


def _half_width(error: float, freedom: int, span: float, trials: float, alpha: float) -> float:
    if error:
        return float(stdtrit(freedom, 1 - alpha / 2)) * error
    # The likeliest that a different block could be, and still have stayed away this long.
    return span * -math.expm1(math.log(alpha / 2) / trials)


def _is_rare(ratio: Ratio) -> bool:
    """Whether this counts something that at least half of the buckets never saw."""
    seen = int(np.count_nonzero(ratio.amounts))
    return 2 * seen <= ratio.buckets and bool((ratio.amounts >= 0).all())


def _gamma_interval(ratio: Ratio, error: float, alpha: float) -> tuple[float, float]:
    """Fay and Feuer's interval for a sum of rare events of unequal weights.

    Events come in clumps, as one dragon is dealt again under every seating. The upper end allows
    for one more clump: the largest seen or, while few have been seen, up to a whole block.
    """
    seen = int(np.count_nonzero(ratio.amounts))
    clump = max(float(ratio.amounts.max()) / ratio.base, 1 / (ratio.trials * (1 + seen)))
    low = _gamma_quantile(ratio.mean, error**2, alpha / 2) if error else ratio.mean
    return low, _gamma_quantile(ratio.mean + clump, error**2 + clump**2, 1 - alpha / 2)


def _gamma_quantile(mean: float, variance: float, quantile: float) -> float:
    return float(gammaincinv(mean**2 / variance, quantile)) * variance / mean

"""The two quantiles that every summary needs.

SciPy has both, but importing them takes an eighth of a short command. Tests hold these to SciPy's.
Each is Newton's method on a concave function, so it converges from any start. The chances come
from the hypergeometric series of the incomplete beta and gamma functions.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from statistics import NormalDist

from tienlen_sim.stats.estimate import ALPHA

_CLOSE = 1e-7  # after a step this small, the error is about its square
_NEARLY_NORMAL = 10**5  # degrees of freedom


@lru_cache(maxsize=4096)
def students_t(freedom: float, alpha: float = ALPHA) -> float:
    """How many standard errors an ordinary interval reaches to each side."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    t, step = z + (z**3 + z) / (4 * freedom), math.inf
    if freedom > _NEARLY_NORMAL:
        return t
    power = (freedom + 1) / 2
    log_peak = math.lgamma(power) - math.lgamma(freedom / 2) - math.log(math.pi * freedom) / 2
    while abs(step) > _CLOSE * t:
        density = 2 * math.exp(log_peak - power * math.log1p(t * t / freedom))  # of its size
        share = t * t / (freedom + t * t)
        within = t * density * _series(share, lambda n: (power + n) / (1.5 + n))
        step = (1 - alpha - within) / density
        t += step
    return t


def gamma_quantile(mean: float, variance: float, chance: float) -> float:
    """The value that a gamma variable of this mean and variance stays below with this chance."""
    shape = mean**2 / variance
    x, step = max(shape + NormalDist().inv_cdf(chance) * math.sqrt(shape), shape / 4), math.inf
    while x and abs(step) > _CLOSE:
        series = _series(x, lambda n: 1 / (shape + 1 + n))
        log_below = shape * math.log(x) - x - math.lgamma(shape + 1) + math.log(series)
        step = (math.log(chance) - log_below) * series / shape  # in the logarithm of x
        x *= math.exp(step)
    return x * variance / mean


def _series(x: float, factor: Callable[[int], float]) -> float:
    """The sum of the terms that start at 1, each x · `factor(n)` times the one before."""
    total, term, numbers = 0.0, 1.0, count()
    while total + term > total:
        total += term
        term *= x * factor(next(numbers))
    return total

"""Intervals for a ratio and for the difference of two.

Deals within a block share cards and are not independent; buckets of whole blocks are. `span` is
how far one block of a kind never yet seen could differ from the rest. It gives an interval its
width when few buckets or none differ from the rest, and 0 declares that none can.
"""

import math
from dataclasses import replace

import numpy as np

from tienlen_sim.stats.estimate import ALPHA, MIN_BLOCKS, Estimate, Floats, Ratio
from tienlen_sim.stats.quantiles import gamma_quantile, students_t

_ROUNDING = 1e-12  # sums of split points leave residuals this small where there are none
_SAME_VALUE = 1e-9
_HARMLESS_SKEWNESS = 0.05
_FEW = 100  # with more buckets that differ, their spread speaks for itself


def estimate(
    ratio: Ratio, *, share: bool = False, span: float = 1.0, alpha: float = ALPHA
) -> Estimate:
    """The ratio of the sums. A `share` lies between 0 and 1, and so does its interval."""
    if not ratio.buckets:
        return Estimate(None)
    if ratio.buckets < MIN_BLOCKS:
        return Estimate(ratio.mean)
    mean, freedom = ratio.mean, ratio.buckets - 1
    error, unseen = standard_error(ratio.residuals, ratio.buckets), 0.0
    if (share or span) and _is_rare(ratio):
        low, high = _gamma_interval(ratio, error, alpha)
    elif share and _is_rare(rest := ratio.complement()):
        high, low = (1 - end for end in _gamma_interval(rest, error, alpha))
    else:
        found = Estimate(mean, error=error, freedom=freedom)
        low, high, unseen = _ends(
            found, ratio.residuals, _own_departures(ratio), span, ratio.trials, alpha
        )
    return bounded(Estimate(mean, low, high, error, freedom, unseen), ratio, share=share)


def bounded(found: Estimate, ratio: Ratio, *, share: bool = False) -> Estimate:
    """An estimate of `ratio`, without the part of its interval where the truth cannot lie."""
    if found.low is None or found.high is None:
        return found
    low = max(found.low, 0.0) if share or _is_count(ratio) else found.low
    return replace(found, low=low, high=min(found.high, 1.0) if share else found.high)


def mean_of(samples: Floats, *, share: bool = False) -> Estimate:
    """Of independent samples."""
    ratio = Ratio(samples, np.ones_like(samples), len(samples), signed=not share)
    return estimate(ratio, share=share)


def difference(
    a: Ratio, b: Ratio, *, paired: bool = True, span: float = 1.0, alpha: float = ALPHA
) -> Estimate:
    """`a` minus `b`. They are `paired` if bucket for bucket they played the same shuffles."""
    if not (a.buckets and b.buckets):
        return Estimate(None)
    mean = tidy(a.mean - b.mean)
    buckets = min(a.buckets, b.buckets)
    if buckets < MIN_BLOCKS:
        return Estimate(mean)
    if paired:
        pulls, weights = a.residuals - b.residuals, (a.bases / a.base + b.bases / b.base) / 2
        error = standard_error(pulls, buckets)
        departures = _departures(mean, a.values - b.values, pulls, weights)
    else:
        error = math.hypot(*(standard_error(side.residuals, side.buckets) for side in (a, b)))
        pulls = np.concatenate([a.residuals, -b.residuals])
        ours, theirs = _own_departures(a), _own_departures(b)
        departures = None if ours is None or theirs is None else np.concatenate([ours, -theirs])
    found = Estimate(mean, error=error, freedom=buckets - 1)
    low, high, unseen = _ends(found, pulls, departures, span, min(a.trials, b.trials), alpha)
    return Estimate(mean, low, high, error, buckets - 1, unseen)


def standard_error(residuals: Floats, buckets: int) -> float:
    return tidy(math.sqrt(float(np.square(residuals).sum()) * buckets / (buckets - 1)))


def tidy(value: float) -> float:
    """Zero for what is only rounding."""
    return 0.0 if abs(value) < _ROUNDING else value


def _ends(
    found: Estimate,
    pulls: Floats,
    departures: Floats | None,
    span: float,
    trials: float,
    alpha: float,
) -> tuple[float, float, float]:
    """Student's interval, widened if few buckets vary or they are skewed; and by how much."""
    mean, error, t = found.mean or 0.0, found.error or 0.0, students_t(found.freedom, alpha)
    half = t * error
    if departures is not None:
        below, above = (max(half, end) for end in _reach(departures, span, trials, alpha))
    else:
        lean = _clear_skewness(pulls, found.freedom + 1) * (t * t + 0.5) * error
        below, above = half + max(-lean, 0), half + max(lean, 0)
    return mean - below, mean + above, max(below, above) - half


def _clear_skewness(pulls: Floats, buckets: float) -> float:
    """The skewness of the mean, less what chance gives to normal buckets.

    `_ends` takes three times Cornish and Fisher's term for it, because the runs that miss are
    those that saw the least of the long tail.
    """
    variance = float(np.square(pulls).sum())
    skewness = float((pulls**3).sum()) / variance**1.5 if variance > _ROUNDING**2 else 0.0
    by_chance = max(math.sqrt(6) / buckets, _HARMLESS_SKEWNESS)
    return math.copysign(max(abs(skewness) - by_chance, 0), skewness)


def _own_departures(ratio: Ratio) -> Floats | None:
    return _departures(ratio.mean, ratio.values, ratio.residuals, ratio.bases / ratio.base)


def _departures(mean: float, values: Floats, pulls: Floats, weights: Floats) -> Floats | None:
    """What each unusual bucket adds to the mean. None unless most buckets have one same value."""
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return None
    usual = known[len(known) // 2]
    differs = (weights > 0) & ~(np.abs(values - usual) < _SAME_VALUE)
    if np.count_nonzero(differs) > min(np.count_nonzero(weights) / 2, _FEW):
        return None
    return np.asarray((pulls + (mean - usual) * weights)[differs])


def _reach(departures: Floats, span: float, trials: float, alpha: float) -> tuple[float, float]:
    """How far below and above its mean the truth may lie.

    The gains and the losses are each a sum of rare events, with a gamma interval. Their ends are
    joined by Zou and Donner's rule (MOVER).
    """
    if not len(departures):
        # The likeliest that a different block could be, and still have stayed away this long.
        half = span * -math.expm1(math.log(alpha / 2) / trials)
        return half, half
    clump = max(float(np.abs(departures).max()), span / (trials * math.sqrt(1 + len(departures))))

    def room(events: Floats) -> tuple[float, float]:
        total = float(events.sum())
        low, high = _gamma_ends(total, float(events @ events), clump, alpha)
        return total - low, high - total

    fewer_gains, more_gains = room(departures[departures > 0])
    fewer_losses, more_losses = room(-departures[departures < 0])
    return math.hypot(fewer_gains, more_losses), math.hypot(more_gains, fewer_losses)


def _is_rare(ratio: Ratio) -> bool:
    """Whether this counts something that at least half of the buckets never saw."""
    seen = int(np.count_nonzero(ratio.amounts))
    return 2 * seen <= ratio.buckets and _is_count(ratio)


def _is_count(ratio: Ratio) -> bool:
    return not ratio.signed and bool((ratio.amounts >= 0).all())


def _gamma_interval(ratio: Ratio, error: float, alpha: float) -> tuple[float, float]:
    """Fay and Feuer's interval for a sum of rare events of unequal weights.

    Events come in clumps, as one dragon is dealt again under every seating. The upper end allows
    for one more clump: the largest seen or, while few have been seen, up to a whole block.
    """
    seen = int(np.count_nonzero(ratio.amounts))
    clump = max(float(ratio.amounts.max()) / ratio.base, 1 / (ratio.trials * (1 + seen)))
    return _gamma_ends(ratio.mean, error**2, clump, alpha)


def _gamma_ends(total: float, variance: float, clump: float, alpha: float) -> tuple[float, float]:
    low = gamma_quantile(total, variance, alpha / 2) if variance else total
    if not clump:
        return low, total
    return low, gamma_quantile(total + clump, variance + clump**2, 1 - alpha / 2)

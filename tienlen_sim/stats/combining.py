"""Figures made from several ratios, and the luck of the trainings behind them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tienlen_sim.stats.estimate import Estimate, Ratio
from tienlen_sim.stats.intervals import standard_error, tidy
from tienlen_sim.stats.quantiles import students_t


def pooled(ratios: Sequence[Ratio]) -> Ratio:
    """The ratios' games taken together, bucket by bucket."""
    amounts = np.sum([each.amounts for each in ratios], axis=0)
    return replace(ratios[0], amounts=amounts, bases=np.sum([r.bases for r in ratios], axis=0))


def derived(value: float, slopes: Sequence[tuple[float, Ratio]]) -> Ratio:
    """A smooth function of ratios on the same buckets, as one ratio (the delta method).

    `slopes` pairs each ratio with how fast the function grows with it.
    """
    first = slopes[0][1]
    pulls = np.sum([slope * ratio.residuals for slope, ratio in slopes], axis=0)
    return Ratio(value * first.bases + pulls * first.base, first.bases, first.blocks, signed=True)


def weighted(terms: Sequence[tuple[float, Ratio]]) -> Ratio:
    return derived(sum(weight * ratio.mean for weight, ratio in terms), terms)


def with_training_luck(found: Estimate, groups: Iterable[Sequence[Ratio]]) -> Estimate:
    """Widen an interval that covers only the cards, to cover the players' trainings too.

    A group is one independent set of trainings, with what each of them adds to the figure on the
    same shuffles. Whatever they differ by, beyond what the cards explain, is their luck. That is
    known only roughly, which Welch and Satterthwaite's degrees of freedom allow for.
    """
    if found.mean is None or found.low is None or found.high is None or found.error is None:
        return found
    variance, roughness = found.error**2, 0.0
    for group in (each for each in groups if len(each) > 1):
        count = len(group)
        pulls = np.array([each.residuals for each in group])
        errors = [standard_error(each, pulls.shape[1]) for each in pulls - pulls.mean(axis=0)]
        by_cards = float(np.square(errors).sum()) / (count * (count - 1))
        seen = max(tidy(float(np.std([r.mean for r in group], ddof=1))) ** 2 / count, by_cards)
        variance += seen - by_cards
        roughness += seen**2 / (count - 1)
    if not roughness:
        return found
    freedom = max(min(found.freedom, variance**2 / roughness), 1.0)
    half = students_t(freedom) * math.sqrt(variance)
    low, high = min(found.low, found.mean - half), max(found.high, found.mean + half)
    return replace(found, low=low, high=high, error=math.sqrt(variance), freedom=freedom)

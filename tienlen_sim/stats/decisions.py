"""Deciding between two sides, at a fixed number of blocks or by watching as they come."""

import math
from dataclasses import replace
from typing import Literal

from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.quantiles import students_t

Conclusion = Literal["a", "b", "equivalent", "undecided"]

# Any constants are valid if they are fixed in advance. These make one sequence tightest near 1,000
# blocks, and the other within the first few dozen.
_PRIOR_BLOCKS, _EARLY_PRIOR_BLOCKS = 125, 2
_TO_SPARE = 1.25  # the allowance for unseen blocks falls a little slower while they are few


def verdict(difference: Estimate, margin: float) -> Conclusion:
    """A difference inside the margin is too small to matter, even when it is surely not zero."""
    if difference.within(margin):
        return "equivalent"
    if difference.sign:
        return "a" if difference.sign > 0 else "b"
    return "undecided"


def at_any_time(
    difference: Estimate, blocks: int, alpha: float = ALPHA, *, early: bool = False
) -> Estimate:
    """Widen an interval to a confidence sequence, which holds however often it is looked at.

    An `early` one is far narrower over the first blocks, and a little wider over thousands.
    """
    mean, low, high = difference.mean, difference.low, difference.high
    if mean is None or low is None or high is None or not difference.error:
        return difference
    errors = (_student_mixture if early else _normal_mixture)(blocks, alpha)
    stretch = errors / students_t(difference.freedom, alpha)
    low, high = (mean + (end - mean) * stretch for end in (low, high))
    return replace(difference, low=low, high=high, unseen=difference.unseen * stretch)


def _normal_mixture(blocks: int, alpha: float) -> float:
    """Robbins's half-width, in standard errors.

    It takes the measured variance for the true one. While that is still rough the sequence is very
    wide anyway: ten errors at eight blocks.
    """
    growth = 1 + blocks / _PRIOR_BLOCKS
    return math.sqrt(growth / (growth - 1) * math.log(growth / alpha**2))


def _student_mixture(blocks: int, alpha: float) -> float:
    """Wang and Ramdas's half-width, in standard errors. It allows for an unknown variance."""
    prior, both = _EARLY_PRIOR_BLOCKS, blocks + _EARLY_PRIOR_BLOCKS
    root = (alpha**2 * prior / both) ** (1 / blocks)
    return math.sqrt((blocks - 1) * both * (1 - root) / (both * root - prior))


def growth_to_decide(difference: Estimate, margin: float) -> float | None:
    """About how many times longer a run must be to decide, if the difference stays as it is."""
    mean, low, high = difference.mean, difference.low, difference.high
    if mean is None or low is None or high is None:
        return None
    room = max(abs(mean), margin - abs(mean))  # to clear zero, or to fit inside the margin
    if not room:
        return None
    # Noise falls with the root of the length, and twice the length at which it just fits succeeds
    # about four times in five. The allowance for unseen blocks falls with the length itself.
    noise = math.sqrt(2) * (max(high - mean, mean - low) - difference.unseen)
    unseen = _TO_SPARE * difference.unseen
    return ((noise + math.sqrt(noise**2 + 4 * unseen * room)) / (2 * room)) ** 2

"""Deciding between two sides, at a fixed number of blocks or by watching as they come."""

import math
from dataclasses import replace
from typing import Literal

from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.intervals import students_t

Verdict = Literal["a", "b", "equivalent", "undecided"]

# Makes the sequence tightest near 1,000 blocks. Any constant is valid if it is fixed in advance.
_PRIOR_BLOCKS = 125
_TO_SPARE = 1.25  # the allowance for unseen blocks falls a little slower while they are few


def verdict(difference: Estimate, margin: float) -> Verdict:
    """A difference inside the margin is too small to matter, even when it is surely not zero."""
    if difference.within(margin):
        return "equivalent"
    if difference.sign:
        return "a" if difference.sign > 0 else "b"
    return "undecided"


def at_any_time(difference: Estimate, blocks: int, alpha: float = ALPHA) -> Estimate:
    """Widen an interval to a confidence sequence, which holds however often it is looked at.

    This is Robbins's normal mixture, with the measured variance in place of the true one. While
    that variance is still rough the sequence is very wide anyway: ten errors at eight blocks.
    """
    mean, low, high = difference.mean, difference.low, difference.high
    if mean is None or low is None or high is None or not difference.error:
        return difference
    growth = 1 + blocks / _PRIOR_BLOCKS
    errors = math.sqrt(growth / (growth - 1) * math.log(growth / alpha**2))
    stretch = errors / students_t(difference.freedom, alpha)
    low, high = (mean + (end - mean) * stretch for end in (low, high))
    return replace(difference, low=low, high=high, unseen=difference.unseen * stretch)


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

"""Deciding between two sides, at a fixed number of blocks or by watching as they come."""

import math
from dataclasses import replace
from typing import Literal

from tienlen_sim.stats.estimate import ALPHA, Estimate

Verdict = Literal["a", "b", "equivalent", "undecided"]

# Makes the sequence tightest near 1,000 blocks. Any constant is valid if it is fixed in advance.
_PRIOR_BLOCKS = 125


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
    if difference.mean is None or not difference.error:
        return difference
    growth = 1 + blocks / _PRIOR_BLOCKS
    half = difference.error * math.sqrt(growth / (growth - 1) * math.log(growth / alpha**2))
    return replace(difference, low=difference.mean - half, high=difference.mean + half)


def growth_to_decide(difference: Estimate, margin: float) -> float | None:
    """About how many times longer a run must be to decide, if the difference stays as it is."""
    if difference.mean is None or difference.high is None:
        return None
    size = abs(difference.mean)
    room = max(size, margin - size)  # to clear zero, or to fit inside the margin
    if not room:
        return None
    # Twice the length at which the interval just fits succeeds about four times in five.
    return 2 * ((difference.high - difference.mean) / room) ** 2

"""An estimate, and the ratio of sums over buckets of blocks that it is made from."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05  # an interval misses this often
MIN_BLOCKS = 8  # fewer say too little about their own spread


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval.

    `low` and `high` are None with too few blocks, and `mean` too when there was nothing to
    average. `error` is the standard error, on `freedom` degrees of freedom. Where few blocks
    differ from the rest, or they are skewed, the interval reaches `unseen` further than that asks.
    """

    mean: float | None
    low: float | None = None
    high: float | None = None
    error: float | None = None
    freedom: float = math.inf
    unseen: float = 0.0

    @property
    def sign(self) -> int:
        """+1 or -1 if the whole interval lies on that side of zero, else 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    def __neg__(self) -> "Estimate":
        mean, low, high = (None if x is None else -x for x in (self.mean, self.high, self.low))
        return replace(self, mean=mean, low=low, high=high)

    def within(self, margin: float) -> bool:
        """Whether the whole interval lies within `margin` of zero."""
        if self.low is None or self.high is None:
            return False
        return -margin <= self.low and self.high <= margin

    def as_json(self) -> dict[str, float | None]:
        return {"mean": self.mean, "low": self.low, "high": self.high}


@dataclass(frozen=True, eq=False)
class Ratio:
    """What was counted in each bucket, and out of how many. The buckets hold `blocks` blocks."""

    amounts: Floats
    bases: Floats
    blocks: int
    signed: bool = False  # whether an amount could be negative, even if none is

    @property
    def base(self) -> float:
        return float(self.bases.sum())

    @property
    def count(self) -> int:
        return round(float(self.amounts.sum()))

    @property
    def mean(self) -> float:
        return float(self.amounts.sum()) / self.base

    @property
    def buckets(self) -> int:
        """How many buckets have anything to average."""
        return int(np.count_nonzero(self.bases))

    @property
    def trials(self) -> float:
        """How many independent chances there were to see an event, erring low."""
        return min(self.blocks, self.base) if self.bases.all() else self.buckets

    @property
    def values(self) -> Floats:
        """Each bucket's own ratio, or NaN."""
        return self.amounts / np.where(self.bases, self.bases, np.nan)

    @property
    def residuals(self) -> Floats:
        """How far each bucket pulls the mean, to first order."""
        return (self.amounts - self.mean * self.bases) / self.base

    def complement(self) -> Self:
        """For a share: the share of all the rest."""
        return type(self)(self.bases - self.amounts, self.bases, self.blocks)

    def first(self, buckets: int, blocks: int) -> Self:
        """The ratio as it stood after the first `buckets`, which held `blocks`."""
        return type(self)(self.amounts[:buckets], self.bases[:buckets], blocks, self.signed)

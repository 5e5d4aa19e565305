"""Ratings from who finished ahead of whom, and the ranks and circles among them."""

from itertools import combinations, permutations

import choix
import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from tienlen_sim.stats.estimate import ALPHA, MIN_BLOCKS, Estimate, Floats
from tienlen_sim.stats.multiplicity import holm

RESAMPLES = 200
# Half a win each way for every pair, so that a side that never wins has a finite rating.
_PRIOR_WINS = 0.5


def fit(ahead: Floats) -> Floats:
    """Plackett-Luce log-strengths with mean 0, from `ahead[i, j]`: how often i finished before j.

    Under that model i precedes j with odds of their strengths, whoever else is at the table, so
    breaking each finishing order into all its pairs estimates the same strengths.
    """
    wins = ahead + _PRIOR_WINS
    np.fill_diagonal(wins, 0)
    return np.asarray(choix.ilsr_pairwise_dense(wins, max_iter=10_000), dtype=np.float64)


class Ratings:
    """Ratings from `ahead[bucket, i, j]`, with errors from resampling the buckets."""

    def __init__(self, ahead: Floats, seed: int) -> None:
        self._buckets = len(ahead)
        self._strengths = fit(ahead.sum(axis=0))
        self._resampled: Floats | None = None
        if self._buckets >= MIN_BLOCKS:
            even = np.full(self._buckets, 1 / self._buckets)
            draws = np.random.default_rng(seed).multinomial(self._buckets, even, RESAMPLES)
            self._resampled = np.array([fit(sample) for sample in np.tensordot(draws, ahead, 1)])

    def rating(self, side: int) -> Estimate:
        return self._contrast(np.eye(len(self._strengths))[side])

    def gap(self, a: int, b: int) -> Estimate:
        unit = np.eye(len(self._strengths))
        return self._contrast(unit[a] - unit[b])

    def tiers(self) -> list[list[int]]:
        """The sides, best first, split only where all above are surely better than all below."""
        order = [int(side) for side in np.argsort(-self._strengths.round(9), kind="stable")]
        pairs = list(combinations(order, 2))
        apart = dict(zip(pairs, holm([self.gap(a, b) for a, b in pairs]), strict=True))
        tiers: list[list[int]] = []
        for cut, side in enumerate(order):
            if all(apart[above, below] for above in order[:cut] for below in order[cut:]):
                tiers.append([])
            tiers[-1].append(side)
        return tiers

    def _contrast(self, weights: Floats) -> Estimate:
        if not self._buckets:
            return Estimate(None)
        mean = float(self._strengths @ weights)
        if self._resampled is None:
            return Estimate(mean)
        freedom = self._buckets - 1
        # Resampling n buckets understates their variance by (n - 1) / n.
        error = float((self._resampled @ weights).std(ddof=1) * (self._buckets / freedom) ** 0.5)
        half = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
        return Estimate(mean, mean - half, mean + half, error, freedom)


def circles(beats: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """Every (a, b, c) where a beats b, b beats c and c beats a, once each."""
    return [
        (a, b, c)
        for a, b, c in permutations(range(len(beats)), 3)
        if a < min(b, c) and beats[a, b] and beats[b, c] and beats[c, a]
    ]

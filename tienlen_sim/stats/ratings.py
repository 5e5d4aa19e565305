"""Ratings from who outscored whom, and the ranks and circles among them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, permutations

import choix
import numpy as np
from numpy.typing import NDArray

from tienlen_sim.stats.estimate import ALPHA, MIN_BLOCKS, Estimate, Floats, Ratio
from tienlen_sim.stats.intervals import estimate, tidy
from tienlen_sim.stats.multiplicity import holm
from tienlen_sim.stats.quantiles import students_t

RESAMPLES = 200
# Half a win each way for every pair, so that a side that never wins has a finite rating.
_PRIOR_WINS = 0.5
_RATING_PER_LEAD = 2  # near even, the log-odds of a meeting grow twice as fast as wins less losses


def fit(ahead: Floats, prior_wins: float = _PRIOR_WINS) -> Floats:
    """Plackett-Luce log-strengths with mean 0, from `ahead[i, j]`: how often i outscored j.

    Under that model i precedes j with odds of their strengths, whoever else is at the table, so
    breaking each finishing order into all its pairs estimates the same strengths.
    """
    wins = ahead + prior_wins
    np.fill_diagonal(wins, 0)
    return np.asarray(choix.ilsr_pairwise_dense(wins, max_iter=10_000), dtype=np.float64)


class Ratings:
    """Ratings from `ahead[bucket, i, j]`, with errors from resampling the buckets."""

    def __init__(self, ahead: Floats, seed: int, blocks: int | None = None) -> None:
        self._buckets = len(ahead)
        self._strengths = fit(ahead.sum(axis=0))
        self._resampled: Floats | None = None
        if self._buckets >= MIN_BLOCKS:
            even = np.full(self._buckets, 1 / self._buckets)
            draws = np.random.default_rng(seed).multinomial(self._buckets, even, RESAMPLES)
            self._resampled = np.array([fit(sample) for sample in np.tensordot(draws, ahead, 1)])
            self._unseen = _unseen(ahead, blocks or self._buckets)

    def rating(self, side: int) -> Estimate:
        return self._contrast(np.eye(len(self._strengths))[side])

    def gap(self, a: int, b: int) -> Estimate:
        unit = np.eye(len(self._strengths))
        return self._contrast(unit[a] - unit[b])

    def tiers(self) -> list[list[int]]:
        return tiers(self._strengths, self.gap)

    def _contrast(self, weights: Floats) -> Estimate:
        if not self._buckets:
            return Estimate(None)
        mean = tidy(float(self._strengths @ weights))
        if self._resampled is None:
            return Estimate(mean)
        freedom = self._buckets - 1
        # Resampling n buckets understates their variance by (n - 1) / n.
        error = float((self._resampled @ weights).std(ddof=1) * (self._buckets / freedom) ** 0.5)
        unseen = float(self._unseen @ np.abs(weights))
        half = students_t(freedom) * error + unseen
        return Estimate(mean, mean - half, mean + half, tidy(error), freedom, unseen)


def tiers(strengths: Floats, gap: Callable[[int, int], Estimate]) -> list[list[int]]:
    """The sides, best first, split only where all above are surely better than all below."""
    order = [int(side) for side in np.argsort(-strengths.round(9), kind="stable")]
    return split_into_tiers(order, surely_apart(order, gap))


def surely_apart(
    order: Sequence[int], gap: Callable[[int, int], Estimate], alpha: float = ALPHA
) -> dict[tuple[int, int], bool]:
    """Whether each pair differs, with a chance of `alpha` that any is said to and does not."""
    pairs = list(combinations(order, 2))
    return dict(zip(pairs, holm([gap(a, b) for a, b in pairs], alpha), strict=True))


def split_into_tiers(
    order: Sequence[int], apart: Mapping[tuple[int, int], bool]
) -> list[list[int]]:
    found: list[list[int]] = []
    for cut, side in enumerate(order):
        if all(apart[above, below] for above in order[:cut][::-1] for below in order[cut:]):
            found.append([])
        found[-1].append(side)
    return found


def _unseen(ahead: Floats, blocks: int) -> Floats:
    """Each side's allowance for blocks unlike any yet played, which resampling cannot draw."""
    own = np.diagonal(ahead, axis1=1, axis2=2)
    won, lost = (ahead.sum(axis=2) - own).T, (ahead.sum(axis=1) - own).T
    leads = (Ratio(w - x, w + x, blocks, signed=True) for w, x in zip(won, lost, strict=True))
    return np.array([_RATING_PER_LEAD * estimate(lead).unseen for lead in leads])


def circles(beats: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """Every (a, b, c) where a beats b, b beats c and c beats a, once each."""
    return [
        (a, b, c)
        for a, b, c in permutations(range(len(beats)), 3)
        if a < min(b, c) and beats[a, b] and beats[b, c] and beats[c, a]
    ]

"""Which candidates might win, when every figure is uncertain.

A figure comes as many draws: the values that it might have had on other shuffles. The candidates
are ranked in each draw. Where there are several aims, each draw also weighs them in its own way,
so that every part of the trade-off has its turn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.stats.estimate import Floats

Ranks = NDArray[np.intp]  # [candidate, draw], where 0 is the best

TOLL = 0.25  # what each change must bring, in noticeable changes: fewer changes win a tie
_TIE_BREAK = 0.05  # of the other aims, where candidates are level on the one that a draw minds most


@dataclass(frozen=True)
class Scales:
    """What the goal's measures are weighed with."""

    goal: Goal
    base: Floats  # [measure, draw], on the same shuffles as the candidates
    weights: Floats  # [aim, draw]

    def ranks(
        self, draws: Floats, changes: NDArray[np.intp], out: NDArray[np.bool_] | bool = False
    ) -> Ranks:
        """`draws` is [candidate, measure, draw].

        First come those that meet the requirements and beat the base, and then the nearest misses.
        """
        tolls, known = TOLL * changes[:, None], np.nan_to_num(draws)
        gains = np.array(
            [
                aim.sign * (known[:, at] - self.base[at]) / self.noticeable(at) - tolls
                for at, aim in enumerate(self.goal.aims)
            ]
        )
        shortfall = self._shortfall(known)
        shortfall += tolls * (shortfall > 0) + np.maximum(-gains.max(axis=0), 0)
        shortfall[np.isnan(draws).any(axis=1) | out] = np.inf
        return np.argsort(np.lexsort((self._regret(gains), shortfall), axis=0), axis=0)

    def noticeable(self, measure: int) -> float:
        return self.goal.measures[measure].noticeable_between(self.base[measure].mean(), 0)

    def _shortfall(self, draws: Floats) -> Floats:
        names = [each.name for each in self.goal.measures]
        total = np.zeros_like(draws[:, 0])
        for each in self.goal.requirements:
            at = names.index(each.measure.name)
            total += np.maximum(each.sign * (each.limit - draws[:, at]), 0) / self.noticeable(at)
        return total

    def _regret(self, gains: Floats) -> Floats:
        """The weighted Chebyshev distance from the best on every aim. A sum would skip hollows."""
        best = gains.mean(axis=2, keepdims=True).max(axis=1, keepdims=True)
        regrets = (best - gains) / np.maximum(best, 1)
        weighed = np.max(regrets * self.weights[:, None], axis=0)
        return np.asarray(weighed + _TIE_BREAK * regrets.sum(axis=0))


def by_promise(ranks: Ranks, counts: NDArray[np.bool_] | bool = True) -> list[int]:
    """The candidates in order. A fair chance of first place is worth more than a sure tenth."""
    promise = np.mean(counts / (1 + ranks), axis=1)
    return [*map(int, np.lexsort((ranks.mean(axis=1), -promise)))]

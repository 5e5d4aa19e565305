"""Keeping the chance of any false finding at 5% when many differences are tested."""

from collections.abc import Sequence

from scipy.special import stdtr

from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.quantiles import students_t


def p_value(difference: Estimate) -> float:
    """The two-sided chance of a difference this large, were the true one zero."""
    if difference.mean is None or difference.error is None:
        return 1.0
    error = difference.error + difference.unseen / students_t(difference.freedom)
    if not error:
        return 0.0 if difference.sign else 1.0
    return 2 * float(stdtr(difference.freedom, -abs(difference.mean) / error))


def holm(differences: Sequence[Estimate], alpha: float = ALPHA) -> list[bool]:
    """Which differences are real, by Holm's step-down method. It needs no independence."""
    chances = [p_value(difference) for difference in differences]
    real = [False] * len(chances)
    for passed, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[index] > alpha / (len(chances) - passed):
            break
        real[index] = True
    return real

"""The two quantiles that every summary needs. `scipy.stats` would take far longer to import."""

from scipy.special import gammaincinv, stdtrit

from tienlen_sim.stats.estimate import ALPHA


def students_t(freedom: float, alpha: float = ALPHA) -> float:
    """How many standard errors an ordinary interval reaches to each side."""
    return -float(stdtrit(freedom, alpha / 2))


def gamma_quantile(mean: float, variance: float, chance: float) -> float:
    """The value that a gamma variable of this mean and variance stays below with this chance."""
    return float(gammaincinv(mean**2 / variance, chance)) * variance / mean

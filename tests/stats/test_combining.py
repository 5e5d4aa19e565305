import numpy as np
import pytest

from tienlen_sim.stats.combining import derived, pooled, weighted, with_training_luck
from tienlen_sim.stats.estimate import Ratio
from tienlen_sim.stats.intervals import difference, estimate

BUCKETS = 32


def ratio(amounts):
    return Ratio(amounts, np.ones(BUCKETS), BUCKETS, signed=True)


def test_a_function_of_a_ratio_has_its_error_times_the_slope():
    plain = ratio(np.random.default_rng(0).normal(3, 1, BUCKETS))
    squared = estimate(derived(plain.mean**2, [(2 * plain.mean, plain)]))
    assert squared.mean == pytest.approx(plain.mean**2)
    assert squared.error == pytest.approx(2 * plain.mean * estimate(plain).error)


def test_a_ratio_minus_itself_is_exactly_zero():
    plain = ratio(np.random.default_rng(0).normal(3, 1, BUCKETS))
    assert not weighted([(1, plain), (-1, plain)]).amounts.any()


@pytest.mark.parametrize("trainings", [2, 4])
@pytest.mark.parametrize("luck", [0, 0.2, 2])
def test_equal_trainings_are_seldom_called_different_however_great_their_luck(trainings, luck):
    random, runs, misses = np.random.default_rng(1), 500, 0
    for _ in range(runs):
        cards = random.normal(0, 1, BUCKETS)
        sides = [
            [
                ratio(cards + random.normal(random.normal(0, luck), 1, BUCKETS))
                for _ in range(trainings)
            ]
            for _ in "ab"
        ]
        misses += bool(with_training_luck(difference(*map(pooled, sides)), sides).sign)
    assert misses / runs <= 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5

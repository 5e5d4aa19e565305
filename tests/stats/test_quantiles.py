import math

import pytest
from scipy import stats

from tienlen_sim.stats.quantiles import gamma_quantile, students_t


@pytest.mark.parametrize("freedom", [7, 7.5, 8, 30, 200, 1023, 10**5, 10**6, math.inf])
@pytest.mark.parametrize("alpha", [0.05, 0.05 / 4, 0.05 / 1326])
def test_students_t_is_scipys(freedom, alpha):
    close = 1e-10 if freedom < 1024 and alpha > 0.01 else 1e-6
    assert students_t(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=close)


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 4])
def test_so_it_is_with_the_little_freedom_of_a_few_trainings(freedom):
    assert students_t(freedom) == pytest.approx(stats.t.isf(0.025, freedom), rel=1e-10)


@pytest.mark.parametrize("shape", [1e-4, 0.01, 0.3, 1, 2.5, 40, 1000, 10**6])
@pytest.mark.parametrize("chance", [0.00002, 0.025, 0.975, 0.99998])
def test_a_gamma_quantile_is_scipys(shape, chance):
    expected = stats.gamma.ppf(chance, shape, scale=3)
    assert gamma_quantile(3 * shape, 9 * shape, chance) == pytest.approx(expected, rel=1e-6)

import math

import pytest

from tienlen_sim.stats.quantiles import gamma_quantile, students_t


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, math.tan(0.475 * math.pi)), (30, 2.042272), (math.inf, 1.959964)]
)
def test_students_t_leaves_a_fortieth_on_each_side(freedom, t):
    assert students_t(freedom) == pytest.approx(t)


def test_a_gamma_variable_whose_mean_is_its_deviation_is_exponential():
    assert gamma_quantile(3, 9, 0.975) == pytest.approx(3 * math.log(40))

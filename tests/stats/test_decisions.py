import numpy as np
import pytest
from scipy import stats

from tienlen_sim.stats.decisions import at_any_time, growth_to_decide, verdict
from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate, Ratio
from tienlen_sim.stats.intervals import difference
from tienlen_sim.stats.multiplicity import holm
from tienlen_sim.stats.ratings import Ratings, circles, fit


def around(mean, error):
    half = float(stats.t.ppf(0.975, 10**6)) * error
    return Estimate(mean, mean - half, mean + half, error, 10**6)


@pytest.mark.parametrize(
    ("difference", "expected"),
    [
        (around(0.3, 0.01), "a"),
        (around(-0.3, 0.01), "b"),
        (around(0.004, 0.0001), "equivalent"),  # surely not zero, and too small to matter
        (around(0.004, 0.02), "undecided"),
        (Estimate(2.0), "undecided"),
    ],
)
def test_a_verdict_goes_by_the_whole_interval(difference, expected):
    assert verdict(difference, margin=0.01) == expected


def test_the_sequence_ends_where_the_mixture_martingale_reaches_twenty():
    blocks, prior = 400, 125
    z = at_any_time(around(0, 1), blocks).high
    martingale = np.sqrt(prior / (prior + blocks)) * np.exp(z**2 * blocks / (2 * (prior + blocks)))
    assert martingale == pytest.approx(1 / 0.05)


@pytest.mark.parametrize("blocks", [MIN_BLOCKS, 40, 1000])
def test_the_early_sequence_ends_where_students_mixture_reaches_twenty(blocks):
    prior = 2
    t = at_any_time(around(0, 1), blocks, early=True).high
    # Blocks whose mean is t errors from zero, and whose squares about that mean average 1.
    mean = t / np.sqrt(blocks - 1)
    total, squares = blocks * mean, (blocks + prior) * blocks * (1 + mean**2)
    martingale = np.sqrt(prior / (prior + blocks)) * (squares / (squares - total**2)) ** (
        blocks / 2
    )
    assert martingale == pytest.approx(1 / 0.05)


def test_the_sequence_is_safe_even_while_the_variance_is_a_rough_guess():
    looks = range(MIN_BLOCKS, 30)
    misses = [2 * stats.t.sf(at_any_time(around(0, 1), n).high, n - 1) for n in looks]
    assert sum(misses) < 0.001


def test_half_the_difference_needs_four_times_the_games():
    large, small = (growth_to_decide(around(mean, 0.1), margin=0) for mean in (0.1, 0.05))
    assert small == pytest.approx(4 * large)
    assert growth_to_decide(around(0, 0.1), margin=0) is None


def test_holm_steps_down_and_stops_at_the_first_failure():
    def with_chances(*chances):
        return [around(stats.norm.isf(chance / 2), 1) for chance in chances]

    # The thresholds are 0.05/4, 0.05/3, 0.05/2 and 0.05.
    assert holm(with_chances(0.04, 0.012, 0.03, 0.016)) == [False, True, False, True]
    assert holm(with_chances(0.04, 0.012, 0.02, 0.016)) == [True] * 4
    assert holm([Estimate(9.0), Estimate(0, 0, 0, 0)]) == [False, False]


def test_finishing_ahead_three_times_in_four_is_a_lead_of_log_three():
    strengths = fit(np.array([[0, 3e6], [1e6, 0]]))
    assert strengths == pytest.approx(np.log(3) * np.array([0.5, -0.5]), abs=1e-5)


def test_a_side_that_never_wins_has_a_finite_rating():
    assert np.isfinite(fit(np.array([[0, 1e7, 1e7], [0, 0, 1e7], [0, 0, 0]]))).all()


def test_equal_sides_share_a_tier():
    scores = np.array([0, 1, 0, -1]) + np.random.default_rng(2).gumbel(size=(50, 20, 4))
    ahead = (scores[..., :, None] > scores[..., None, :]).sum(axis=1).astype(float)
    assert [sorted(tier) for tier in Ratings(ahead, seed=1).tiers()] == [[1], [0, 2], [3]]


def test_sides_that_never_differed_have_ratings_around_zero_and_share_a_tier():
    ratings = Ratings(np.full((40, 3, 3), 10.0), seed=1)
    assert ratings.rating(0).low < -0.1 < ratings.rating(0).mean == 0 < 0.1 < ratings.rating(0).high
    assert ratings.tiers() == [[0, 1, 2]]


def test_four_blocks_that_differ_one_way_are_not_a_finding():
    deals = np.ones(1000)
    gain = difference(*(Ratio(1.0 * (np.arange(1000) < n), deals, 1000) for n in (4, 0)))
    assert holm([gain]) == [False]  # four heads in a row come one time in eight, either way


def test_rock_paper_scissors_is_one_circle_and_a_ladder_is_none():
    assert circles(np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]], bool)) == [(0, 1, 2)]
    assert circles(np.triu(np.ones((4, 4), bool), 1)) == []

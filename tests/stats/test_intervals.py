from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate, Ratio
from tienlen_sim.stats.intervals import difference, estimate


def ratio(amounts, bases=1.0, blocks=None):
    amounts = np.array(amounts, float)
    return Ratio(amounts, np.broadcast_to(bases, amounts.shape) * 1.0, blocks or len(amounts))


SAMPLE = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]
OTHER = [2, 1, 3, 2, 4, 7, 1, 6, 3, 3]


def test_equal_buckets_give_students_interval():
    found = estimate(ratio(SAMPLE))
    expected = stats.ttest_1samp(SAMPLE, 0).confidence_interval()
    assert (found.mean, found.low, found.high) == pytest.approx((3.9, *expected))


@pytest.mark.parametrize("sign", [1, -1])
def test_thirty_blocks_of_which_a_few_count_twenty_times_as_much_are_covered(sign):
    random = np.random.default_rng(1)
    runs = sign * np.where(random.random((1000, 30)) < 0.15, 20, 1) * random.random((1000, 30))
    truth, nothing = sign * (0.15 * 20 + 0.85) / 2, ratio([0] * 30)
    for found in (estimate, lambda each: difference(each, nothing)):
        covered = [e.low <= truth <= e.high for e in (found(ratio(run)) for run in runs)]
        assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_unequal_buckets_give_the_ratio_of_sums_not_the_mean_of_ratios():
    assert estimate(ratio([10] * 9 + [0], [10] * 9 + [1])).mean == pytest.approx(90 / 91)


def test_too_few_blocks_give_a_mean_and_no_interval():
    assert estimate(ratio(SAMPLE[: MIN_BLOCKS - 1])) == Estimate(25 / 7)
    assert estimate(ratio(SAMPLE[:MIN_BLOCKS])).low is not None


def test_buckets_with_nothing_to_average_are_not_evidence():
    assert estimate(ratio([2, 3] + [0] * 98, [1, 1] + [0] * 98)) == Estimate(2.5)
    assert estimate(ratio([0] * 100, 0)) == Estimate(None)


def test_no_events_in_n_blocks_allow_a_rate_of_3_689_in_n():
    found = estimate(ratio([0] * 500, 40, blocks=1000))
    assert (found.mean, found.low) == (0, 0)
    assert found.high == pytest.approx(-np.log(0.025) / 1000)


def test_a_share_that_never_failed_is_not_certain():
    found = estimate(ratio([20] * 100, 20), share=True)
    assert (found.low, found.high) == pytest.approx((1 + np.log(0.025) / 100, 1))


def test_single_rare_events_get_the_exact_poisson_interval():
    found = estimate(ratio([1] * 5 + [0] * 99_995))
    expected = stats.chi2.ppf([0.025, 0.975], [10, 12]) / 2 / 100_000
    assert (found.low, found.high) == pytest.approx(expected, rel=1e-3)


def test_one_event_repeated_in_every_seating_counts_as_one():
    once, repeated = (estimate(ratio([n] + [0] * 99, n)) for n in (1, 24))
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_only_what_cannot_vary_has_no_width():
    constant = ratio([30] * 50, 20)
    fixed, unseen = estimate(constant, span=0), estimate(constant, span=3)
    assert (fixed.low, fixed.high) == (1.5, 1.5)
    assert unseen.high == pytest.approx(1.5 + 3 * (1 - 0.025 ** (1 / 50)))


@pytest.mark.parametrize("amounts", [[1] * 10, [1] * 9 + [2], [1, 2, 3, 1, 2, 3, 0, 0, 90]])
def test_a_count_has_no_low_end_below_zero_and_keeps_its_high_end(amounts):
    count = ratio(amounts, 25)
    found, free = estimate(count), estimate(replace(count, signed=True))
    assert free.low < 0
    assert (found.low, found.high) == (0, free.high)


def test_what_could_be_negative_has_both_ends_though_all_it_saw_was_zero():
    found = estimate(Ratio(np.zeros(50), np.ones(50), 50, signed=True), span=4)
    assert -found.low == found.high == pytest.approx(4 * (1 - 0.025 ** (1 / 50)))


@pytest.mark.parametrize("paired", [True, False])
def test_one_differing_point_leaves_room_for_a_block_of_another_kind(paired):
    found = difference(ratio([31] + [30] * 49, 20), ratio([30] * 50, 20), paired=paired, span=3)
    clump = 3 / (50 * 2**0.5)
    assert found.mean == pytest.approx(0.001)
    assert (found.low, found.high) == pytest.approx((-3.69 * clump, 3.69 * clump), abs=0.005)


def test_a_score_that_left_par_once_is_as_uncertain_as_its_difference_from_par():
    once, par = ratio([31] + [30] * 49, 20), ratio([30] * 50, 20)
    found, gap = estimate(once, span=3), difference(once, par, span=3)
    assert (found.low - 1.5, found.high - 1.5) == pytest.approx((gap.low, gap.high))


def test_a_paired_difference_is_students_paired_interval():
    found = difference(ratio(SAMPLE), ratio(OTHER))
    expected = stats.ttest_rel(SAMPLE, OTHER).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected))


def test_an_unpaired_difference_adds_the_variances():
    found = difference(ratio(SAMPLE), ratio(OTHER), paired=False)
    assert found.error == pytest.approx(np.hypot(stats.sem(SAMPLE), stats.sem(OTHER)))


def test_thirds_summed_in_another_order_differ_by_exactly_zero():
    a, b = ratio([0.1 + 0.2 + 1 / 3] * 20), ratio([1 / 3 + 0.2 + 0.1] * 20)
    assert difference(a, b, span=0).as_json() == {"mean": 0, "low": 0, "high": 0}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=40))
def test_a_shares_interval_holds_its_mean_has_width_and_stays_between_0_and_1(buckets):
    hits, misses = np.array(buckets, float).T
    found = estimate(ratio(hits, hits + misses), share=True)
    if np.count_nonzero(hits + misses) >= MIN_BLOCKS:
        assert 0 <= found.low <= found.mean <= found.high <= 1
        assert found.low < found.high
    else:
        assert found.low is found.high is None


@pytest.mark.parametrize("expected_clumps", [0.3, 2, 8, 40])
def test_rare_events_in_uneven_clumps_are_covered_at_least_95_times_in_100(expected_clumps):
    generator = np.random.default_rng(1)
    blocks, sizes = 200, [1, 1, 2, 6, 24]
    truth = expected_clumps / blocks * np.mean(sizes) / 120
    happened = generator.random((1000, blocks)) < expected_clumps / blocks
    found = [
        estimate(ratio(run, 120)) for run in happened * generator.choice(sizes, happened.shape)
    ]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.95

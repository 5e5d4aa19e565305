"""The measurements of benchmarks/calibration.py, on fewer games."""

from benchmarks.calibration import (
    comparisons,
    coverage,
    false_winners,
    planted_ratings,
    rare_differences,
)


def missed(rates):
    rates = list(rates)
    assert rates
    return [rate for rate in rates if not rate.holds]


def test_intervals_of_a_thousand_short_runs_cover_the_long_runs_value():
    assert missed(coverage(blocks=12, workers=1)) == []


def test_a_difference_in_few_blocks_is_covered_and_not_called_equivalent():
    assert missed(rare_differences(blocks=100, runs=300)) == []


def test_watching_two_random_sides_names_a_winner_at_most_one_time_in_twenty():
    assert missed(false_winners(blocks=120, every=10, players=2, workers=1)) == []


def test_the_sequence_for_slow_strategies_holds_at_every_look():
    assert missed(comparisons("greedy", "random", None, blocks=16, runs=400, workers=1)) == []


def test_a_planted_order_of_ratings_is_recovered():
    assert missed(planted_ratings(runs=10)) == []

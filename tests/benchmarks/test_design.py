"""The benchmark of `design` can fail. No game is played."""

import math

import pytest

from benchmarks.design import Answer, judged

TRUTH = {"best": 100, "close": 103, "barred": math.inf} | {str(n): 120 + n for n in range(20)}


@pytest.mark.parametrize(
    ("answer", "found", "telling"),
    [
        (Answer("close", 5), True, True),
        (Answer("close", 2), False, True),
        (Answer("barred", 5), False, True),
        (None, False, True),
        (Answer("5", 40), True, False),
    ],
)
def test_misses_fail_as_do_intervals_that_would_hold_anything(answer, found, telling):
    near, exact, by_lot = judged(TRUTH, [Answer("best", 5)] * 10 + [answer] * 10, games=1)
    assert (near.met, exact.figure, by_lot.met) == (found, "10", telling)

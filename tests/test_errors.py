"""The hint that comes with a name that is not known."""

import pytest

from tienlen_sim.errors import unknown

CHOICES = ["deal_ends", "deals_per_game", "chops", "frozen"]


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ("frozn", "Did you mean 'frozen'?"),
        ("deals", "Did you mean 'deals_per_game'?"),
        ("chops,frozen", "Give each one separately"),
    ],
)
def test_an_unknown_name_gets_the_likeliest_fix(given, hint):
    assert hint in str(unknown("setting", given, CHOICES))


@pytest.mark.parametrize("given", ["teams", "jokers", "payouts"])
def test_a_name_that_is_like_none_gets_no_hint(given):
    assert "Did you mean" not in str(unknown("setting", given, [*CHOICES, "rotten_payments"]))

import pytest

from tienlen_sim.experiments.common.wording import figure, ordinal, series
from tienlen_sim.stats.estimate import Estimate


@pytest.mark.parametrize(
    ("found", "style", "written"),
    [
        (Estimate(1.8532, 1.8332, 1.8732), {}, "1.85 ±0.02"),
        (Estimate(1.85321, 1.85281, 1.85361), {}, "1.8532 ±0.0004"),
        (Estimate(0.251, 0.248, 0.254), {"percent": True}, "25.1% ±0.3"),
        (Estimate(0.3, 0.2, 0.4), {"signed": True}, "+0.30 ±0.10"),
        (Estimate(4.0, 0.0, 8.2), {"decimals": 1}, "4.0 (0.0–8.2)"),
        (Estimate(0, 0, 0.0037), {}, "0.000 (0.000–0.004)"),
        (Estimate(0, 0, 0.0001), {"decimals": 2}, "0.00 (0.00–0.01)"),
        (Estimate(1, 0.9999, 1), {"percent": True, "decimals": 1}, "100.0% (99.9–100.0)"),
        (Estimate(1.5, 1.4999, 1.5001), {"decimals": 2}, "1.50 ±0.01"),
        (Estimate(0.002, 0.001, 0.003), {"decimals": 2}, "0.00 (0.00–0.01)"),
        (Estimate(1.5, 1.5, 1.5), {}, "1.50"),
        (Estimate(-0.0001), {}, "0.00"),
        (Estimate(0.1, -0.045, 0.6), {"signed": True}, "+0.10 (-0.05 to 0.60)"),
        (Estimate(None), {}, "–"),
    ],
)
def test_a_figure_shows_the_digits_its_interval_supports(found, style, written):
    assert figure(found, **style) == written


def test_places_and_lists_read_as_english():
    assert " ".join(map(ordinal, (1, 2, 3, 11, 13, 22))) == "1st 2nd 3rd 11th 13th 22nd"
    assert [series(items) for items in ("a", "ab", "abc")] == ["a", "a and b", "a, b and c"]

"""Runs stored by the first release. Every later one must open them: never make them anew."""

import json
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tienlen_sim.drivers.counting.counters import score_step

STORED = Path(__file__).with_name("format_1")
KINDS = ["simulate", "compare", "tournament", "effects", "tune"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.usefixtures("without_pngs")
def test_a_run_of_format_1_opens_and_reports(tienlen, tmp_path, kind):
    assert json.loads((STORED / kind / "run.json").read_bytes())["format_version"] == 1
    result = tl.open_run(STORED / kind)
    assert (result.kind, result.seed, result.finished) == (kind, 1, True)
    assert result.summary()["games"] == result.games > 0
    done = tienlen("report", STORED / kind, "--out", "report")
    assert done.status == 0, done.err
    assert "<svg" in (tmp_path / "report" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("settings", "step"),
    [
        ({}, 0.5),
        ({"deals_per_game": 100}, 1),  # 300 points in 512 bars
        ({"deals_per_game": 100, "instant_wins": "dragon"}, 1),  # it has no price
        ({"deals_per_game": 100, "scoring": "cards_left"}, 8),  # 3 × 13 cards a deal
        ({"deals_per_game": 100, "frozen": True}, 8),  # 3, and twice the top price from three seats
    ],
)
def test_the_bars_of_stored_game_scores_keep_their_width(settings, step):
    assert score_step(tl.load_rules(**settings), 4) == step


def test_the_totals_of_format_1_still_mean_what_its_rows_say():
    result = tl.open_run(STORED / "simulate")
    assert len(result.summary()["strategies"]) == 2
    for strategy in result.summary()["strategies"]:
        rows = result.deals.filter(strategy=strategy["name"])
        means = rows.select("points", "chops", first=pl.col("place") == 1).mean().collect()
        reported = strategy["points_per_deal"], strategy["chops_per_deal"], strategy["places"][0]
        assert [estimate["mean"] for estimate in reported] == pytest.approx(means.row(0))

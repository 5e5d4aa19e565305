"""Runs of format 2. Every later release must open them: never make them anew."""

import shutil
from pathlib import Path

import pytest

import tienlen_sim as tl
from tests.runs.support import manifest
from tests.stored.samples import assert_still_says

STORED = Path(__file__).with_name("format_2")


@pytest.mark.parametrize(
    ("kind", "lost"), [("simulate", "deals"), ("compare", "totals"), ("tune", "rounds/0000/totals")]
)
def test_a_run_of_format_2_opens_and_a_lost_part_is_played_the_same(tienlen, tmp_path, kind, lost):
    assert manifest(STORED / kind)["format_version"] == 2
    stored = tl.open_run(STORED / kind)
    assert (stored.kind, stored.seed, stored.finished) == (kind, 1, True)
    shutil.rmtree(shutil.copytree(STORED / kind, tmp_path / "run") / lost)
    assert_still_says(tienlen("resume", "run", "--workers=1", "--json").json(), stored.summary())


def test_the_rows_of_format_2_agree_with_its_totals():
    stored = tl.open_run(STORED / "simulate")
    points = stored.deals.filter(strategy="greedy").collect()["points"].mean()
    assert stored.summary()["strategies"][0]["points_per_deal"]["mean"] == pytest.approx(points)


def test_a_training_of_format_2_opens():
    summary = tl.open_run(STORED / "train").summary()
    assert (summary["kind"], summary["games"], len(summary["curve"])) == ("train", 4000, 9)
    assert summary["gain"]["mean"] == pytest.approx(0.04, abs=0.005)


def test_effects_with_trained_players_and_own_metrics_open():
    result = tl.open_run(STORED / "adapt")
    (variant,) = result.summary()["variants"]
    assert result.finished
    # Three seats of four score by place, and one when only the winner does.
    assert variant["by_itself"]["effects"]["scored"]["mean"] == pytest.approx(1 / 4 - 3 / 4)
    assert variant["adaptation"]["effects"]["won"]["mean"] == 0

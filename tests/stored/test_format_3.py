"""Runs of format 3, and one with forfeits of format 2. Never make them anew."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.runs.support import manifest

STORED = Path(__file__).parent


@pytest.mark.parametrize("sample", ["format_3/deal", "format_3/forfeit", "format_2/forfeit"])
def test_a_run_replays_and_its_lost_rows_are_played_the_same(tienlen, sample):
    run = Path(shutil.copytree(STORED / sample, "run"))
    rows = pl.read_parquet(run / "deals")
    assert tienlen("replay", run, "--game=0-7", "--stored-source").status == 0
    assert tl.open_run(run).moves(stored_source=True).collect().height

    shutil.rmtree(run / "deals")
    assert tienlen("resume", run, "--workers=1", "--stored-source").status == 0
    again = pl.read_parquet(run / "deals")
    assert (again.schema, again.rows()) == (rows.schema, rows.rows())
    assert f"format_{manifest(run)['format_version']}" in sample


def test_a_seat_that_forfeited_could_be_frozen_only_from_format_3_on():
    runs = (tl.open_run(STORED / f"format_{number}/forfeit") for number in (2, 3))
    before, since = (run.deals.filter(fault=3, frozen=1).collect().height for run in runs)
    assert (before, since > 0) == (0, True)

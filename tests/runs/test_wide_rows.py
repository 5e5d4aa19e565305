"""Arithmetic on rows never wraps."""

from pathlib import Path

import polars as pl

import tienlen_sim as tl

STORED = Path(__file__).parents[1] / "stored/format_2/simulate"


def integers_in(frame):
    return {kind for kind in frame.collect_schema().values() if kind.is_integer()}


def test_every_count_that_a_user_is_handed_has_64_bits(tmp_path):
    run = tl.simulate(rules="dem-la", games=50, seed=1, workers=1, out=tmp_path)
    files = pl.scan_parquet(tmp_path / "deals/*.parquet")
    for frame in (run.deals, files, run.hands(), run.moves(), tl.open_run(STORED).deals):
        assert integers_in(frame) == {pl.Int64}
    squares = files.select(pl.col("cards_left") * pl.col("cards_left")).collect()
    assert squares.max().item() == 13 * 13

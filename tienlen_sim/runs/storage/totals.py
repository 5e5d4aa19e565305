"""Totals: sums of the engine's counters over buckets of blocks, which merge across shards."""

from collections.abc import Iterable, Iterator
from io import BytesIO

import polars as pl

SCHEMA = pl.Schema(
    {
        "variant": pl.Int32,
        "bucket": pl.Int32,
        "counter": pl.String,
        "entrant": pl.Int32,
        "key": pl.Int32,
        "value": pl.Float64,
    }
)

# A sum of floats depends on its order, and so on Polars' threads. A sum of fixed-point numbers
# does not, so a run's totals are the same to the last bit on any machine.
_FIXED_POINT = 2.0**60
_ROWS_AT_A_TIME = 50_000


def encode_totals(totals: pl.DataFrame) -> bytes:
    """The file for totals that are in order of bucket."""
    file = BytesIO()
    totals.write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()


def merge_totals(parts: Iterable[tuple[bytes, int]], width: int) -> pl.DataFrame:
    """Totals in buckets of `width` blocks, from files in block order, each with its own width.

    A large table has millions of totals. They are summed some buckets at a time, carrying over the
    last bucket, which may be incomplete, so that memory holds little more than the result.
    """
    closed, pending = [], [SCHEMA.to_frame()]
    for piece in _pieces(parts, width):
        pending.append(piece)
        if sum(map(len, pending)) >= _ROWS_AT_A_TIME:
            sums = _summed(pl.concat(pending))
            is_last = pl.col("bucket") == pl.col("bucket").max()
            closed.append(sums.filter(~is_last))
            pending = [sums.filter(is_last)]
    return pl.concat([*closed, _summed(pl.concat(pending))])


def read_totals(content: bytes) -> pl.DataFrame:
    return pl.read_parquet(content)


def _pieces(parts: Iterable[tuple[bytes, int]], width: int) -> Iterator[pl.DataFrame]:
    for content, part_width in parts:
        part = read_totals(content).with_columns(pl.col("bucket") // (width // part_width))
        yield from part.iter_slices(_ROWS_AT_A_TIME)


def _summed(totals: pl.DataFrame) -> pl.DataFrame:
    fixed = totals.with_columns((pl.col("value") * _FIXED_POINT).cast(pl.Int128))
    sums = fixed.group_by(pl.exclude("value"), maintain_order=True).sum()
    return sums.with_columns(pl.col("value").cast(pl.Float64) / _FIXED_POINT)

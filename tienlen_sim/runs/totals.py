"""Totals: sums of the engine's counters over buckets of blocks, which merge across shards."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import Any

import polars as pl
from numpy.typing import NDArray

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


def totals_frame(variant: int, counted: Mapping[str, NDArray[Any]]) -> pl.DataFrame:
    """What a batch counted, with each counter under its name."""
    from tienlen_sim.drivers.counters import COUNTERS

    names = pl.Series("counter", [counter.name for counter in COUNTERS])
    frame = pl.DataFrame(dict(counted)).with_columns(
        names.gather(counted["counter"]), variant=pl.lit(variant)
    )
    return frame.select(pl.col(name).cast(dtype) for name, dtype in SCHEMA.items())


def encode_totals(totals: pl.DataFrame) -> bytes:
    file = BytesIO()
    totals.write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()


def merge_totals(parts: Iterable[tuple[bytes, int]], width: int) -> pl.DataFrame:
    """Totals in buckets of `width` blocks, from files in block order, each with its own width.

    Only the bucket that straddles two parts is carried from one to the next, so memory holds
    little more than the result.
    """
    closed, last = [], SCHEMA.to_frame()
    for content, part_width in parts:
        part = pl.read_parquet(content)
        if part_width < width:
            part = _summed(part.with_columns(pl.col("bucket") // (width // part_width)))
        if last.height:
            straddling = pl.col("bucket") == last["bucket"][0]
            joined = _summed(pl.concat([last, part.filter(straddling)]))
            part = pl.concat([joined, part.filter(~straddling)])
        still_open = pl.col("bucket") == pl.col("bucket").max()
        closed.append(part.filter(~still_open))
        last = part.filter(still_open)
    return pl.concat([*closed, last], rechunk=True)


def _summed(totals: pl.DataFrame) -> pl.DataFrame:
    fixed = totals.with_columns((pl.col("value") * _FIXED_POINT).cast(pl.Int128))
    sums = fixed.group_by(pl.exclude("value"), maintain_order=True).sum()
    return sums.with_columns(pl.col("value").cast(pl.Float64) / _FIXED_POINT)

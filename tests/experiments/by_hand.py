"""The formulas of docs/statistics.md, applied to a run's rows with none of the product's code."""

import polars as pl
import pytest
from scipy import stats


def bucket_sums(rows, amount, base=None):
    """`y` and `x` for each bucket. Rows that a measure leaves out must have `base` 0."""
    blocks = rows["block"].max() + 1
    width = next(2**power for power in range(40) if blocks <= 1024 * 2**power)
    base = pl.len() if base is None else base.cast(pl.Float64).sum()
    sums = rows.group_by(bucket=pl.col("block") // width).agg(
        y=amount.cast(pl.Float64).sum(), x=base
    )
    sums = sums.sort("bucket")
    return sums["y"].to_numpy(), sums["x"].to_numpy().astype(float), blocks


def _spread(y, x):
    mean = y.sum() / x.sum()
    return mean, (y - mean * x) / x.sum(), (x > 0).sum()


def _as_estimate(mean, low, high):
    return pytest.approx({"mean": mean, "low": low, "high": high}, rel=1e-8, abs=1e-12)


def _students(mean, residuals, n):
    half = stats.t.ppf(0.975, n - 1) * (n / (n - 1) * (residuals**2).sum()) ** 0.5
    return _as_estimate(mean, mean - half, mean + half)


def interval(rows, amount, base=None):
    y, x, blocks = bucket_sums(rows, amount, base)
    mean, residuals, n = _spread(y, x)
    seen = (y != 0).sum()
    if 2 * seen > n or (y < 0).any():
        return _students(mean, residuals, n)
    variance = n / (n - 1) * (residuals**2).sum()
    trials = min(blocks, x.sum()) if x.all() else n
    clump = max(y.max() / x.sum(), 1 / (trials * (1 + seen)))

    def quantile(q, m, v):
        return stats.gamma.ppf(q, m * m / v, scale=v / m)

    low = quantile(0.025, mean, variance) if seen else 0
    return _as_estimate(mean, low, quantile(0.975, mean + clump, variance + clump**2))


def paired(rows_a, rows_b, amount):
    a, residuals_a, n = _spread(*bucket_sums(rows_a, amount)[:2])
    b, residuals_b, _ = _spread(*bucket_sums(rows_b, amount)[:2])
    return _students(a - b, residuals_a - residuals_b, n)


def row_of(table, **where):
    return table.filter(**where).select("mean", "low", "high").row(named=True)

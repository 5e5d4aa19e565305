"""The formulas of docs/statistics.md, applied to a run's rows with none of the product's code."""

from math import hypot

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
    t, squares = stats.t.ppf(0.975, n - 1), (residuals**2).sum()
    s = (n / (n - 1) * squares) ** 0.5
    g = (residuals**3).sum() / squares**1.5 if squares else 0
    allowance = s * (t * t + 0.5) * max(abs(g) - max(6**0.5 / n, 0.05), 0)
    low, high = mean - t * s - allowance * (g < 0), mean + t * s + allowance * (g > 0)
    return _as_estimate(mean, low, high)


def _gamma(q, m, v):
    return stats.gamma.ppf(q, m * m / v, scale=v / m)


def interval(rows, amount, base=None):
    y, x, blocks = bucket_sums(rows, amount, base)
    mean, residuals, n = _spread(y, x)
    seen = (y != 0).sum()
    if 2 * seen > n or (y < 0).any():
        return _students(mean, residuals, n)
    variance = n / (n - 1) * (residuals**2).sum()
    trials = min(blocks, x.sum()) if x.all() else n
    clump = max(y.max() / x.sum(), 1 / (trials * (1 + seen)))
    low = _gamma(0.025, mean, variance) if seen else 0
    return _as_estimate(mean, low, _gamma(0.975, mean + clump, variance + clump**2))


def paired(rows_a, rows_b, amount, span=1):
    (ya, xa, blocks), (yb, xb, _) = bucket_sums(rows_a, amount), bucket_sums(rows_b, amount)
    (a, residuals_a, n), (b, residuals_b, _) = _spread(ya, xa), _spread(yb, xb)
    gaps = ya / xa - yb / xb
    added = gaps[abs(gaps) > 1e-9] / n
    if not 0 < len(added) <= min(n / 2, 100):
        return _students(a - b, residuals_a - residuals_b, n)
    clump = max(abs(added).max(), span / (blocks * (1 + len(added)) ** 0.5))
    less, more = {}, {}
    for sign in (1, -1):
        events = abs(added[sign * added > 0])
        total, variance = events.sum(), (events**2).sum()
        less[sign] = total - _gamma(0.025, total, variance) if total else 0
        more[sign] = _gamma(0.975, total + clump, variance + clump**2) - total
    return _as_estimate(a - b, a - b - hypot(less[1], more[-1]), a - b + hypot(more[1], less[-1]))


def row_of(table, **where):
    return table.filter(**where).select("mean", "low", "high").row(named=True)

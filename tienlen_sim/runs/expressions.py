"""A user's own metrics: expressions on the rows, checked and then summed like counters.

An expression is stored in run.json, and `resume` evaluates it. Polars can put Python code, a
plug-in or a query of a file in one, so only the parts listed here are let through.
"""

import json
import re
from collections.abc import Collection, Iterator
from io import StringIO
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tienlen_sim.drivers.counters import COUNTERS
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.runs.plan import OwnMetric, Plan

LONGEST_SQL, _LONGEST_TREE = 1000, 50_000
LARGEST_VALUE = 1e9  # totals are summed in fixed point

_QUERY = re.compile(r"\bselect\b|\bread_", re.IGNORECASE)  # parsing one would already open files
# The names in the JSON form of an expression.
_ALLOWED = frozenset(
    """
    Column Alias Literal Dyn Scalar Int Float Decimal Boolean String Str Null List
    Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64
    BinaryExpr Ternary Cast Function Sql Binary Pow Round RoundSF Clip Trigonometry Bitwise
    IsIn IsBetween IsClose Any All FillNullWithStrategy ReplaceStrict StringExpr Contains
    SumHorizontal MeanHorizontal Over Filter Sort SortBy Rank Diff CumSum CumMin CumMax CumCount
    Agg Sum Mean Median Min Max Std Var Count NUnique First Last Implode
    """.split()  # noqa: SIM905
)
_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, RecursionError)


def define(name: str, given: str | pl.Expr, columns: Collection[str]) -> OwnMetric:
    """The metric that is the mean of `given` over rows that have these columns."""
    is_sql = isinstance(given, str)
    source = given.strip() if isinstance(given, str) else _tree_of(name, given)
    expression = _parsed(name, source, is_sql)
    read = tuple(dict.fromkeys(expression.meta.root_names()))
    if not read:
        raise BadInput(f'The metric {name} reads no column. Write it like "won=place = 1".')
    for column in read:
        if column not in columns:
            raise BadInput(f"In the metric {name}: {unknown('column', column, columns)}")
    rows = _made_up_rows(read)
    values = _evaluated(name, expression, rows)
    apart = [_evaluated(name, expression, block) for block in rows.partition_by("block")]
    if not values.equals(pl.concat(apart)):
        raise BadInput(_looks_too_far(name))
    return OwnMetric(name, source, is_sql, read, values.dtype == pl.Boolean)


def totals_of(plan: Plan, blocks: range, rows_file: bytes) -> list[dict[str, NDArray[Any]]]:
    """Each variant's totals of the plan's own metrics, in the form that a batch gives them."""
    read = {column for metric in plan.metrics for column in metric.columns}
    file = pl.scan_parquet(rows_file)
    absent = dict.fromkeys(
        read - set(file.collect_schema()), 0
    )  # only another round's rules fill it
    rows = file.with_columns(**absent).select(*{"variant", "block", "entrant", *read}).collect()
    rows = rows.with_columns(pl.selectors.integer().cast(pl.Int64))  # a byte soon overflows
    width = plan.bucket_width(blocks.stop)
    first, last = blocks[0] // width, blocks[-1] // width
    shape = len(plan.variants), last - first + 1, len(plan.entrants)
    where = rows.select("variant", pl.col("block") // width - first, "entrant").to_numpy()
    cells, size = np.ravel_multi_index(tuple(where.T), shape), int(np.prod(shape))
    sums = np.zeros((len(plan.metrics), 2, size))
    for number, metric in enumerate(plan.metrics):
        values = _numbers(metric, rows)
        known = np.isfinite(values)
        sums[number] = [np.bincount(cells[known], each, size) for each in (values[known], None)]
    return [_sparse(each, first) for each in np.moveaxis(sums.reshape(-1, 2, *shape), 2, 0)]


def _sparse(sums: NDArray[np.float64], first_bucket: int) -> dict[str, NDArray[Any]]:
    metric, key, bucket, entrant = np.nonzero(sums)
    return {
        "bucket": bucket + first_bucket,
        "counter": metric + len(COUNTERS),
        "entrant": entrant,
        "key": key,
        "value": sums[metric, key, bucket, entrant],
    }


def _numbers(metric: OwnMetric, rows: pl.DataFrame) -> NDArray[np.float64]:
    expression = _parsed(metric.name, metric.source, metric.is_sql)
    values = _evaluated(metric.name, expression, rows).cast(pl.Float64).to_numpy()
    if (np.abs(values[np.isfinite(values)]) > LARGEST_VALUE).any():
        raise BadInput(
            f"The metric {metric.name} goes beyond ±{LARGEST_VALUE:,.0f}. Scale it down."
        )
    return values


def _tree_of(name: str, expression: pl.Expr) -> str:
    try:
        return expression.meta.serialize(format="json")
    except _ERRORS:
        raise BadInput(_reads_more(name, "a Python function")) from None


def _parsed(name: str, source: str, is_sql: bool) -> pl.Expr:
    if len(source) > (LONGEST_SQL if is_sql else _LONGEST_TREE):
        raise BadInput(f"The metric {name} is too long: the most is {LONGEST_SQL:,} characters.")
    if is_sql and _QUERY.search(source):
        raise BadInput(_reads_more(name, "a query"))
    try:
        tree = _tree_of(name, pl.sql_expr(source)) if is_sql else source
        refused = [part for part in _parts(json.loads(tree)) if part not in _ALLOWED]
        if not refused:
            return pl.Expr.deserialize(StringIO(tree), format="json")
    except _ERRORS as error:
        raise BadInput(f"The metric {name} cannot be read: {_first_line(error)}.") from None
    part = "a Python function" if refused[0] == "AnonymousFunction" else f"Polars' {refused[0]:.40}"
    raise BadInput(_reads_more(name, part))


def _parts(tree: object) -> Iterator[str]:
    """The kinds of node in an expression. Keys in lower case are only their fields."""
    if isinstance(tree, dict):
        yield from (key for key in tree if not key.islower())
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _parts(branch)


def _evaluated(name: str, expression: pl.Expr, rows: pl.DataFrame) -> pl.Series:
    try:
        values = rows.select(expression).to_series()
    except _ERRORS as error:
        raise BadInput(f"The metric {name} cannot be worked out: {_first_line(error)}.") from None
    if not (values.dtype.is_numeric() or values.dtype == pl.Boolean):
        raise BadInput(
            f"The metric {name} must give numbers or true and false, not {values.dtype}."
        )
    if len(values) != len(rows):
        raise BadInput(_looks_too_far(name))
    return values


def _made_up_rows(columns: Collection[str]) -> pl.DataFrame:
    """Blocks so unlike each other that an expression which looks from one to another shows it."""
    block, game, deal, seat = np.indices((3, 2, 2, 4)).reshape(4, -1)
    random = np.random.default_rng(0)
    made: dict[str, Any] = {name: random.integers(0, 1 + 4 * block**4) for name in columns}
    made |= {name: made[name] / 1 for name in ("points", "payments") if name in made}
    made["strategy"] = np.array(["a", "b"])[seat % 2]
    return pl.DataFrame(
        made | {"block": block, "game": 2 * block + game, "deal": deal, "seat": seat}
    )


def _reads_more(name: str, part: str) -> str:
    return f"The metric {name} uses {part}. A metric can only calculate with the rows' columns."


def _looks_too_far(name: str) -> str:
    return (
        f"The metric {name} must give a value for each row, and the mean is taken for you. It can "
        "look only at rows of the same game, as in SUM(points) OVER (PARTITION BY game, seat)."
    )


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0][:200].rstrip(".")

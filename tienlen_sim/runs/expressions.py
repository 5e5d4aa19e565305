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

from tienlen_sim.drivers.counting.counters import COUNTERS
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.runs.plan import OwnMetric, Plan
from tienlen_sim.shell import shell_line

LONGEST_SQL, _LONGEST_TREE = 1000, 50_000
LARGEST_VALUE = 1e9  # totals are summed in fixed point

_QUERY = re.compile(r"\bselect\b|\bread_", re.IGNORECASE)  # parsing one would already open files
# A plain string, or else all from the first comment or other quoting: that could hide a query.
_TEXT = re.compile(r"(?<!\w)'[^'\\]*'|((?:--|/\*|[^\w\s(),.:=<>!+*/%|-]).*)", re.DOTALL)
# The names in the JSON form of an expression: those that read one row, and those that read many.
_OF_ONE_ROW = frozenset(
    """
    Column Alias Literal Dyn Scalar Int Float Decimal Boolean String Str Null List Series
    Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64
    BinaryExpr Ternary Cast Function Sql Binary ToFloat Pow Round RoundSF Clip Trigonometry Atan2
    Abs Negate Sign Floor Ceil Exp Log Log1p Bitwise CountOnes Not IsNull IsNotNull IsNan IsNotNan
    IsFinite IsInfinite IsIn IsBetween IsClose Coalesce FillNull FillNullWithStrategy Zero One
    Replace ReplaceStrict StringExpr Contains StartsWith EndsWith Lowercase Uppercase LenChars
    SumHorizontal MeanHorizontal MinHorizontal MaxHorizontal AnyHorizontal AllHorizontal
    """.split()  # noqa: SIM905
)
_OF_MANY_ROWS = frozenset(
    """
    Over GroupsToRows Filter Sort SortBy Reverse Rank Shift Diff Forward Backward
    CumSum CumMin CumMax CumCount Agg Sum Product Mean Median Min Max ArgMin ArgMax Std Var
    Len Count NullCount NUnique First Last Implode Any All
    IsUnique IsDuplicated IsFirstDistinct IsLastDistinct
    """.split()  # noqa: SIM905
)
_OF_SQL_WINDOWS = frozenset(("Gather", "Range", "IntRange"))  # what Polars makes of ORDER BY
_LOOK_UPS = frozenset(("IsIn", "Replace", "ReplaceStrict"))  # given a column, they search all of it
# Text under these keys is a user's, or chooses among ways to calculate.
_NOT_PARTS = frozenset(
    "Column String Str op options method mode closed Binary Pow Trigonometry Diff".split()  # noqa: SIM905
)
_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, RecursionError)


def define(name: str, given: str | pl.Expr, columns: Collection[str], plan: Plan) -> OwnMetric:
    """The metric that is the mean of `given` over the plan's rows, which have these columns."""
    is_sql = isinstance(given, str)
    source = given.strip() if isinstance(given, str) else _tree_of(name, given)
    expression = _parsed(name, source, is_sql)
    read = tuple(dict.fromkeys(expression.meta.root_names()))
    if not read:
        raise BadInput(f'The metric {name} reads no column. Write it like "won=place = 1".')
    for column in read:
        if column not in columns:
            raise BadInput(f"In the metric {name}: {unknown('column', column, columns)}")
    values = _evaluated(name, expression, _extreme_rows(read, plan))
    if _is_too_large(values):
        raise BadInput(f"The metric {name} can go beyond ±{LARGEST_VALUE:,.0f}. Scale it down.")
    return OwnMetric(
        name, source, is_sql, read, values.dtype == pl.Boolean, None if is_sql else pl.__version__
    )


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
    try:
        expression = _parsed(metric.name, metric.source, metric.is_sql)
    except BadInput as error:
        if metric.is_sql or metric.polars == pl.__version__:
            raise
        # pip would take anything but a version for a folder to install.
        is_version = re.fullmatch(r"\w+(\.\w+){,3}(?<=\d)", metric.polars or "")
        wanted = f"polars=={metric.polars}" if is_version else "polars<=2.2"
        raise BadInput(
            f"{error} Another version of Polars stored it. "
            f"To go on with that version: {shell_line('pip', 'install', wanted)}"
        ) from None
    values = _evaluated(metric.name, expression, rows)
    if _is_too_large(values):
        raise BadInput(
            f"The metric {metric.name} went beyond ±{LARGEST_VALUE:,.0f}, so this run cannot be "
            "finished or resumed. Scale the metric down, and start a new run."
        )
    return values.cast(pl.Float64).to_numpy()


def _is_too_large(values: pl.Series) -> bool:
    sizes = values.cast(pl.Float64).abs()
    return (sizes.is_finite() & (sizes > LARGEST_VALUE)).any()


def _tree_of(name: str, expression: pl.Expr) -> str:
    try:
        return expression.meta.serialize(format="json")
    except _ERRORS:
        raise BadInput(_reads_more(name, "a Python function")) from None


def _parsed(name: str, source: str, is_sql: bool) -> pl.Expr:
    if len(source) > (LONGEST_SQL if is_sql else _LONGEST_TREE):
        raise BadInput(f"The metric {name} is too long: the most is {LONGEST_SQL:,} characters.")
    if is_sql and _QUERY.search(_TEXT.sub(r" \1", source)):
        raise BadInput(_reads_more(name, "a query"))
    try:
        tree = _tree_of(name, pl.sql_expr(source)) if is_sql else source
        nodes = json.loads(tree, object_hook=_up_to_date)
        known = _OF_ONE_ROW | _OF_MANY_ROWS | (_OF_SQL_WINDOWS if is_sql else frozenset())
        refused = [part for part in _parts(nodes) if part not in known]
        if not refused and not _looks_across_games(nodes):
            return pl.Expr.deserialize(StringIO(json.dumps(nodes)), format="json")
    except _ERRORS as error:
        raise BadInput(f"The metric {name} cannot be read: {_first_line(error)}.") from None
    if not refused:
        raise BadInput(_looks_too_far(name))
    part = "a Python function" if refused[0] == "AnonymousFunction" else f"Polars' {refused[0]:.40}"
    raise BadInput(_reads_more(name, part))


def _up_to_date(node: dict[str, Any]) -> dict[str, Any]:
    """Polars 2.2 needs a field in a window that 2.0 did not write."""
    return {"may_reorder": False} | node if "partition_by" in node else node


def _parts(tree: object) -> Iterator[str]:
    """The kinds of node in an expression."""
    yield from _names(tree)
    for branch in _branches(tree):
        yield from _parts(branch)


def _names(node: object) -> list[str]:
    """A node without fields is a plain string. Keys in lower case are only fields."""
    if isinstance(node, dict):
        return [key for key in node if not key.islower()]
    return [node] if isinstance(node, str) else []


def _branches(node: object) -> list[object]:
    match node:
        case {"Alias": [expression, str()], **rest} if not rest:
            return [expression]
        case dict():
            return [v for key, v in node.items() if not (key in _NOT_PARTS and isinstance(v, str))]
    return node if isinstance(node, list) else []


def _looks_across_games(node: object, within_a_game: bool = False) -> bool:
    match node:
        case {"Over": {"function": function, "partition_by": list(keys), **rest}}:
            return (
                {"Column": "game"} not in keys
                or _looks_across_games(function, within_a_game=True)
                or _looks_across_games([keys, rest.get("order_by")], within_a_game)
            )
        case {"function": function, "input": [_, *among]} if not within_a_game:
            is_fixed = all(_names(each) == ["Literal"] for each in among[:2])
            if not is_fixed and _LOOK_UPS.intersection(_parts(function)):
                return True
    if not within_a_game and (_OF_MANY_ROWS | _OF_SQL_WINDOWS).intersection(_names(node)):
        return True
    return any(_looks_across_games(branch, within_a_game) for branch in _branches(node))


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


def _extreme_rows(columns: Collection[str], plan: Plan) -> pl.DataFrame:
    """Made-up games at the plan's first table, with each column at one end of its usual range."""
    rules, players = plan.variants[0].rules, plan.variants[0].players
    table, random = rules.for_table(players), np.random.default_rng(0)
    ends: dict[str, tuple[float, float]] = {
        "place": (1, players),
        "position": (0, players - 1),
        "cards_left": (0, table.hand_size),
        "points": (float(min(table.place_points)), float(max(table.place_points))),
        "payments": (-1.0, 1.0),
        **dict.fromkeys(("twos_dealt", "twos_played"), (0, 4)),
    }
    game, deal, seat = np.indices((16, min(rules.deals_per_game, 5), players)).reshape(3, -1)
    made: dict[str, Any] = {c: random.choice(ends.get(c, (0, 1)), len(game)) for c in columns}
    made["strategy"] = random.choice([entry.name for entry in plan.entrants], len(game))
    return pl.DataFrame(made | {"block": game, "game": game, "deal": deal, "seat": seat})


def _reads_more(name: str, part: str) -> str:
    return f"The metric {name} uses {part}. A metric can only calculate with the rows' columns."


def _looks_too_far(name: str) -> str:
    return (
        f"The metric {name} must give a value for each row, and the mean is taken for you. It can "
        "look only at rows of the same game, as in SUM(points) OVER (PARTITION BY game, seat)."
    )


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0][:200].rstrip(".")

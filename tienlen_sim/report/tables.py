"""A result's tables, as CSV and as the page shows them."""

from dataclasses import dataclass

import polars as pl

from tienlen_sim.experiments.common.tables import ENDS, estimates
from tienlen_sim.experiments.common.wording import NOTHING, decimals_for
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.text import printable

MOST_ROWS_ON_THE_PAGE = 300
_FOR_PROGRAMS = ("metric", "is_share", "headline", "scale")  # columns that only the CSV has
_STARTS_A_FORMULA = r"^(\s*[=+\-@])"


def csv_of(frame: pl.DataFrame) -> bytes:
    """Controls are spelled out, and what a spreadsheet would run gets an apostrophe before it."""
    shown = pl.col(pl.String).map_elements(printable, pl.String)
    as_text = shown.str.replace(_STARTS_A_FORMULA, "'$1")
    return frame.with_columns(as_text).write_csv().encode()


@dataclass(frozen=True)
class PageTable:
    name: str
    caption: str
    columns: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    length: int  # of the whole table, of which `rows` may be only the start


def for_page(name: str, caption: str, frame: pl.DataFrame) -> PageTable:
    shown = frame.head(MOST_ROWS_ON_THE_PAGE)
    labels = shown.drop(*ENDS, *_FOR_PROGRAMS, strict=False)
    rows = [
        [*map(_cell, cells), *_ends(found)]
        for cells, found in zip(labels.rows(), estimates(shown), strict=True)
    ]
    columns = [column.replace("_", " ") for column in (*labels.columns, *ENDS)]
    numeric = [kind.is_numeric() for kind in labels.dtypes] + [True] * len(ENDS)
    return PageTable(name, caption, columns, numeric, rows, len(frame))


def _cell(value: object) -> str:
    match value:
        case None:
            return NOTHING
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.6g}"
    return str(value)


def _ends(found: Estimate) -> list[str]:
    decimals = max(4, decimals_for([found]) + 1)
    ends = found.mean, found.low, found.high
    return [NOTHING if end is None else f"{end:z.{decimals}f}" for end in ends]

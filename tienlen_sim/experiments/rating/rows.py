"""A CSV file, a workbook or a frame, as rows of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.files import MB, read_bytes, read_text

MOST_BYTES, MOST_ROWS = 50 * MB, 1_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MOST_UNPACKED = 300 * MB
_LINES_SAMPLED = 200
# Calamine reads an error, and a formula that was never worked out, as a blank: "did not play".
_BROKEN_CELL = re.compile(
    rb'<c r="([A-Z]+\d+)"(?:[^>]* t="e"|(?![^>]* t="str")[^>]*><f>[^<]*</f><v(?: ?/>|></v>))'
)

Cell = str | float
T = TypeVar("T")


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[int, Cell]  # by column, without the blank ones

    def read(self, column: int, reader: Callable[[Cell], T]) -> T:
        try:
            return reader(self.cells[column])
        except BadInput as error:
            raise self.refusal(column, str(error)) from None

    def refusal(self, column: int, problem: str) -> BadInput:
        cell = self.cells.get(column)
        held = "is blank" if cell is None else f"holds {text_of(cell)[:40]!r}"
        return BadInput(f"Cell {letters(column)}{self.number} {held}. {problem}")


def letters(column: int) -> str:
    """A, B, … Z, AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def rows_of(grid: Iterable[Sequence[Hashable]]) -> list[SheetRow]:
    """Without the empty ones."""
    rows: list[SheetRow] = []
    for number, values in enumerate(grid, 1):
        if len(rows) > MOST_ROWS:
            raise BadInput(f"It has over {MOST_ROWS:,} rows, which is the limit.")
        cells = {n: cell for n, v in enumerate(values) if v != "" and (cell := _cell(v)) != ""}
        if cells:
            rows.append(SheetRow(number, cells))
    return rows


def csv_rows(path: Path) -> list[SheetRow]:
    try:
        text = read_text(path, MOST_BYTES)
    except BadInput as error:
        remedy = ' Save it as "CSV UTF-8", or as a workbook.' * ("UTF-8" in str(error))
        raise BadInput(f"{error}{remedy}") from None
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=_separator(text), skipinitialspace=True
    )
    try:
        return rows_of(reader)
    except csv.Error as error:
        raise BadInput(f"Line {reader.line_num} cannot be read as CSV: {error}.") from None


class Workbook:
    def __init__(self, path: Path) -> None:
        content = read_bytes(path, MOST_BYTES)
        self._packed: zipfile.ZipFile | None = None
        try:
            if content.startswith(b"PK"):
                self._packed = zipfile.ZipFile(io.BytesIO(content))
                if sum(each.file_size for each in self._packed.infolist()) > _MOST_UNPACKED:
                    raise BadInput(f"It unpacks to over {_MOST_UNPACKED // MB} MB, the limit.")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except (CalamineError, zipfile.BadZipFile) as error:
            raise BadInput(f"It cannot be read as a workbook: {error}.") from None
        shown = SheetVisibleEnum.Visible
        self.tabs = [tab.name for tab in self._book.sheets_metadata if tab.visible == shown]

    def rows(self, tab: str) -> list[SheetRow]:
        if tab not in self._book.sheet_names:
            raise unknown("tab", tab, self.tabs)
        try:
            grid = self._book.get_sheet_by_name(tab).to_python(skip_empty_area=False)
            broken = set(self._broken_cells(tab))
        except (CalamineError, zipfile.BadZipFile) as error:
            raise BadInput(f"The tab {tab!r} cannot be read: {error}.") from None
        for number, values in enumerate(grid if broken else (), 1):
            for column, value in enumerate(values):
                if value == "" and f"{letters(column)}{number}" in broken:
                    values[column] = "a formula with no result"
        return rows_of(grid)

    def _broken_cells(self, tab: str) -> Iterator[str]:
        part = f"xl/worksheets/sheet{self._book.sheet_names.index(tab) + 1}.xml"
        if self._packed and part in self._packed.namelist():
            yield from (cell.decode() for cell in _BROKEN_CELL.findall(self._packed.read(part)))


def _separator(text: str) -> str:
    """Commas come last, as they also stand in numbers. `csv.Sniffer` is misled by a title."""
    lines = text[:MB].splitlines()[:_LINES_SAMPLED]
    lines_with = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    return next(mark for mark, count in lines_with.items() if 2 * count >= max(lines_with.values()))


@lru_cache(maxsize=4096, typed=True)
def _cell(value: Hashable) -> Cell:
    if type(value) is int or type(value) is float:
        return float(value) if value == value else ""  # NaN is a frame's blank
    text = "" if value is None else re.sub("[\u200b\ufeff]", "", str(value))
    return " ".join(unicodedata.normalize("NFKC", text).split())

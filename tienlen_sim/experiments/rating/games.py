"""Tells a sheet's games from its other rows: totals, remarks and dates."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache

from tienlen_sim.experiments.rating.cells import Evening, evening_in, has_digit, is_date, is_number
from tienlen_sim.experiments.rating.columns import Columns
from tienlen_sim.experiments.rating.rows import Cell, SheetRow

ScoreReader = Callable[[Cell], float | None]

_TOTAL = re.compile(r"(grand |sub-?)?totals?|sum|average|t[oổ]ng c[oộ]ng|tổng|trung b[iì]nh", re.I)
_ROWS_OF_A_FOOT = 4


def game_rows(
    columns: Columns, score_in: ScoreReader, left_out: list[int]
) -> Iterator[tuple[SheetRow, Evening, Hashable]]:
    """Each row of scores, with its evening and game. A blank date or game is the one above."""
    labels, is_long = columns.labels, len(columns.names) == 1
    above: dict[int, Cell] = {}
    evening: Evening = ()
    for row in _without_totals(columns, score_in, left_out):
        date = columns.date
        if len(row.cells) == 1 and not is_number(lone := next(iter(row.cells.values()))):
            if not (is_date(lone) or (date in row.cells and has_digit(lone))):
                left_out.append(row.number)
                continue
            (date,) = row.cells
        if date is not None and date in row.cells:
            evening = row.read(date, evening_in)
        above |= {column: row.cells[column] for column in labels if column in row.cells}
        if len(row.cells) > 1 or date not in row.cells:
            game = tuple(map(above.get, columns.game or labels)) if is_long else row.number
            yield row, evening, game


def _without_totals(
    columns: Columns, score_in: ScoreReader, left_out: list[int]
) -> Iterator[SheetRow]:
    """A row with a date or a game's number is a game. Any other may be a total."""
    body = columns.body
    numbered = [n for n in columns.labels if _mostly_has_digits(body, n)]
    if columns.names and body and body[-1].cells.keys() <= set(columns.scores):
        *body, nameless = body  # the total of all
        left_out.append(nameless.number)
    rows = [row for row in body if len(row.cells) > 1]
    doubtful = {row.number for row in rows if not _is_numbered(row, numbered)}
    most_are_numbered = 3 * len(doubtful) < len(rows)
    sums = _RunningSums(rows, columns, score_in) if doubtful and not columns.names else None
    foot = rows[-_ROWS_OF_A_FOOT:][0].number if rows else 0
    under_total = False
    for row in body:
        if len(row.cells) == 1 or row.number not in doubtful:
            if not any(_says_total(row.cells.get(n)) for n in columns.names.values()):
                under_total = False
                if sums:
                    sums.add(row, is_new_evening=len(row.cells) == 1 or columns.date in row.cells)
                yield row
            continue
        worded = [n for n in numbered if n in row.cells and not has_digit(row.cells[n])]
        stands_out = bool(worded) or most_are_numbered
        if any(_says_total(cell, n in columns.labels) for n, cell in row.cells.items()):
            pass
        elif (under_total and (stands_out or columns.names or row.number >= foot)) or (
            sums and sums.are_in(row, stands_out)
        ):
            left_out.append(row.number)
        elif worded:
            what = "a date" if worded[0] == columns.date else "a game's number"
            raise row.refusal(worded[0], f"Write {what} there, or `Total` if the row is no game.")
        else:
            under_total = False
            if sums:
                sums.add(row, is_new_evening=False)
            yield row
            continue
        under_total = True
        if sums:
            sums.start_again()


class _RunningSums:
    """Each column's sum over the games so far, and over those since the last date or total."""

    def __init__(self, rows: list[SheetRow], columns: Columns, score_in: ScoreReader) -> None:
        scored = set(columns.scores)
        self._scores = {
            row.number: {
                n: score
                for n, cell in row.cells.items()
                if n in scored and is_number(cell) and (score := row.read(n, score_in))
            }
            for row in rows
        }
        self._copies = Counter(tuple(each.items()) for each in self._scores.values())
        self._first, self._last, self._date = rows[0], rows[-1], columns.date
        self._whole, self._part = _ColumnSums(), _ColumnSums()
        self._evening: Cell | None = None

    def add(self, row: SheetRow, is_new_evening: bool) -> None:
        date = row.cells.get(min(row.cells) if self._date is None else self._date)
        if is_new_evening and date != self._evening:
            self._evening, self._part = date, _ColumnSums()
        for sums in (self._whole, self._part) if row.number in self._scores else ():
            sums.add(self._scores[row.number])

    def start_again(self) -> None:
        self._part = _ColumnSums()

    def are_in(self, row: SheetRow, stands_out: bool) -> bool:
        scores, candidates = self._scores[row.number], [self._part, self._whole]
        if row is self._first:
            candidates = [below := _ColumnSums()]
            for each in list(self._scores.values())[1:]:
                below.add(each)
        if stands_out:
            least = 2
        elif self._copies[tuple(scores.items())] == 1 and (len(scores) > 2 or row is self._last):
            least = 3
        else:
            return False  # small scores add up to each other by chance
        size = sum(map(abs, scores.values()))
        # Totals at the foot may be a game or two out of date, but they dwarf any one game.
        slack = size / 4 if row is self._last and size > 2 * self._whole.largest else 1e-6
        return any(sums.games >= least and sums.distance(scores) < slack for sums in candidates)


class _ColumnSums:
    def __init__(self) -> None:
        self.games, self.largest = 0, 0.0
        self._sums: dict[int, float] = {}

    def add(self, scores: dict[int, float]) -> None:
        self.games += 1
        self.largest = max(self.largest, sum(map(abs, scores.values())))
        for column, score in scores.items():
            self._sums[column] = self._sums.get(column, 0) + score

    def distance(self, scores: dict[int, float]) -> float:
        return sum(abs(self._sums.get(n, 0) - scores.get(n, 0)) for n in self._sums | scores)


def _mostly_has_digits(body: list[SheetRow], column: int) -> bool:
    cells = [row.cells[column] for row in body if column in row.cells]
    return 2 * sum(map(has_digit, cells)) >= len(cells)


def _is_numbered(row: SheetRow, numbered: list[int]) -> bool:
    labels = [row.cells[column] for column in numbered if column in row.cells]
    return bool(labels) and all(has_digit(cell) and not _says_total(cell, True) for cell in labels)


@lru_cache(maxsize=4096)
def _says_total(cell: Cell | None, is_label: bool = False) -> bool:
    """Among dates it is enough to begin so. A name or a remark must say nothing else."""
    if not isinstance(cell, str):
        return False
    return bool(_TOTAL.match(cell) if is_label else _TOTAL.fullmatch(cell.rstrip(":")))

"""Reads a score sheet, wide or long, as one row for each player in each game."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.rating import cells
from tienlen_sim.experiments.rating.cells import Evening
from tienlen_sim.experiments.rating.columns import (
    ROWS_SEARCHED,
    Columns,
    columns_of,
    has_digit,
    heading,
)
from tienlen_sim.experiments.rating.rows import (
    WORKBOOKS,
    Cell,
    SheetRow,
    Workbook,
    csv_rows,
    rows_of,
    text_of,
)
from tienlen_sim.files import naming

MOST_PLAYERS, MOST_AT_A_TABLE, MOST_SCORES = 500, 52, 2_000_000
_LONGEST_NAME = 100
_MOST_LISTED = 5
_TOTALS = re.compile(
    r"(grand |sub-?)?totals?\b.*|(sum|average|cộng|trung b[iì]nh|tong cong):?|tổng\b.*",
    re.IGNORECASE,
)
T = TypeVar("T")


@dataclass(frozen=True)
class ScoreSheet:
    seats: pl.DataFrame  # game, evening, player, score; in the order of play, numbered from 0
    names: list[str]  # by `player`
    are_places: bool
    is_dated: bool  # if not, each game is an evening
    notes: list[str]


def read_scores(sheet: Path | pl.DataFrame, places: bool, tabs: Sequence[str]) -> ScoreSheet:
    reader = _SheetReader(places)
    if tabs and not (isinstance(sheet, Path) and sheet.suffix.lower() in WORKBOOKS):
        raise BadInput(f"Only a workbook has tabs: a file that ends in {', '.join(WORKBOOKS)}.")
    if isinstance(sheet, pl.DataFrame):
        flat = sheet.select(~pl.selectors.nested())
        reader.add(rows_of(chain([flat.columns], flat.iter_rows())))
        return reader.scores()
    with naming(sheet):
        if sheet.suffix.lower() in WORKBOOKS:
            _read_tabs(Workbook(sheet), tabs, reader)
        else:
            reader.add(csv_rows(sheet))
        return reader.scores()


def _read_tabs(book: Workbook, asked: Sequence[str], reader: "_SheetReader") -> None:
    """Unasked, only the first that has a header: another may sum up the same games."""
    found = [] if asked or not book.tabs[1:] else [t for t in book.tabs if _has_header(book, t)]
    others = f" Name other tabs with --tab: {_some(found[1:])}." if found[1:] else ""
    for tab in dict.fromkeys(asked or found[:1] or book.tabs[:1]):
        rows = book.rows(tab)
        try:
            reader.add(rows, tab if asked[1:] else "")
        except BadInput as error:
            raise BadInput(f"Tab {tab!r}: {error}{others}") from None
        if others:
            reader.notes.append(f"Only the tab {tab!r} was read.{others}")


def _has_header(book: Workbook, tab: str) -> bool:
    rows = book.rows(tab, most=ROWS_SEARCHED)
    try:
        columns_of(rows, places=False)
    except BadInput:
        return False
    return True


class _SheetReader:
    def __init__(self, places: bool) -> None:
        self.notes: list[str] = []
        self._places = places
        self._kinds: set[tuple[bool, bool]] = set()  # whether of places, and whether dated
        self._games: dict[tuple[Evening, Hashable], dict[str, float]] = defaultdict(dict)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._count = 0

    def add(self, rows: Sequence[SheetRow], tab: str = "") -> None:
        columns = columns_of(rows, self._places)
        written = {row.cells.get(column, "") for row in columns.body for column in columns.scores}
        score_in = cache(partial(cells.score_in, marks=cells.decimal_marks(written)))
        games, skipped, is_dated = defaultdict(list), list[int](), False
        for row, evening, game in _games(columns, score_in, skipped):
            for column in filter(row.cells.__contains__, columns.scores):
                if (score := _read(row, column, score_in)) is not None:
                    self._seat(self._games[evening, (tab, game)], columns, row, column, score)
            games[evening, (tab, game)].append(row.number)
            is_dated |= bool(evening)
        for key, numbers in games.items():
            if len(self._games[key]) < 2 and self._games.pop(key):
                skipped += numbers
        self._kinds.add((columns.are_places, is_dated))
        if len(self._kinds) > 1:
            raise BadInput("The tabs must be alike: all dated or none, and all places or none.")
        where = f" of {tab!r}" if tab else ""
        if skipped:
            numbers_ = _some([*map(str, sorted(skipped))])
            self.notes.append(f"Rows{where} left out, as they hold no whole game: {numbers_}.")
        if unread := [heading(columns.header, column) for column in columns.unread]:
            self.notes.append(f"Columns{where} left out, as they hold no scores: {_some(unread)}.")

    def _seat(
        self, table: dict[str, float], columns: Columns, row: SheetRow, column: int, score: float
    ) -> None:
        named, at = (row, columns.names[column]) if columns.names else (columns.header, column)
        name = text_of(named.cells.get(at, ""))
        if not name:
            raise row.refusal(column, "This score has no player's name.")
        if len(name) > _LONGEST_NAME:
            raise named.refusal(at, f"A name has at most {_LONGEST_NAME} characters.")
        if columns.are_places and not 1 <= score <= MOST_AT_A_TABLE:
            raise row.refusal(column, "A place counts from 1. Leave it blank for one who sat out.")
        if (who := cells.person(name)) in table:
            hint = " A column `game` must tell the games apart." * (len(columns.names) == 1)
            raise row.refusal(column, f"{name!r} already has a score in this game.{hint}")
        table[who] = score
        self._spellings[who][name] += 1
        self._count += 1
        if len(table) > MOST_AT_A_TABLE:
            raise row.refusal(column, f"A game has at most {MOST_AT_A_TABLE} players.")
        if len(self._spellings) > MOST_PLAYERS or self._count > MOST_SCORES:
            raise BadInput(f"The limits are {MOST_PLAYERS} players and {MOST_SCORES:,} scores.")

    def scores(self) -> ScoreSheet:
        if not self._games:
            raise BadInput("It holds no game with scores for two or more players.")
        ((are_places, is_dated),) = self._kinds
        evenings = list(dict.fromkeys(evening for evening, _ in self._games))
        if all(len(day) == 3 and _is_year_month_day(*day) for day in evenings):
            evenings.sort()
        order = {evening: number for number, evening in enumerate(evenings)}
        games = sorted(self._games.items(), key=lambda game: order[game[0][0]])
        people = sorted({who for _, table in games for who in table})
        player = {who: number for number, who in enumerate(people)}
        seats = [
            (game, order[evening] if is_dated else game, player[who], table[who])
            for game, ((evening, _), table) in enumerate(games)
            for who in sorted(table)
        ]
        schema = {"game": int, "evening": int, "player": int, "score": float}
        names = [self._spellings[who].most_common(1)[0][0] for who in people]
        notes = [*self.notes, *_alike_but_for_accents(names)]
        return ScoreSheet(
            pl.DataFrame(seats, schema, orient="row"), names, are_places, is_dated, notes
        )


def _games(
    columns: Columns, score_in: Callable[[Cell], float | None], skipped: list[int]
) -> Iterator[tuple[SheetRow, Evening, Hashable]]:
    """Each row of scores, with its evening and game. A blank date or game is the one above."""
    rows = list(_without_totals(columns))
    scored = (row for row in reversed(rows) if any(map(cells.is_number, row.cells.values())))
    if (foot := next(scored, None)) and _sums_up(foot, rows, columns, score_in):
        rows.remove(foot)
        skipped.append(foot.number)
    labels, names, evening_in = columns.labels, columns.names, cache(cells.evening_in)
    above: dict[int, Cell] = {}
    evening: Evening = ()
    for row in rows:
        if len(row.cells) == 1 and not all(map(cells.is_number, row.cells.values())):
            if not has_digit(row.cells.get(-1 if columns.date is None else columns.date, "")):
                skipped.append(row.number)
                continue
        elif row.cells.keys().isdisjoint([*columns.scores, *labels]):
            continue
        above |= {column: row.cells[column] for column in labels if column in row.cells}
        if columns.date is not None and columns.date in row.cells:
            evening = _read(row, columns.date, evening_in)
        if len(names) != 1:
            yield row, evening, row.number
        else:
            yield row, evening, tuple(map(above.get, columns.game or labels))


def _without_totals(columns: Columns) -> Iterator[SheetRow]:
    written = {cell for row in columns.body for cell in row.cells.values()}
    words = {cell for cell in written if isinstance(cell, str) and _TOTALS.fullmatch(cell)}
    labels, names, under_label = columns.labels, [*columns.names.values()], False
    for row in columns.body:
        if row.cells.keys().isdisjoint(labels):
            is_total = under_label or not words.isdisjoint(row.cells.values())
        else:  # beside a date or a game's number, the word may only be part of a remark
            is_total = not words.isdisjoint(map(row.cells.get, labels + names))
            # In a long sheet, one label heads a total for each player.
            under_label = len(names) == 1 and not words.isdisjoint(map(row.cells.get, labels))
        if not is_total:
            yield row


def _sums_up(
    foot: SheetRow,
    rows: Sequence[SheetRow],
    columns: Columns,
    score_in: Callable[[Cell], float | None],
) -> bool:
    """Whether the last row holds the columns' totals, though it does not say so."""
    if len(rows) < 4 or any(has_digit(foot.cells.get(column, "")) for column in columns.labels):
        return False
    if columns.names:
        return foot.cells.keys().isdisjoint(columns.names.values())

    scored, is_number = dict.fromkeys(columns.scores), cache(cells.is_number)

    def scores(row: SheetRow) -> list[float]:
        read = {
            n: _read(row, n, score_in)
            for n, cell in row.cells.items()
            if n in scored and is_number(cell)
        }
        return [read.get(column) or 0 for column in scored]

    last, others = scores(foot), np.array([scores(row) for row in rows if row is not foot])
    # A row that is just like another game is a game, whatever it adds up to.
    return (
        np.allclose(others.sum(axis=0), last, rtol=1e-9) and not (others == last).all(axis=1).any()
    )


def _read(row: SheetRow, column: int, reader: Callable[[Cell], T]) -> T:
    try:
        return reader(row.cells[column])
    except BadInput as error:
        raise row.refusal(column, str(error)) from None


def _is_year_month_day(*parts: int | str) -> bool:
    numbers = [part for part in parts if isinstance(part, int)]
    return len(numbers) == 3 and numbers[0] > 1000 and numbers[1] <= 12


def _alike_but_for_accents(names: Sequence[str]) -> Iterator[str]:
    alike = defaultdict(list)
    for name in names:
        alike[cells.without_accents(cells.person(name)).strip(".,")].append(name)
    for spellings in alike.values():
        if len(spellings) > 1:
            is_dotted = any(name != name.strip(".,") for name in spellings)
            marks = "accents or punctuation" if is_dotted else "accents"
            yield (
                f"{series(spellings)} differ only in {marks}, and are rated as different people. "
                "If they are one person, spell the name one way."
            )


def _some(items: Sequence[str]) -> str:
    more = len(items) - _MOST_LISTED
    return series([*items[:_MOST_LISTED], f"{more:,} more"] if more > 1 else items)

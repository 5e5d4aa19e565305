"""Reads a score sheet, wide or long, as one row for each player in each game."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.rating import cells
from tienlen_sim.experiments.rating.cells import Evening
from tienlen_sim.experiments.rating.columns import (
    Columns,
    columns_of,
    heading,
)
from tienlen_sim.experiments.rating.games import game_rows
from tienlen_sim.experiments.rating.plausibility import check_players, doubts
from tienlen_sim.experiments.rating.rows import (
    WORKBOOKS,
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


@dataclass(frozen=True)
class ScoreSheet:
    seats: pl.DataFrame  # game, evening, player, score; in the order of play, numbered from 0
    names: list[str]  # by `player`
    are_places: bool
    is_dated: bool  # if not, each game is an evening
    notes: list[str]
    layout: str  # which column was taken for what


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
    """Unasked, only the longest: another may sum up the same games."""
    tabs = {tab: book.rows(tab) for tab in asked or book.tabs}
    others = ""
    if not asked and len(tabs) > 1:
        found = [tab for tab, rows in tabs.items() if _has_header(rows)] or [*tabs]
        longest = max(found, key=lambda tab: len(tabs[tab]))
        tabs = {longest: tabs[longest]}
        if rest := [tab for tab in found if tab != longest]:
            others = f" Name each tab to rate with --tab. The others are: {_some(rest)}."
            reader.notes.append(f"Only the tab {longest!r} was read.{others}")
    for tab, rows in tabs.items():
        try:
            reader.add(rows, tab if len(tabs) > 1 else "")
        except BadInput as error:
            raise BadInput(f"Tab {tab!r}: {error}{others}") from None


def _has_header(rows: Sequence[SheetRow]) -> bool:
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
        self._layouts: list[str] = []

    def add(self, rows: Sequence[SheetRow], tab: str = "") -> None:
        columns = columns_of(rows, self._places)
        written = {row.cells.get(column, "") for row in columns.body for column in columns.scores}
        score_in = cache(partial(cells.score_in, marks=cells.decimal_marks(written)))
        games, skipped, is_dated = defaultdict(list), list[int](), False
        for row, evening, game in game_rows(columns, score_in, skipped):
            for column in filter(row.cells.__contains__, columns.scores):
                if (score := row.read(column, score_in)) is not None:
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
        self._layouts.append(f"Read{where and f' {tab!r}'}: {columns.described()}.")
        if skipped:
            numbers_ = _some([*map(str, sorted(skipped))])
            self.notes.append(f"Rows{where} left out, as they hold no whole game: {numbers_}.")
        if unread := [heading(columns.header, column) for column in columns.unread]:
            self.notes.append(f"Columns{where} left out, as they are not players: {_some(unread)}.")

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
        frame = pl.DataFrame(seats, schema, orient="row")
        check_players(frame, names)
        notes = [*self.notes, *doubts(frame, names, are_places), *_alike_but_for_accents(names)]
        return ScoreSheet(frame, names, are_places, is_dated, notes, " ".join(self._layouts))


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

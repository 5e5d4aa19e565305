"""Finds a score sheet's header, and what each column under it holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.rating.cells import is_date, is_number, without_accents
from tienlen_sim.experiments.rating.rows import Cell, SheetRow, letters, text_of

ROWS_SEARCHED = 50  # for the header
_HEADERS = {
    "date": "date, day, evening, night, session, ngày, ngày chơi, ngày tháng, buổi",
    "game": "game, deal, round, hand, match, table, time, no, id, #, ván, trận, bàn, lượt, vòng, "
    "giờ, thời gian, stt, thứ tự",
    "player": "player, name, player name, người chơi, tên, họ tên, họ và tên, tên người chơi",
    "points": "points, point, pts, score, scores, điểm, tiền",
    "place": "place, rank, position, finish, hạng, thứ hạng, xếp hạng, vị trí",
    "other": "note, notes, comment, comments, total, sum, check, year, month, week, stake, stakes, "
    "ghi chú, tổng, tổng cộng, tổng điểm, cộng, tháng, tuần",
}
_ROLES = {word: role for role, words in _HEADERS.items() for word in words.split(", ")}
_PLAIN_ROLES = {without_accents(word): role for word, role in _ROLES.items()}
# With other accents these are people: Vân, Trân, Diễm, Hằng, Tiến, Công, Thắng, Tuấn.
_ALSO_NAMES = {"van", "tran", "ban", "vong", "ten", "diem", "hang", "tien"}
_ALSO_NAMES |= {"tong", "cong", "thang", "tuan"}


@dataclass(frozen=True)
class Columns:
    header: SheetRow
    body: Sequence[SheetRow]
    date: int | None
    game: list[int]  # with the date, these tell games apart
    scores: list[int]
    names: dict[int, int]  # by the column of scores; empty if the header has the names
    are_places: bool
    unread: list[int]  # those that a reader may have taken for players

    @property
    def labels(self) -> list[int]:
        return self.game if self.date is None else [self.date, *self.game]


def columns_of(rows: Sequence[SheetRow], places: bool) -> Columns:
    top = _header_index(rows)
    header = rows[top]
    body = [row for row in rows[top + 1 :] if row.cells != header.cells]
    filled: dict[int, list[Cell]] = defaultdict(list)
    for row in body:
        # A lone cell is a remark or a date, and says nothing of its column.
        for column, cell in row.cells.items() if len(row.cells) > 1 else ():
            filled[column].append(cell)
    words = {n: _word(header.cells.get(n, "")) for n in sorted({*header.cells, *filled})}

    def having(role: str) -> list[int]:
        return [n for n, word in words.items() if _PLAIN_ROLES.get(word) == role]

    players = [n for n in having("player") if not all(map(is_number, filled[n]))]
    scored = "place" if (places and having("place")) or not having("points") else "points"
    is_long = bool(players) and len(players) == len(having(scored))
    if is_long:
        roles = {n: _PLAIN_ROLES.get(word, "other") for n, word in words.items()}
    else:
        roles = dict(_wide_roles(header, words, filled))
    dated = [n for n in words if any(map(is_date, filled[n][:1]))]
    dated += [n for n in words if roles[n] == "date" and (not filled[n] or has_digit(filled[n][0]))]
    date = next(iter(dated), None)
    game = [n for n in words if roles[n] == "game" and n != date]
    if is_long:
        names = dict(zip(having(scored), players, strict=True))
        return Columns(header, body, date, game, [*names], names, places or scored == "place", [])
    scores = [n for n in words if roles[n] == "scores" and n != date]
    if players or len(scores) < 2 or {"points", "place"} & {*roles.values()}:
        raise BadInput(
            f"Row {header.number} is taken for the header. It needs a column for each player, "
            "with numbers under the name, or else the columns `game`, `player` and `points`."
        )
    unread = [n for n in header.cells if roles[n] == "unread" and n != date]
    return Columns(header, body, date, game, scores, {}, places, unread)


def has_digit(cell: Cell) -> bool:
    return any(map(str.isdigit, text_of(cell)))


def heading(header: SheetRow, column: int) -> str:
    return f"{letters(column)} ({text_of(header.cells[column])[:40]})"


def _header_index(rows: Sequence[SheetRow]) -> int:
    """Of the rows with figures below them, the first that has the most words. Titles have fewer."""
    likeness = {}
    for index, (row, below) in enumerate(pairwise(rows[:ROWS_SEARCHED])):
        words = [word for cell in row.cells.values() if (word := _word(cell))]
        if len(row.cells) > 1 and (len(words) > 1 or _PLAIN_ROLES.keys() & words):
            likeness[index] = any(map(has_digit, below.cells.values())), len(words)
    if not likeness:
        raise BadInput(
            "It needs a header with scores below it, such as `date,An,Bình,Chi` or "
            "`date,game,player,points`."
        )
    return max(likeness, key=likeness.__getitem__)


def _word(cell: Cell) -> str:
    """A header without its accents, number or unit: `Ván số` and `Score 2 (pts)`."""
    text = without_accents(re.sub(r"(?<=.)\(.*\)", "", text_of(cell)).casefold())
    words = re.findall(r"[^\W\d_]+|#|[^\x00-\u2fff]", text)
    return " ".join([w for w in words if w not in ("#", "no", "id", "number", "so", "p")] or words)


def _wide_roles(
    header: SheetRow, words: dict[int, str], filled: dict[int, list[Cell]]
) -> Iterator[tuple[int, str]]:
    """Here most headers are names, so a word counts only where it cannot be one."""
    for column, word in words.items():
        written, cells = text_of(header.cells.get(column, "")).casefold(), filled[column]
        role = _PLAIN_ROLES.get(word, "scores")
        may_be_a_name = word in _ALSO_NAMES or not written.isascii()
        if may_be_a_name and " " not in written and written.strip(".:") not in _ROLES:
            role = "other" if written == "tong" and column == max(words) else "scores"
        if role in ("date", "game", "other"):
            yield column, role
        elif not any(map(is_number, cells)):
            yield column, "unread" if any(len(text_of(cell)) > 1 for cell in cells) else "other"
        elif _counts_games(cells, beyond=0 if not written or word == "van" else len(words)):
            yield column, "game"
        else:
            yield column, "scores" if role == "player" else role


def _counts_games(cells: list[Cell], beyond: int) -> bool:
    """Whether these go 1, 2, 3, perhaps starting again, and further than any place could."""
    steps = pairwise(int(text) for text in map(text_of, cells) if text.isdecimal() and not text[9:])
    highest, counted = 0, 0
    for before, number in steps:
        if number not in (1, before + 1):
            return False
        highest, counted = max(highest, number), counted + 1
    return highest > max(beyond, 1) and 2 * counted > len(cells) - 1

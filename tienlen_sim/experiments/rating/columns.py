"""Finds a score sheet's header, and what each column under it holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.rating.cells import has_digit, is_date, is_number, without_accents
from tienlen_sim.experiments.rating.rows import Cell, SheetRow, letters, text_of

_ROWS_SEARCHED = 50  # for the header
_HEADERS = {
    "date": "date, day, evening, night, session, when, played on, ngày, buổi",
    "game": "game, deal, round, hand, match, table, time, no, id, #, ván, trận, bàn, lượt, vòng, "
    "giờ, thời gian, stt, thứ tự",
    "player": "player, name, player name, who, thành viên, người chơi, tên, "
    "họ tên, họ và tên, tên người chơi",
    "points": "points, point, pts, score, scores, result, kết quả, điểm, tiền",
    "place": "place, rank, position, finish, hạng, thứ hạng, xếp hạng, vị trí",
    "other": "note, notes, comment, comments, total, sum, check, year, month, week, stake, stakes, "
    "ghi chú, tổng, tổng cộng, tổng điểm, cộng, tháng, tuần",
}
_ROLES = {word: role for role, words in _HEADERS.items() for word in words.split(", ")}
_PLAIN_ROLES = {without_accents(word): role for word, role in _ROLES.items()}
_FILLERS = {"#", "no", "id", "number", "số", "so", "p"}
# With other accents these are people: Vân, Trân, Diễm, Hằng, Tiến, Công, Thắng, Tuấn.
_ALSO_NAMES = {"van", "tran", "ban", "vong", "ten", "diem", "hang", "tien"}
_ALSO_NAMES |= {"tong", "cong", "thang", "tuan"}


@dataclass(frozen=True)
class Columns:
    header: SheetRow
    body: list[SheetRow]
    date: int | None
    game: list[int]  # with the date, these tell games apart
    scores: list[int]
    names: dict[int, int]  # by the column of scores; empty if the header has the names
    are_places: bool
    unread: list[int]  # those that a reader may have taken for players

    @property
    def labels(self) -> list[int]:
        return self.game if self.date is None else [self.date, *self.game]

    def described(self) -> str:
        """So that a wrong guess shows."""
        date = [] if self.date is None else [self.date]
        parts: dict[str, Collection[int]] = {
            "dates": date,
            "games": self.game,
            "names": self.names.values(),
        }
        parts["places" if self.are_places else "points"] = self.scores
        told = (f"{what} in {', '.join(map(letters, at))}" for what, at in parts.items() if at)
        return f"the header in row {self.header.number}; {'; '.join(told)}"


def columns_of(rows: Sequence[SheetRow], places: bool) -> Columns:
    top = _header_index(rows)
    header = rows[top]
    body = [row for row in rows[top + 1 :] if row.cells != header.cells]
    filled: dict[int, list[Cell]] = defaultdict(list)
    for row in body:
        # A lone cell is a remark or a date, and says nothing of its column.
        for column, cell in row.cells.items() if len(row.cells) > 1 else ():
            filled[column].append(cell)
    written = {n: _word(header.cells.get(n, "")) for n in sorted({*header.cells, *filled})}
    words = {n: without_accents(word) for n, word in written.items()}

    def having(role: str) -> list[int]:
        return [n for n, word in words.items() if _PLAIN_ROLES.get(word) == role]

    players = [n for n in having("player") if not all(map(is_number, filled[n]))]
    scored = "place" if (places and having("place")) or not having("points") else "points"
    is_long = bool(players) and len(players) == len(having(scored))
    if is_long:
        roles = {n: _PLAIN_ROLES.get(word, "other") for n, word in words.items()}
    else:
        roles = dict(_wide_roles(written, filled))
    dated = [n for n in words if _holds_dates(filled[n][:20])]
    dated.sort(key=lambda column: roles[column] != "date")
    dated += [n for n in words if roles[n] == "date" and (not filled[n] or has_digit(filled[n][0]))]
    date = next(iter(dated), None)
    game = [n for n in words if roles[n] == "game" and n != date]
    if is_long:
        names = dict(zip(having(scored), players, strict=True))
        return Columns(header, body, date, game, [*names], names, places or scored == "place", [])
    scores = [n for n in words if roles[n] == "scores" and n != date]
    texts = [n for n in words if roles[n] == "text" and n != date]
    if (
        players
        or len(scores) < 2
        or {"points", "place"} & {*roles.values()}
        or _is_turned(header, texts)
    ):
        raise _misfit(header, body, [*players, *texts])
    unread = [n for n in header.cells if roles[n] in ("text", "other") and n != date]
    return Columns(header, body, date, game, scores, {}, places, unread)


def _holds_dates(cells: list[Cell]) -> bool:
    return 2 * sum(map(is_date, cells)) > len(cells)


def _is_turned(header: SheetRow, texts: list[int]) -> bool:
    """Whether names go down the first column, and numbered games across."""
    return (
        bool(texts) and texts[0] not in header.cells and all(map(has_digit, header.cells.values()))
    )


def _misfit(header: SheetRow, body: list[SheetRow], texts: list[int]) -> BadInput:
    layouts = (
        f"Games go down the sheet. Row {header.number} must head a column of numbers for each "
        "player, or else the columns `game`, `player` and `points`."
    )
    for row in body if texts else ():
        if texts[0] in row.cells:
            return row.refusal(texts[0], layouts)
    return BadInput(layouts)


def heading(header: SheetRow, column: int) -> str:
    return f"{letters(column)} ({text_of(header.cells[column])[:40]})"


def _header_index(rows: Sequence[SheetRow]) -> int:
    """Of the rows with figures below them, the first that has the most words. Titles have fewer."""
    likeness = {}
    for index, (row, below) in enumerate(pairwise(rows[:_ROWS_SEARCHED])):
        words = [word for cell in row.cells.values() if (word := _word(cell))]
        if len(row.cells) > 1 and (len(words) > 1 or _ROLES.keys() & words):
            likeness[index] = any(map(has_digit, below.cells.values())), len(words)
    if not likeness:
        raise BadInput(
            "It needs a header with scores below it, such as `date,An,Bình,Chi` or "
            "`date,game,player,points`."
        )
    return max(likeness, key=likeness.__getitem__)


def _word(cell: Cell) -> str:
    """A header without its number or unit: `Ván số` and `Score 2 (pts)`."""
    text = re.sub(r"(?<=.)\(.*\)", "", text_of(cell)).casefold()
    words = re.findall(r"[^\W\d_]+|#|[^\x00-\u2fff]", text)
    if words[:1] in (["date"], ["game"], ["ngày"], ["ván"]) and _ROLES.get(words[-1]) != "points":
        return "date" if "date" in words else words[0]
    return " ".join([word for word in words if word not in _FILLERS] or words)


def _wide_roles(words: dict[int, str], filled: dict[int, list[Cell]]) -> Iterator[tuple[int, str]]:
    """Here most headers are names, so a word counts only where it cannot be one."""
    for column, word in words.items():
        cells = filled[column]
        role = (
            _ROLES.get(word, "scores")
            if word in _ALSO_NAMES or not word.isascii()
            else _PLAIN_ROLES.get(word, "scores")
        )
        if word == "tong" and column == max(words):
            role = "other"
        if role in ("date", "game"):
            yield column, role
        elif not any(map(is_number, cells)) and (role != "scores" or not _nearly_numbers(cells)):
            is_text = role != "other" and any(len(text_of(cell)) > 1 for cell in cells)
            yield column, "text" if is_text else "remarks"
        elif _counts_games(cells, beyond=0 if word in ("", "van") else len(words)):
            yield column, "game"
        else:
            yield column, "scores" if role == "player" else role


def _nearly_numbers(cells: list[Cell]) -> bool:
    """Such as `-3k`: a player's column, with cells to be refused."""
    return bool(cells) and all(re.fullmatch(r"\W*[\d.,]+ ?\D{1,4}", text_of(c)) for c in cells)


def _counts_games(cells: list[Cell], beyond: int) -> bool:
    """Whether these go 1, 2, 3, perhaps starting again, and further than any place could."""
    steps = pairwise(int(text) for text in map(text_of, cells) if text.isdecimal() and not text[9:])
    highest, counted = 0, 0
    for before, number in steps:
        if number not in (1, before + 1):
            return False
        highest, counted = max(highest, number), counted + 1
    return highest > max(beyond, 1) and 2 * counted > len(cells) - 1

"""What people type in a cell: a score, a date, a name."""

import math
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.rating.rows import Cell

Evening = tuple[int | str, ...]

_LARGEST_SCORE = 1e12
_ABSENT = {"-", "–", "—", "x", "na", "n/a", "nan", "null", "absent", "vắng", "nghỉ"}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3})*(?P<rest>[.,]\d+)?")
_PLAIN = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_UNCLEAR = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_MARK = re.compile(r"[+−-]?(?:0?([.,])\d+|\d+([.,])(?:\d\d?|\d{4,}))")
_TERM = re.compile(r"(?<!e)([+-])")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d([-/.])\d\d?\1\d|^\d\d?/\d\d?\b|\d[ -]{_MONTH}|\b{_MONTH}\.? \d\d?\b", re.IGNORECASE
)
_TIME = re.compile(r"t?\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|[sc][ah]|z|[+-]\d\d:?\d\d)?")


def decimal_marks(cells: Collection[Cell]) -> set[str]:
    """Which of "." and "," these cells surely use before a fraction."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    marks = {found[1] or found[2] for found in map(_DECIMAL_MARK.fullmatch, texts) if found}
    unclear = [found for text in texts if (found := _UNCLEAR.fullmatch(text.lstrip("+−-")))]
    if not marks and all(found[0].endswith(("000", "500")) for found in unclear):
        return {"," if found[1] == "." else "." for found in unclear}  # money: 11.000 đồng
    return marks


def score_in(cell: Cell, marks: set[str]) -> float | None:
    """None for a player who sat out. `marks` are the sheet's `decimal_marks`."""
    if isinstance(cell, str):
        if cell.casefold() in _ABSENT:
            return None
        cell = _sum_in(cell, marks)
    if not abs(cell) <= _LARGEST_SCORE:
        raise BadInput(f"A score lies within ±{_LARGEST_SCORE:,.0f}.")
    return cell


@lru_cache(maxsize=4096)
def is_number(cell: Cell) -> bool:
    try:
        return score_in(cell, {"."}) is not None
    except BadInput:
        return False


def _sum_in(text: str, marks: set[str]) -> float:
    """Of one number, or of several: `3+20+5`. Without its plus, `6-3` may be a date."""
    text = re.sub(r"^\((.*)\)$", r"-\1", re.sub("[−–]", "-", text.lower().lstrip("'= ")))
    parts = _TERM.split(text if text.startswith(("+", "-")) else f"+{text}")[1:]
    signs, terms = parts[::2], parts[1::2]
    if len(terms) > 1 and "+" not in text and not text.startswith("-"):
        terms = [text] * len(signs)
    numbers = (_number_in(term.strip(), marks) for term in terms)
    return sum(-n if sign == "-" else n for sign, n in zip(signs, numbers, strict=True))


def _number_in(text: str, marks: set[str]) -> float:
    if unclear := _UNCLEAR.fullmatch(text):
        if len(marks) != 1:
            raise BadInput(
                f"Its {unclear[1]!r} may mark thousands or a fraction. Write "
                f"{text.replace(unclear[1], '')} or {text}0."
            )
        text = text if unclear[1] in marks else text.replace(unclear[1], "")
    elif (grouped := _GROUPED.fullmatch(text)) and grouped["mark"] not in (grouped["rest"] or ""):
        text = text.replace(grouped["mark"], "")
    if not _PLAIN.fullmatch(text):
        raise BadInput("Write a number there, or leave it blank if the player sat out.")
    return float(text.replace(",", "."))


@lru_cache(maxsize=4096)
def has_digit(cell: Cell) -> bool:
    return isinstance(cell, float) or any(map(str.isdigit, cell))


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_DATE.search(cell)) and not is_number(cell)


@lru_cache(maxsize=4096)
def evening_in(cell: Cell) -> Evening:
    """The same for every way to write one day, at any time of it. The year comes first.

    It only tells evenings apart, so it need not know whether 3/4 is in March or in April.
    """
    if isinstance(cell, float):
        # A spreadsheet counts days, and the fraction is the time.
        return (int(cell) if 1000 < cell < math.inf else str(cell),)
    words = re.findall(r"\d{1,9}|[^\W\d]+", _TIME.sub("", cell.casefold()))
    parts = tuple(int(word) if word.isdecimal() else word for word in words)
    if not has_digit(cell) or not words:
        raise BadInput("Write a date there, or leave it blank for the date above.")
    return parts[::-1] if len(words[-1]) == 4 else parts


def person(name: str) -> str:
    """The same for names that differ only in case or spacing."""
    return name.casefold().replace(" ", "")


def without_accents(text: str) -> str:
    apart = unicodedata.normalize("NFD", text.replace("đ", "d"))
    return "".join(char for char in apart if not unicodedata.combining(char))

"""Measurements as rows of a Markdown table."""

from collections.abc import Iterable
from typing import NamedTuple, Self


class Row(NamedTuple):
    measure: str
    figure: str
    target: str = ""
    met: bool | None = None  # None where there is no target, or no figure

    @classmethod
    def at_least(cls, measure: str, value: float, least: float | None, form: str) -> Self:
        """`form` writes both the value and the limit: "{:.2f} s"."""
        if least is None:
            return cls(measure, form.format(value))
        return cls(measure, form.format(value), f"≥ {form.format(least)}", bool(value >= least))

    @classmethod
    def at_most(cls, measure: str, value: float, most: float | None, form: str) -> Self:
        if most is None:
            return cls(measure, form.format(value))
        return cls(measure, form.format(value), f"≤ {form.format(most)}", bool(value <= most))

    @classmethod
    def skipped(cls, measure: str, reason: object) -> Self:
        return cls(measure, f"not measured: {reason}")

    def noting(self, detail: str) -> Self:
        return self._replace(figure=f"{self.figure} ({detail})")


def markdown(rows: Iterable[Row]) -> str:
    outcomes = {True: "met", False: "MISSED", None: ""}
    lines = [("Measure", "Figure", "Target", "Result")]
    lines += [(row.measure, row.figure, row.target, outcomes[row.met]) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    cells = [list(map(str.ljust, line, widths)) for line in lines]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def put_between_markers(page: str, name: str, text: str) -> str:
    start, end = f"<!-- bench: {name} -->", f"<!-- end: {name} -->"
    before, _, rest = page.partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise ValueError(f"The page needs {start} and then {end}.")
    return f"{before}{start}\n{text}\n{end}{after}"


def scaled(games: int, scale: float) -> int:
    return max(round(games * scale), 1)


def short(count: int) -> str:
    """As `--games` takes it: 1M, 50k."""
    for unit, size in (("M", 1_000_000), ("k", 1000)):
        if count % size == 0:
            return f"{count // size}{unit}"
    return f"{count:,}"

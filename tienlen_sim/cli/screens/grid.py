"""Tables of figures that fit the terminal, however many columns and however long the names."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from tienlen_sim.cli.output import safe
from tienlen_sim.experiments.common.wording import decimals_for, figure
from tienlen_sim.stats.estimate import Estimate

# A label, then its cells. A label alone heads the rows below it.
Row = Sequence[str]

_GAP = 3
_WIDEST_LABEL = 30
_WIDEST_HEADER = 18


def figures(
    found: Sequence[Estimate], *, percent: bool = False, signed: bool = False, scale: float = 1
) -> list[str]:
    """Estimates that are read side by side, written to the same number of decimals."""
    decimals = decimals_for(found, 100 if percent else scale)
    return [
        figure(each, percent=percent, signed=signed, scale=scale, decimals=decimals)
        for each in found
    ]


def grids(
    headers: Row, rows: Sequence[Row], width: int, widest_label: int = _WIDEST_LABEL
) -> Iterator[Table]:
    """One table, or several that repeat the labels if the columns do not fit side by side."""
    title, *names = map(safe, headers)
    labels = [Text(safe(row[0]), "" if row[1:] else "italic") for row in rows]
    label_width = min(max(cell_len(str(label)) for label in (title, *labels)), widest_label)
    columns = [
        _aligned([row[index] if row[1:] else "" for row in rows])
        for index in range(1, len(headers))
    ]
    widths = [
        max(min(cell_len(name), _WIDEST_HEADER), *(cell.cell_len for cell in cells))
        for name, cells in zip(names, columns, strict=True)
    ]
    spare = width - sum(widths) - _GAP * len(widths)
    if label_width == widest_label and spare >= _WIDEST_HEADER:
        label_width = min(label_width, spare)  # these labels fold anyway; keep the table whole
    for chosen in _side_by_side(widths, width - label_width):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
        table.add_column(Text(title), width=label_width, overflow="fold")
        for index in chosen:
            table.add_column(Text(names[index]), width=widths[index], overflow="fold")
        for line, label in enumerate(labels):
            indented = Padding(label[2:], (0, 0, 0, 2)) if label.plain.startswith("  ") else label
            table.add_row(indented, *(columns[index][line] for index in chosen))
        yield table


def _aligned(cells: Sequence[str]) -> list[Text]:
    """Lines the means up on their last character, with their intervals dim beside them."""
    parts = [cell.partition(" ") for cell in cells]
    widest = max(len(mean) for mean, _, _ in parts)
    return [Text.assemble(mean.rjust(widest), (gap + rest, "dim")) for mean, gap, rest in parts]


def _side_by_side(widths: Sequence[int], room: int) -> Iterator[list[int]]:
    chosen: list[int] = []
    for index, width in enumerate(widths):
        if chosen and sum(widths[each] + _GAP for each in chosen) + width + _GAP > room:
            yield chosen
            chosen = []
        chosen.append(index)
    yield chosen

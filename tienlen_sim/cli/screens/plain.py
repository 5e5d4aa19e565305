"""A table of words or exact figures, ruled like those of estimates."""

from rich import box
from rich.table import Column, Table


def plain_table(*columns: Column) -> Table:
    return Table(
        *columns,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        border_style="dim",
    )

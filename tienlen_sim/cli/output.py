"""Writing to the terminal. Results go to standard output and all else to standard error."""

import json
import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters but the line feed and tab, and the marks that reverse the text after them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: object) -> str:
    """`text` with whatever a terminal would obey spelled out as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(safe(message), file=sys.stderr, flush=True)


def print_json(value: object, *, one_line: bool = False) -> None:
    """Print strict JSON: a NaN is an error here, not a surprise for the reader."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, indent=None if one_line else 2))


def console(*, stderr: bool = False) -> "Console":
    """A console that takes every string literally. Style with `rich.text.Text`."""
    from rich.console import Console

    class Literal(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # `main` ends every command the same way

    return Literal(stderr=stderr, markup=False, emoji=False, highlight=False)

"""Writing to the terminal. Results go to standard output and all else to standard error."""

import json
import os
import re
import sys
import textwrap
from typing import TYPE_CHECKING

from tienlen_sim.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def safe(text: object) -> str:
    """`text` for a terminal: printable, with its lines and tabs."""
    return printable(str(text), keep="\n\t")


def wrapped(sentence: str, width: int) -> str:
    """Broken into lines, but never between a figure and its interval, nor within a command."""
    words, *command = re.split(r"(?<=:) (?=tienlen [a-z]+\b)", safe(sentence), maxsplit=1)
    lines = textwrap.fill(words.replace(" ±", "\0±"), width, break_on_hyphens=False)
    return "\n  ".join([lines.replace("\0", " "), *command])


def say(screen: "Console", sentence: str, style: str = "", end: str = "\n") -> None:
    """Print a sentence. A command at its end gets a line of its own, however long that is."""
    screen.print(wrapped(sentence, screen.width), style=style, soft_wrap=True, end=end)


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(safe(message), file=sys.stderr, flush=True)


def print_json(value: object, *, one_line: bool = False) -> None:
    """Print strict JSON: a NaN is an error here, not a surprise for the reader."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, indent=None if one_line else 2))


def flush_or_drop() -> None:
    """Python would complain on its last flush of output that cannot be written."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def console(*, stderr: bool = False) -> "Console":
    """A console that takes every string literally. Style with `rich.text.Text`."""
    from rich.console import Console

    class Literal(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # `main` ends every command the same way

    return Literal(stderr=stderr, markup=False, emoji=False, highlight=False)

"""A strategy that is a program of its own: `cmd:node bot.js`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import NoReturn

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.strategy import Strategy

PREFIX = "cmd:"


def is_command(spec: str) -> bool:
    return spec.strip().lower().startswith(PREFIX)


def bot_entrant(typed: str) -> Entrant:
    """This finds the program, and starts nothing."""
    line = typed.strip()[len(PREFIX) :].strip()
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # a backslash is part of a path
    try:
        name, *arguments = list(words) or [""]
    except ValueError as error:
        raise BadInput(f"The command {line!r} cannot be read: {str(error).lower()}.") from None
    if not name or "\0" in line:
        raise BadInput('After cmd: comes a command, in quotes with it: "cmd:node bot.js".')
    program = shutil.which(Path(name).expanduser() if name.startswith("~/") else name)
    if program is None:
        hint = ""
        if Path(name).is_file():
            hint = f' Name what runs that file, as in "cmd:node {name}", or write ./{name}.'
        raise BadInput(f"There is no program {name!r} to run for {typed!r}.{hint}")
    strategy = Strategy(bot, compiled=False, slow=False)
    return Entrant(typed, strategy, "bot", {}, PREFIX + line, command=(str(program), *arguments))


def bot(view: object) -> NoReturn:
    """A program that is sent each turn as a line of JSON."""
    raise BadInput("A cmd: bot moves only from a seat at a table.")

"""Reads TOML as people save and type it: any usual encoding, and quotes optional."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, read_text

MAX_FILE_BYTES = 1 * MB

# What word processors and web pages put in place of plain characters.
_PLAIN = str.maketrans("“”„‘’\xa0\u202f\u3000", '"""\'\'   ', "\ufeff\u200b\x1a")
_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|```).*)  # or the fence of a Markdown block
      | "(?P<quoted>[^"\n]*)"
      | '[^'\n]*'
      | (?i:chops\.)  # the one dotted key
      | (?P<bare>[^\s"'\#=,\[\]{}][^\n"'\#=,\[\]{}]*)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"(\\\\|\\u[0-9a-fA-F]{4})|\\")


def rules_text(path: Path) -> str:
    """The text of a rules file."""
    # Keys and values are ASCII, so a comment in some old code page costs nothing.
    text = read_text(path, MAX_FILE_BYTES, errors="replace")
    if "\0" in text:
        raise BadInput("This is not a text file. Save the rules as plain text.")
    if not text.translate(_PLAIN).strip():
        raise BadInput('It is empty. For the default rules, write extends = "playpendium" in it.')
    return text


def parse_toml(text: str) -> dict[str, Any]:
    """The keys and values in `text`. Every value comes back as text, for its setting to read."""
    lines = re.split(r"\r*\n|\r", text.translate(_PLAIN))
    try:
        return tomllib.loads(_TOKEN.sub(_as_strict_toml, "\n".join(lines)))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), lines) from None
    except RecursionError:
        raise BadInput("The brackets nest too deeply. A list holds only plain values.") from None


def _as_strict_toml(token: re.Match[str]) -> str:
    if token["comment"]:
        return ""
    if token["bare"]:
        return json.dumps(token["bare"].strip(), ensure_ascii=False)
    if token["quoted"]:
        # A lone backslash is part of a Windows path.
        return _ESCAPE.sub(lambda found: found[1] or "\\\\", token[0])
    return token[0]


def _syntax_error(complaint: str, lines: list[str]) -> BadInput:
    found = re.search(r"at line (\d+)", complaint)
    number = int(found[1]) if found else len("\n".join(lines).rstrip().split("\n"))
    where = f"Line {number}, {lines[number - 1].strip()[:80]!r},"
    if re.search("overwrite|twice|Duplicate", complaint):
        return BadInput(f"{where} sets something that is already set. Keep one.")
    return BadInput(
        f"{where} cannot be read. Write key = value, with a list in [brackets], "
        "a point in decimals, and every quote closed."
    )

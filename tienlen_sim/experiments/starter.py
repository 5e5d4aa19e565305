"""The strategies on offer, and the file that a new one starts from."""

import builtins
import inspect
import keyword
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.files import write_new
from tienlen_sim.shell import command, shell_line

_TEMPLATES = {suffix: Path(__file__).with_name(f"starter{suffix}.txt") for suffix in (".py", ".js")}
_IMPORTED = ("annotated", "move", "param", "strategy", "view")
_FALLBACK_NAME = "my_bot"


def write_starter(path: Path) -> Path:
    """Write a working strategy, never over an old file. A name without a suffix gets `.py`."""
    if path.name and not path.suffix and not path.is_dir():
        path = path.with_suffix(".py")
    if path.suffix.lower() not in _TEMPLATES:
        raise BadInput(f"A strategy's file ends in .py, or in .js for Node; {path} does not.")
    # Only a plain name is quoted inside the file, where other text could end up as code.
    file = path.name if re.fullmatch(r"[\w.-]+", path.name) else "FILE"
    text = Template(_TEMPLATES[path.suffix.lower()].read_text(encoding="utf-8")).substitute(
        function=_function_name(path.stem), file=file
    )
    write_new(path, text)
    return path


def check_command(path: Path) -> str:
    is_bot = path.suffix.lower() == ".js"
    strategy = f"cmd:{shell_line('node', path)}" if is_bot else path
    return command("strategies check", strategy)


def _function_name(stem: str) -> str:
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", stem)).strip("_").lower()
    taken = keyword.iskeyword(name) or name in _IMPORTED or hasattr(builtins, name)
    return name if name.isidentifier() and not taken else _FALLBACK_NAME


def describe_strategies(named: Sequence[str]) -> list[dict[str, Any]]:
    """Those named, or else all that are built in or installed, each with its parameters."""
    from tienlen_sim.kit.loader import builtin_names, installed

    if named:
        return [_described(name) for name in named]
    found = [_described(name) for name in builtin_names()]
    for name in sorted(installed().keys() - set(builtin_names())):
        try:
            found.append(_described(name))
        except BadInput as error:  # one broken package should not hide the rest
            unknown: dict[str, Any] = {"compiled": None, "slow": None, "parameters": []}
            found.append({"name": name, "description": str(error), **unknown})
    return found


def _described(name: str) -> dict[str, Any]:
    from tienlen_sim.kit.loader import load_entrant

    entrant = load_entrant(name)
    opening = inspect.cleandoc(entrant.strategy.__doc__ or "").partition("\n\n")[0]
    return {
        "name": name,
        "description": " ".join(opening.split()),
        "compiled": entrant.compiled,
        "slow": entrant.slow,
        "parameters": [
            {
                "name": each.name,
                "type": each.kind.__name__,
                "default": each.default,
                "low": each.low,
                "high": each.high,
                "help": each.help,
            }
            for each in entrant.parameters
        ],
    }

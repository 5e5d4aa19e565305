"""The JSON files of saved games and exported scores, and sole use of their folder."""

import contextlib
import json
import re
import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, read_text

MAX_BYTES = 10 * MB

T = TypeVar("T")

_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around scores that were pasted from a chat
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass
class _Heading:
    format_version: int


@contextlib.contextmanager
def sole_use_of(folder: Path, if_taken: str) -> Iterator[None]:
    """Make the folder, and keep other processes out of it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise BadInput(if_taken) from None
    except OSError as error:
        raise BadInput(
            f"Games cannot be saved in {folder}: {error.strerror}. "
            "Set TIENLEN_DATA_DIR to another folder."
        ) from None
    with held:
        yield


def document_text(kind: str, version: int, content: dict[str, Any]) -> str:
    whole = {"format": kind, "format_version": version, **content}
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """The content of a file of this kind, in any Unicode encoding. Messages do not name it."""
    text = read_text(path, MAX_BYTES)
    try:
        content = json.loads(_FENCE.sub("", text), strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(f"It is damaged, or is not JSON (line {error.lineno}).") from None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise BadInput(f"It is not a file of the format {kind}.")
    check_version(checked(_Heading, content).format_version, version)
    return content


def check_version(found: int, known: int) -> None:
    if found > known:
        raise BadInput("It was written by a newer tienlen. Upgrade to open it.")
    if found < 1:
        raise BadInput(f"Its format version, {found}, does not exist.")


def checked(kind: type[T], content: object) -> T:
    """Plain data as a dataclass, whose fields it must have. Messages name the field."""
    try:
        # As JSON, where strict checking takes an object for a dataclass and a list for a tuple.
        found: T = _adapter(kind).validate_json(json.dumps(content), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        where = repr(".".join(map(str, fault["loc"]))[:60]) if fault["loc"] else "It"
        value = "missing" if fault["type"] == "missing" else reprlib.repr(fault["input"])
        raise BadInput(f"{where} cannot be {value}. {fault['msg']}.") from None
    return found

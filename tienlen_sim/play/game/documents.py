"""The JSON files of saved games and exported scores, and the folder for the user's data."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, read_text

MAX_BYTES = 10 * MB

T = TypeVar("T")

_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around scores that were pasted from a chat
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def data_folder() -> Path:
    chosen = os.environ.get("TIENLEN_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("tienlen", appauthor=False)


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
    check_version(field(content, "format_version", int), version)
    return content


def check_version(found: int, known: int) -> None:
    if found > known:
        raise BadInput("It was written by a newer tienlen. Upgrade to open it.")
    if found < 1:
        raise BadInput(f"Its format version, {found}, does not exist.")


def field(record: object, key: str, kind: type[T]) -> T:
    """A value that must be there, and of this kind. A whole number will do for a float."""
    value: Any = record.get(key) if isinstance(record, dict) else None
    if kind is float and type(value) is int and abs(value) < 2**53:
        value = float(value)
    if type(value) is not kind:
        raise BadInput(f"{key!r} is missing, or is not {_KINDS.get(kind, f'a {kind.__name__}')}.")
    return value


def texts(record: object, key: str) -> tuple[str, ...]:
    found = field(record, key, list)
    if not all(isinstance(each, str) for each in found):
        raise BadInput(f"{key!r} must be a list of texts.")
    return tuple(found)

"""The JSON files of saved games and exported scores, and the folder for the user's data."""

import json
import os
import re
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path

from tienlen_sim.errors import BadInput

MAX_BYTES = 10_000_000

T = TypeVar("T")

_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around scores that were pasted from a chat
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def data_folder() -> Path:
    chosen = os.environ.get("TIENLEN_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("tienlen", appauthor=False)


def document_text(kind: str, version: int, content: dict[str, Any]) -> str:
    whole = {"format": kind, "format_version": version, **content}
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def write_whole(path: Path, text: str) -> None:
    """Whenever the writer is killed, the file is the old one or the new one."""
    draft = path.with_name(f".{path.name}.writing")
    try:
        # A path may hold bytes that are not UTF-8; this writes them as JSON escapes.
        with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """The content of a file of this kind, in any Unicode encoding. Messages do not name it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"It is over {MAX_BYTES // 10**6} MB, which is the limit.")
    try:
        text = data.decode(json.detect_encoding(data))
        content = json.loads(_FENCE.sub("", text), strict=False)
    except UnicodeDecodeError:
        raise BadInput("It is not UTF-8 or UTF-16 text.") from None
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

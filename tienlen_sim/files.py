"""Reads files within a limit, and writes them whole or not at all."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.text import printable

MB = 1_000_000

_DRAFT_SUFFIX = ".writing"
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def read_bytes(path: Path, limit: int) -> bytes:
    """A file of at most `limit` bytes. A refusal says "It", for `naming` to name the file."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise BadInput(f"It is over {limit / MB:g} MB, which is the limit.")
    return data


def read_text(path: Path, limit: int, *, errors: str = "strict") -> str:
    """As `read_bytes`, for UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

    Line ends stay as they are. `errors` is that of `bytes.decode`.
    """
    data = read_bytes(path, limit)
    try:
        # The standard library's rule is exact for any text that starts in ASCII, JSON or not.
        return data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError:
        raise BadInput("It is not UTF-8 or UTF-16 text.") from None


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name in front of any refusal."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{printable(str(path))}: {error}") from None


def write_whole(path: Path, content: bytes | str, *, overwrite: bool = True) -> None:
    """Writes a file so that a reader, or a second writer, never meets a part of it.

    A failure raises `OSError` and leaves the folder as it was. Only a killed process can leave a
    draft behind: see `is_draft`. Text is written as UTF-8.
    """
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")  # a path in it may not be Unicode
    draft = path.parent / f".{os.urandom(6).hex()}{_DRAFT_SUFFIX}"
    leftovers = [draft]
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            # Claims the name. A hard link would take one step, but some disks have none.
            path.touch(exist_ok=False)
            leftovers.append(path)
        _patiently(lambda: draft.replace(path))
    except BaseException:
        for leftover in leftovers:
            with contextlib.suppress(OSError):
                leftover.unlink()
        raise


def write_new(path: Path, content: bytes | str) -> None:
    """Writes a file that the user named, never over an old one. A refusal names the file."""
    try:
        write_whole(path, content, overwrite=False)
    except OSError as error:
        if os.path.lexists(path):
            raise BadInput(
                f"{path} already exists. Choose another name, or delete it first."
            ) from None
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def remove_file(path: Path) -> None:
    """Removes a file that is no longer needed. One that a reader will not let go of is left."""
    with contextlib.suppress(PermissionError):
        _patiently(lambda: path.unlink(missing_ok=True))


def is_draft(name: str) -> bool:
    """Whether a file of this name is what a killed writer left, in this release or an earlier."""
    return name.startswith(".") and name.endswith(_DRAFT_SUFFIX)


def _patiently(change: Callable[[], object]) -> None:
    # Windows refuses for as long as a reader, or a virus scanner, holds the file.
    for seconds in _RETRY_SECONDS:
        try:
            change()
            return
        except PermissionError:
            time.sleep(seconds)
    change()

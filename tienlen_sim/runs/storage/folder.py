"""Choosing a run's folder, and keeping other commands out of it."""

import atexit
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.files import is_draft
from tienlen_sim.runs.storage.commands import resume_command
from tienlen_sim.runs.storage.files import Files, FolderFiles, MemoryFiles
from tienlen_sim.runs.storage.manifest import MANIFEST

LOCK = ".lock"
MOST_BYTES_IN_MEMORY = 200_000_000


def new_folder(kind: str) -> Path:
    """An unused name under runs/. The folder appears when the run starts."""
    return Path("runs") / f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def check_unused(folder: Path) -> None:
    """Refuse anything but an empty folder, or a place where one could be made."""
    try:
        nearest = _nearest_existing(folder)
        if not nearest.is_dir():
            raise BadInput(f"{nearest} is a file, not a folder. Choose another output folder.")
        held = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    except OSError as error:
        raise _unwritable(folder, error) from None
    if MANIFEST in held:
        raise BadInput(
            f"{folder} is in use: it already holds a run. Choose another output folder, "
            f"or, if that run is unfinished, go on with: {resume_command(folder)}"
        )
    if not all(name == LOCK or is_draft(name) for name in held):
        raise BadInput(f"{folder} is not empty. Choose a new or empty output folder.")


def check_room(folder: Path | None, needed: int) -> None:
    place = _nearest_existing(folder or Path(tempfile.gettempdir()))
    free = shutil.disk_usage(place).free
    if needed > free and (folder or needed > MOST_BYTES_IN_MEMORY):
        raise BadInput(
            f"This run needs about {_size(needed)} of disk space, and {place} has {_size(free)} "
            "free. Make room, play fewer games, or store no rows with --keep totals."
        )


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Make a new run's folder, and hold it."""
    check_unused(folder)
    made = [place for place in (folder, *folder.parents) if not place.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from None
    is_ours = False
    try:
        with hold(folder):
            check_unused(folder)  # another command may have got in just before the lock
            is_ours = True
            yield
    finally:
        if is_ours and not (folder / MANIFEST).exists():  # the very first write failed
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                for place in made:
                    place.rmdir()


@contextmanager
def hold(folder: Path) -> Iterator[None]:
    """Be the only writer. The system releases the lock of a process that is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder.absolute() / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"{folder} is in use by another command. Let that one end first.") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        _sweep(folder)
        yield
    finally:
        lock.release()


def scratch_files(needed: int) -> Files:
    """Room for a run without a folder, which lasts no longer than this process."""
    if needed <= MOST_BYTES_IN_MEMORY:
        return MemoryFiles()
    # Not removed along with the run: a LazyFrame over its rows may outlive it.
    folder = tempfile.mkdtemp(prefix="tienlen-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return FolderFiles(Path(folder))


def _sweep(folder: Path) -> None:
    """Remove the drafts that a killed command left."""
    for path in [*folder.glob(".*"), *folder.glob("*/.*")]:
        if is_draft(path.name):
            with suppress(OSError):
                path.unlink()


def _nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.absolute().parents) if place.exists())


def _unwritable(folder: Path, error: OSError) -> BadInput:
    return BadInput(f"Cannot write to {folder}: {error.strerror or error}.")


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"

"""Where a run's files are: in its folder, or in memory when it has none."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from tienlen_sim.files import remove_file, write_whole
from tienlen_sim.text import printable


class FileState(NamedTuple):
    """What can be known of a file without reading it."""

    size: int
    last_change: tuple[int, ...] = ()


class FolderFiles:
    """Files under a folder. Whenever the writer is killed, each is whole or absent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # A notebook may change its working directory while it holds a run.
        self._root = folder.absolute()

    def write(self, name: str, content: bytes) -> None:
        path = self._root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)

    def read(self, name: str) -> bytes | None:
        try:
            return (self._root / name).read_bytes()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            return None

    def state(self, name: str) -> FileState | None:
        path = self._root / name
        if not path.is_file():
            return None
        found = path.stat()
        return FileState(found.st_size, (found.st_ino, found.st_mtime_ns, found.st_ctime_ns))

    def remove(self, name: str) -> None:
        remove_file(self._root / name)

    def names(self) -> list[str]:
        """Those of the Parquet files."""
        return [f"{path.parent.name}/{path.name}" for path in self._root.glob("*/*.parquet")]

    def scan(self, names: Sequence[str]) -> pl.LazyFrame:
        paths = [self._root / name for name in names]
        if printable(str(self._root)) != str(self._root):  # Polars takes only a path in Unicode
            return pl.scan_parquet([path.read_bytes() for path in paths])
        return pl.scan_parquet(paths, glob=False)


class MemoryFiles:
    """The same files, for a run that must leave nothing behind."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def write(self, name: str, content: bytes) -> None:
        self._contents[name] = content

    def read(self, name: str) -> bytes | None:
        return self._contents.get(name)

    def state(self, name: str) -> FileState | None:
        return FileState(len(self._contents[name])) if name in self._contents else None

    def remove(self, name: str) -> None:
        self._contents.pop(name, None)

    def names(self) -> list[str]:
        return [name for name in self._contents if name.endswith(".parquet")]

    def scan(self, names: Sequence[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self._contents[name] for name in names])


Files = FolderFiles | MemoryFiles

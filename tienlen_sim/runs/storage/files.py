"""Where a run's files are: in its folder, or in memory when it has none."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from tienlen_sim.files import write_whole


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

    def size(self, name: str) -> int | None:
        path = self._root / name
        return path.stat().st_size if path.is_file() else None

    def remove(self, name: str) -> None:
        (self._root / name).unlink(missing_ok=True)

    def names(self) -> list[str]:
        """Those of the Parquet files."""
        return [f"{path.parent.name}/{path.name}" for path in self._root.glob("*/*.parquet")]

    def scan(self, names: Sequence[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self._root / name for name in names], glob=False)


class MemoryFiles:
    """The same files, for a run that must leave nothing behind."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def write(self, name: str, content: bytes) -> None:
        self._contents[name] = content

    def read(self, name: str) -> bytes | None:
        return self._contents.get(name)

    def size(self, name: str) -> int | None:
        return len(self._contents[name]) if name in self._contents else None

    def remove(self, name: str) -> None:
        self._contents.pop(name, None)

    def names(self) -> list[str]:
        return [name for name in self._contents if name.endswith(".parquet")]

    def scan(self, names: Sequence[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self._contents[name] for name in names])


Files = FolderFiles | MemoryFiles

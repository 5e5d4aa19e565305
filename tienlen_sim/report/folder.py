"""Puts a report's files in a folder, over nothing but an earlier report on the same run."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.files import write_whole
from tienlen_sim.runs.storage.folder import check_unused
from tienlen_sim.runs.storage.manifest import MANIFEST

PAGE, CHARTS, TABLES = "report.html", "charts", "tables"
RECORD = ".report.json"  # which run the report is on, and which files are its own
FORMAT_VERSION = 1
_ELSEWHERE = "Choose a new or empty folder with --out."


class ReportFolder:
    """Refuses at once a folder that is neither empty, nor the run's own, nor its report's."""

    def __init__(self, folder: Path, result: Result) -> None:
        self._folder = folder
        self._run = hashlib.sha256(ascii(result.command).encode()).hexdigest()
        self._ours = self._recorded_files()
        if self._ours or _same_place(folder, result.folder):
            return
        try:
            check_unused(folder)
        except BadInput:
            if os.path.isdir(folder):  # noqa: PTH112 (never raises, as Path.is_dir can)
                raise BadInput(f"{folder} already holds something else. {_ELSEWHERE}") from None
            raise

    def write(self, files: Mapping[str, bytes]) -> None:
        try:
            self._refuse_to_replace_others(files)
            # Recorded first, so that a report that is cut short can be written again.
            self._record(self._ours | files.keys())
        except OSError as error:
            raise BadInput(f"Cannot write to {self._folder}: {error.strerror}.") from None
        for name, content in files.items():
            self._put(name, content)
        for part in (CHARTS, TABLES):
            for path in self._folder.glob(f"{part}/*"):
                if f"{part}/{path.name}" in self._ours - files.keys():
                    path.unlink()
        self._record(files)

    def _recorded_files(self) -> set[str]:
        try:
            record = json.loads((self._folder / RECORD).read_bytes())
            ours = (record["format_version"], record["run"]) == (FORMAT_VERSION, self._run)
            return set(map(str, record["files"])) if ours else set()
        except (OSError, ValueError, LookupError, TypeError):
            return set()

    def _refuse_to_replace_others(self, names: Collection[str]) -> None:
        parts = (self._folder / CHARTS, self._folder / TABLES)
        blocked = [part for part in parts if part.is_symlink() or part.is_file()]
        others = (self._folder / name for name in names if name not in self._ours)
        if blocked := blocked or [path for path in others if os.path.lexists(path)]:
            raise BadInput(f"{blocked[0]} is not part of a report on this run. {_ELSEWHERE}")

    def _record(self, names: Collection[str]) -> None:
        record = {"format_version": FORMAT_VERSION, "run": self._run, "files": sorted(names)}
        self._put(RECORD, json.dumps(record, indent=2).encode())

    def _put(self, name: str, content: bytes) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def _same_place(folder: Path, other: Path | None) -> bool:
    try:
        return other is not None and folder.samefile(other)
    except OSError:
        return False


def is_stale(run_folder: Path) -> bool:
    """Whether the folder holds a report from before the run last changed."""
    page = run_folder / PAGE
    return page.is_file() and page.stat().st_mtime_ns < (run_folder / MANIFEST).stat().st_mtime_ns

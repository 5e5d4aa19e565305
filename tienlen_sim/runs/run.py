"""A run, as far as it has been played."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.runs.storage.commands import resume_command, round_folder
from tienlen_sim.runs.storage.files import FolderFiles
from tienlen_sim.runs.storage.format_1 import disagreements
from tienlen_sim.runs.storage.manifest import MANIFEST, not_as_written, read_manifest
from tienlen_sim.runs.storage.store import Store

Folder = str | os.PathLike[str]


class Run:
    """The results of a plan's leading blocks: all of them, once it is finished."""

    def __init__(
        self, store: Store, shards: int | None = None, rounds: Sequence[Run] | None = None
    ) -> None:
        self._store = store
        self._shards = store.counted_shards() if shards is None else shards
        self._totals = store.totals(self._shards)
        self._rounds = rounds
        manifest = store.manifest
        self.plan = manifest.plan
        self.folder = store.folder
        self.blocks = store.blocks_in(self._shards)
        self.games = self.blocks * self.plan.games_per_block
        self.bucket_width = self.plan.bucket_width(self.blocks)
        self.finished = manifest.finished
        self.stopped_early = manifest.stopped_at_block is not None
        self.seconds = manifest.seconds
        self.version = manifest.version
        self.outcome: Mapping[str, Any] | None = manifest.outcome

    @property
    def store(self) -> Store:
        return self._store

    @property
    def resume_command(self) -> str | None:
        return None if self.folder is None else resume_command(self.folder)

    @property
    def games_under_way(self) -> int:
        """Games that are kept for `resume`, but that the results do not rest on yet."""
        stored = self._store.stored_blocks() * self.plan.games_per_block
        return stored + self._store.games_in_checkpoints() - self.games

    def totals(self) -> pl.DataFrame:
        """A row for each variant, bucket, counter, entrant and key whose value is not zero."""
        return self._totals

    @property
    def deals(self) -> pl.LazyFrame:
        """A row for each seat in each deal."""
        if self.plan.keep == "totals":
            raise BadInput("This run kept only totals. For its rows, play it again keeping rows.")
        if not self._shards:
            raise BadInput("This run has no rows yet: it stopped before its first shard.")
        rows = self._store.rows(range(self._shards))
        return rows.cast({pl.selectors.integer(): pl.Int64})  # older runs stored bytes, which wrap

    @property
    def rounds(self) -> Sequence[Run]:
        """The finished rounds of a run that has several."""
        if self._rounds is None:
            self._rounds = [] if self.folder is None else _finished_rounds(self.folder)
        return self._rounds


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `run` holds what was finished by then."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run


def folder_path(folder: Folder) -> Path:
    if not isinstance(folder, str | os.PathLike):
        raise BadInput(f"A folder is given by its path, not as {folder!r:.40}.")
    return Path(folder)


def open_folder(folder: Folder) -> Run:
    """The run in `folder`, finished or not. This executes nothing that the run stored."""
    # A run that is still playing may merge its totals between our reading of two files.
    for _ in range(2):
        try:
            return Run(open_store(folder_path(folder)))
        except BadInput:
            continue
    return Run(open_store(folder_path(folder)))


def read_store(folder: Path) -> Store:
    store = Store(read_manifest(folder), FolderFiles(folder), folder)
    if not store.manifest.is_sealed and (cause := next(disagreements(store), None)):
        raise not_as_written(folder, cause)
    return store


def open_store(folder: Path) -> Store:
    """As `read_store`, but refuses a run that has damaged files."""
    store = read_store(folder)
    store.refuse_if_any(store.damaged())
    return store


def _finished_rounds(folder: Path) -> list[Run]:
    rounds: list[Run] = []
    while ((place := round_folder(folder, len(rounds))) / MANIFEST).exists():
        if not (run := open_folder(place)).finished:
            break
        rounds.append(run)
    return rounds

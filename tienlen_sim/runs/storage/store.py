"""The shards that a run has stored, and the manifest that vouches for them.

A file is written first and named in the manifest afterwards; it is removed only once the manifest
has let go of it. So a run that is killed at any moment has a manifest that tells the truth.
"""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile
from pathlib import Path

import polars as pl

from tienlen_sim.drivers.batches.checkpoint import checkpoint_path, games_in
from tienlen_sim.errors import BadInput
from tienlen_sim.files import remove_file
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.shards import Shard, blocks_in, shards_for
from tienlen_sim.runs.storage.commands import resume_command
from tienlen_sim.runs.storage.files import Files, FileState
from tienlen_sim.runs.storage.manifest import MANIFEST, Manifest, stamp, stamped_size
from tienlen_sim.runs.storage.totals import encode_totals, merge_totals, read_totals

_UNDER_WAY = "under-way"
_SHARD_FILE = re.compile(r"(deals|totals)/(\d+)-(\d+)\.parquet")


class Store:
    def __init__(self, manifest: Manifest, files: Files, folder: Path | None) -> None:
        self.manifest = manifest
        self.files = files
        self.folder = folder
        self._last_totals: tuple[int, pl.DataFrame] | None = None
        # Files that matched their checksums, as they were then.
        self._checked: dict[str, FileState] = {}

    @property
    def plan(self) -> Plan:
        return self.manifest.plan

    @property
    def shard_count(self) -> int:
        """Of the finished run."""
        return shards_for(self.plan, self.manifest.stopped_at_block or self.plan.blocks)

    @property
    def checkpoints(self) -> Path | None:
        """Where shards that are under way keep their finished games."""
        return self.folder and self.folder.absolute() / _UNDER_WAY

    def games_in_checkpoints(self) -> int:
        return sum(map(games_in, self.checkpoints.glob("*.npz"))) if self.checkpoints else 0

    def blocks_in(self, shards: int) -> int:
        return blocks_in(self.plan, shards)

    def blocks_of(self, shard: int) -> range:
        return range(self.blocks_in(shard), self.blocks_in(shard + 1))

    def shard_of(self, block: int) -> int:
        return shards_for(self.plan, block + 1) - 1

    def rows_name(self, shard: int) -> str:
        return self._name("deals", self.blocks_of(shard))

    def has(self, shard: int) -> bool:
        has_rows = self.plan.keep == "totals" or self.rows_name(shard) in self.manifest.files
        return has_rows and self._has_totals(shard)

    def missing(self) -> Iterator[range]:
        """The blocks of each shard that is still to be played, by the time that it is asked for."""
        shards = takewhile(lambda shard: shard < self.shard_count, count())
        return (self.blocks_of(shard) for shard in shards if not self.has(shard))

    def stored_blocks(self) -> int:
        """Counting also shards that finished ahead of their turn."""
        blocks = Counter[str]()
        for match in filter(None, map(_SHARD_FILE.fullmatch, self.manifest.files)):
            blocks[match[1]] += int(match[3]) - int(match[2]) + 1
        return min(blocks["totals"], blocks["deals" if self.plan.keep == "rows" else "totals"])

    def counted_shards(self) -> int:
        """The leading shards without a gap: those that results are drawn from."""
        shards = self.manifest.merged_shards
        while shards < self.shard_count and self._has_totals(shards):
            shards += 1
        return shards

    def totals(self, shards: int) -> pl.DataFrame:
        """The totals of so many leading shards."""
        if self._last_totals is None or self._last_totals[0] != shards:
            self._last_totals = None  # let go of them first: they can be large
            self._last_totals = shards, self._read_totals(shards)
        return self._last_totals[1]

    def rows(self, shards: Iterable[int]) -> pl.LazyFrame:
        """The rows of these shards, whose files are checked first."""
        names = [self.rows_name(shard) for shard in shards]
        self.refuse_if_any(self._spoilt(names))
        return self.files.scan(names)

    def points(self, shard: int) -> pl.Series | None:
        """What a shard scored, in an order that `points_of` repeats, if its own files still say."""
        if self.plan.keep == "rows" and self.is_intact(self.rows_name(shard)):
            return self.rows([shard]).select("points").collect()["points"]
        name = self._name("totals", self.blocks_of(shard))
        if self.plan.keep == "totals" and self.is_intact(name):
            return _counted_points(self._read(name))
        return None

    def latest_digests(self) -> Iterator[tuple[range, int]]:
        """Of the cards played in each shard that still has its own totals, the latest first."""
        for shard in reversed(range(self.manifest.merged_shards, self.counted_shards())):
            name = self._name("totals", self.blocks_of(shard))
            if self.is_intact(name):
                digests = read_totals(self._read(name)).filter(counter="play_digest")["value"]
                if len(digests):
                    yield self.blocks_of(shard), sum(map(int, digests)) % 2**53

    def damaged(self, *, read_rows: bool = False) -> list[str]:
        """The files that are missing or not as they were written.

        Unless asked to read them, this knows rows by their size alone: they may be gigabytes.
        """
        listed = self.manifest.files
        needed = self._needed_names(
            self.shard_count if self.manifest.finished else self.counted_shards()
        )
        ours = list(filter(_SHARD_FILE.fullmatch, listed))
        unread = {name for name in ours if name.startswith("deals/") and not read_rows}
        return sorted(
            self._spoilt([name for name in ours if name not in unread])
            + [name for name in unread if not self._has_its_size(name)]
            + [name for name in needed if name not in listed]
        )

    def is_intact(self, name: str) -> bool:
        """Whether a file is as it was written. It is read again only if it has been touched."""
        if name not in self.manifest.files or (state := self.files.state(name)) is None:
            return False
        if self._checked.get(name) != state:
            if not self._has_its_size(name) or not self._matches(name, self.files.read(name)):
                return False
            self._checked[name] = state
        return True

    def stray_names(self) -> list[str]:
        """The files in the manifest that its plan would never have made."""
        merged = self._name("totals", range(self.blocks_in(self.manifest.merged_shards)))
        return [
            match[0]
            for match in filter(None, map(_SHARD_FILE.fullmatch, self.manifest.files))
            if match[0] not in (merged, self._name_of_shard_with(match[1], int(match[2])))
        ]

    def refuse_if_any(self, damaged: Sequence[str]) -> None:
        if damaged and self.folder:
            raise BadInput(
                f"The run in {self.folder} is incomplete. {describe_damage(damaged)} "
                f"To play those games again: {resume_command(self.folder)}"
            )
        if damaged:
            raise BadInput(f"This run's temporary files are spoilt. {describe_damage(damaged)}")

    def add(self, shard: Shard) -> None:
        index = self.shard_of(shard.blocks.start)
        written: dict[str, str] = {}
        if shard.rows is not None and self.rows_name(index) not in self.manifest.files:
            written |= self._write(self.rows_name(index), shard.rows)
        if not self._has_totals(index):
            written |= self._write(self._name("totals", shard.blocks), shard.totals)
        if index == 0:
            self.manifest.first_digest = shard.digest
        self.manifest.files |= written
        self.save()
        if self.checkpoints:
            remove_file(checkpoint_path(self.checkpoints, shard.blocks))

    def merge(self, shards: int) -> None:
        """Put the totals of so many leading shards in one file, so that they stay small."""
        parts = [self._name("totals", blocks) for blocks in self._totals_ranges(shards)]
        if len(parts) < 2:
            return
        whole = self._name("totals", range(self.blocks_in(shards)))
        self.manifest.files |= self._write(whole, encode_totals(self.totals(shards)))
        self.manifest.merged_shards = shards
        self.forget(parts)
        for name in parts:
            self.files.remove(name)

    def forget(self, names: list[str]) -> None:
        """Strike files from the manifest, so that their shards count as unplayed."""
        if self._name("totals", range(self.blocks_in(self.manifest.merged_shards))) in names:
            self.manifest.merged_shards = 0
        for name in names:
            self.manifest.files.pop(name, None)
        self.save()

    def finish(self) -> None:
        """Keep just the files that the results rest on: none from beyond an early stop."""
        self.merge(self.shard_count)
        needed = self._needed_names(self.shard_count)
        self.forget(sorted(self.manifest.files.keys() - set(needed)))
        for name in set(self.files.names()) - set(needed):
            if _SHARD_FILE.fullmatch(name):
                self.files.remove(name)
        self.manifest.files = {name: self.manifest.files[name] for name in needed}
        self.manifest.finished, self.manifest.failed_game = True, None
        self.save()
        if self.checkpoints:
            shutil.rmtree(self.checkpoints, ignore_errors=True)

    def save(self) -> None:
        if self.folder:  # or nothing would ever read it
            self.files.write(MANIFEST, self.manifest.to_json())

    def _name(self, kind: str, blocks: range) -> str:
        digits = len(str(self.plan.blocks))
        return f"{kind}/{blocks.start:0{digits}}-{blocks.stop - 1:0{digits}}.parquet"

    def _has_totals(self, shard: int) -> bool:
        name = self._name("totals", self.blocks_of(shard))
        return shard < self.manifest.merged_shards or name in self.manifest.files

    def _totals_ranges(self, shards: int) -> list[range]:
        merged = self.manifest.merged_shards
        head = [range(self.blocks_in(merged))] if merged else []
        return head + [self.blocks_of(shard) for shard in range(merged, shards)]

    def _read_totals(self, shards: int) -> pl.DataFrame:
        parts = [
            (self._read(self._name("totals", blocks)), self.plan.bucket_width(blocks.stop))
            for blocks in self._totals_ranges(shards)
        ]
        if len(parts) == 1:
            return read_totals(parts[0][0])
        return merge_totals(parts, self.plan.bucket_width(self.blocks_in(shards)))

    def _needed_names(self, shards: int) -> list[str]:
        totals = [self._name("totals", blocks) for blocks in self._totals_ranges(shards)]
        return totals + [
            self.rows_name(n) for n in range(shards if self.plan.keep == "rows" else 0)
        ]

    def _name_of_shard_with(self, kind: str, block: int) -> str | None:
        if block >= self.plan.blocks or (kind == "deals" and self.plan.keep == "totals"):
            return None
        return self._name(kind, self.blocks_of(self.shard_of(block)))

    def _spoilt(self, names: Sequence[str]) -> list[str]:
        # Reading and summing both let go of Python's lock.
        with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
            verdicts = list(threads.map(self.is_intact, names))
        return [name for name, is_intact in zip(names, verdicts, strict=True) if not is_intact]

    def _has_its_size(self, name: str) -> bool:
        state = self.files.state(name)
        return state is not None and state.size == stamped_size(self.manifest.files[name])

    def _matches(self, name: str, content: bytes | None) -> bool:
        return content is not None and stamp(content) == self.manifest.files.get(name)

    def _read(self, name: str) -> bytes:
        content = self.files.read(name)
        self.refuse_if_any([] if self._matches(name, content) else [name])
        return content or b""

    def _write(self, name: str, content: bytes) -> dict[str, str]:
        self.files.write(name, content)
        if state := self.files.state(name):
            self._checked[name] = state
        return {name: stamp(content)}


def points_of(shard: Shard) -> pl.Series:
    if shard.rows is None:
        return _counted_points(shard.totals)
    return pl.read_parquet(shard.rows, columns=["points"])["points"]


def describe_damage(names: Sequence[str]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"Missing or damaged: {', '.join(names[:5])}{more}."


def _counted_points(totals: bytes) -> pl.Series:
    points = read_totals(totals).filter(counter="points")
    return points.sort("variant", "bucket", "entrant")["value"]

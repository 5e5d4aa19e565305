"""The shards that a run has stored, and the manifest that vouches for them.

A file is written first and named in the manifest afterwards; it is removed only once the manifest
has let go of it. So a run that is killed at any moment has a manifest that tells the truth.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

import polars as pl

from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.shards import Shard, blocks_in, shards_for
from tienlen_sim.runs.storage.files import Files
from tienlen_sim.runs.storage.manifest import MANIFEST, Manifest, stamp, stamped_size
from tienlen_sim.runs.storage.totals import encode_totals, merge_totals, read_totals

_SHARD_FILE = re.compile(r"(deals|totals)/(\d+)-(\d+)\.parquet")


class Store:
    def __init__(self, manifest: Manifest, files: Files, folder: Path | None) -> None:
        self.manifest = manifest
        self.files = files
        self.folder = folder
        self._last_totals: tuple[int, pl.DataFrame] | None = None

    @property
    def plan(self) -> Plan:
        return self.manifest.plan

    @property
    def shard_count(self) -> int:
        """Of the finished run."""
        return shards_for(self.plan, self.manifest.stopped_at_block or self.plan.blocks)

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

    def latest_digests(self) -> Iterator[tuple[range, int]]:
        """Of the cards played in each shard that still has its own totals, the latest first."""
        for shard in reversed(range(self.manifest.merged_shards, self.counted_shards())):
            name = self._name("totals", self.blocks_of(shard))
            if self._intact(name, read_rows=False):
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
        spoilt = [
            name
            for name in listed
            if _SHARD_FILE.fullmatch(name) and not self._intact(name, read_rows)
        ]
        return sorted([*spoilt, *(name for name in needed if name not in listed)])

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

    def save(self) -> None:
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

    def _intact(self, name: str, read_rows: bool) -> bool:
        if name.startswith("deals/") and not read_rows:
            return self.files.size(name) == stamped_size(self.manifest.files[name])
        return stamp(self.files.read(name) or b"") == self.manifest.files[name]

    def _read(self, name: str) -> bytes:
        content = self.files.read(name)
        if content is None:
            raise FileNotFoundError(f"{name} has vanished")
        return content

    def _write(self, name: str, content: bytes) -> dict[str, str]:
        self.files.write(name, content)
        return {name: stamp(content)}

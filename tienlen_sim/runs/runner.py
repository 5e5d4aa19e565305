"""The way in: execute a plan, or resume a stored run."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from tienlen_sim.runs.costs import block_cost
from tienlen_sim.runs.execution import Execution, Stop
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import Pool
from tienlen_sim.runs.pools.in_process import InProcess, is_safe_here
from tienlen_sim.runs.pools.logs import log
from tienlen_sim.runs.progress import announcing_compilation
from tienlen_sim.runs.run import Folder, Run, folder_path, read_store
from tienlen_sim.runs.shards import SHORTEST_SHARD, Shard, with_shard_size
from tienlen_sim.runs.storage.copies import mend_copies
from tienlen_sim.runs.storage.files import FolderFiles
from tienlen_sim.runs.storage.folder import check_room, check_unused, claim, hold, scratch_files
from tienlen_sim.runs.storage.manifest import Manifest, read_manifest
from tienlen_sim.runs.storage.rows import estimated_bytes
from tienlen_sim.runs.storage.sources import with_strategies
from tienlen_sim.runs.storage.store import Store, describe_damage
from tienlen_sim.runs.trainings import Trainings
from tienlen_sim.runs.verify import check_repeatable

# Nominal seconds of play below which starting workers takes longer than they save.
_WORTH_WORKERS = 0.3


class Runner:
    """Plays any number of plans, one after another, on the same workers. Use it in `with`."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._progress = machine, machine.progress
        self._elsewhere: Pool | None = None
        self._cost_so_far = 0.0
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(announcing_compilation(self._progress.compiling))
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()
        self._elsewhere = None

    def execute(self, plan: Plan, out: Folder | None = None, stop: Stop | None = None) -> Run:
        """Play `plan` into the folder `out`, or leaving nothing behind.

        Ctrl-C raises `Interrupted`, which holds the run so far.
        """
        plan, folder = self.timed(with_shard_size(plan)), None if out is None else folder_path(out)
        pool = self.prepare(plan, folder)
        with new_store(plan, folder) as store:
            return Execution(store, pool, self._progress, stop).complete()

    def timed(self, plan: Plan) -> Plan:
        return replace(plan, time_limit=self._machine.time_limit)

    def train(self, plan: Trainings, checkpoints: Path | None) -> Generator[Shard, None, None]:
        """Each training as it finishes."""
        self._cost_so_far += sum(each.cost for each in plan.trainings)
        blocks = (range(number, number + 1) for number in range(plan.blocks))
        return self._pool_for(plan, plan.blocks).play(blocks, self._progress.advance, checkpoints)

    def prepare(self, plan: Plan, folder: Path | None) -> Pool:
        """Get ready for a new run, finding all bad input before any file is touched."""
        if folder:
            check_unused(folder)
        check_room(folder, estimated_bytes(plan, plan.blocks))
        return self._pool_for(plan, plan.blocks)

    def resume(self, folder: Folder, stop: Stop | None = None, stored_source: bool = False) -> Run:
        """Play whatever the run in `folder` lacks, to the very files of an unbroken run."""
        with held_store(Path(folder)) as store:
            damaged = store.damaged(read_rows=True)
            spoilt = mend_copies(store)
            if store.manifest.finished and not damaged:
                for copy in spoilt:
                    self._progress.note(f"The run's copy {copy} is damaged, and cannot be mended.")
                return Run(store)
            store.manifest.plan = self.timed(with_strategies(store, stored_source))
            return self.mend(store, damaged, stop)

    def mend(self, store: Store, damaged: list[str], stop: Stop | None = None) -> Run:
        """Complete a held run whose strategies are loaded."""
        blocks_left = store.blocks_in(store.shard_count) - store.stored_blocks()
        check_room(store.folder, estimated_bytes(store.plan, blocks_left))
        pool = self._pool_for(store.plan, store.plan.blocks if damaged else blocks_left)
        check_repeatable(store, pool)
        if damaged:
            self._progress.note(f"{describe_damage(damaged)} Playing those games again.")
            store.manifest.finished = False
            store.forget(damaged)
        return Execution(store, pool, self._progress, stop).complete()

    def _pool_for(self, plan: Plan, blocks: int) -> Pool:
        for variant in plan.variants:
            variant.rules.for_table(variant.players)  # refuses an impossible table
        self._cost_so_far += blocks * block_cost(plan)
        pool: Pool
        if self._plays_here(plan):
            pool = InProcess(self._machine.seconds_a_move)
        else:
            if self._elsewhere is None:
                self._elsewhere = self._exits.enter_context(closing(self._start_pool()))
            pool = self._elsewhere
        pool.load(plan)
        return pool

    def _plays_here(self, plan: Plan) -> bool:
        if self._machine.scheduler is not None or not is_safe_here(plan):
            return False
        too_little = SHORTEST_SHARD if self._machine.workers else _WORTH_WORKERS
        if self._cost_so_far <= too_little and all(entry.builtin for entry in plan.entrants):
            return True
        return self._machine.worker_count == 1

    def _start_pool(self) -> Pool:
        machine, limit = self._machine, self._machine.seconds_a_move
        if machine.scheduler is not None:
            from tienlen_sim.runs.pools.cluster import Cluster

            return Cluster(machine.scheduler, limit, self._warn)
        from tienlen_sim.runs.pools.local import WorkerPool

        return WorkerPool(machine.worker_count, limit, self._warn, started=machine.started)

    def _warn(self, message: str) -> None:
        log.warning("%s", message)
        self._progress.note(message)


@contextmanager
def new_store(plan: Plan, folder: Path | None) -> Iterator[Store]:
    if folder is None:
        yield Store(Manifest(plan), scratch_files(estimated_bytes(plan, plan.blocks)), None)
        return
    with claim(folder):
        yield Store(Manifest(plan), FolderFiles(folder), folder)


@contextmanager
def held_store(folder: Path) -> Iterator[Store]:
    read_manifest(folder)  # so that no lock file appears in a folder that is not a run's
    with hold(folder):
        yield read_store(folder)

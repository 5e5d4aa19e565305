"""Bringing one stored run to its end: play what is missing, store it, and stop when told."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from tienlen_sim.errors import RunFailed, StrategyFailed
from tienlen_sim.runs.pools.base import Pool
from tienlen_sim.runs.pools.logs import log, logging_to
from tienlen_sim.runs.pools.shard_player import GameFailed
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.run import Interrupted, Run
from tienlen_sim.runs.shards import is_checkpoint
from tienlen_sim.runs.storage.commands import replay_command, resume_command, whole_run
from tienlen_sim.runs.storage.manifest import MANIFEST
from tienlen_sim.runs.storage.sources import keep_sources
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.shell import command

# Asked about the run so far, at block counts that the plan fixes. True ends the run there.
Stop = Callable[[Run], bool]

MERGE_EVERY = 64
FAULT_FILE = "fault.txt"
_LONGEST_SHOWN = 100  # lines of a deal


class Execution:
    def __init__(self, store: Store, pool: Pool, progress: Progress, stop: Stop | None) -> None:
        self._store, self._pool, self._progress, self._stop = store, pool, progress, stop
        self._home = store.folder and whole_run(store.folder)
        self._reviewed = store.manifest.merged_shards
        self._stored_games = store.stored_blocks() * store.plan.games_per_block

    def complete(self) -> Run:
        store, plan = self._store, self._store.plan
        try:
            with self._explained():
                store.save()
                keep_sources(store)
                with logging_to(store.folder), _end_logged():
                    log.info("%s of %d games, seed %d", plan.kind, plan.games, plan.seed)
                    self._play()
                    store.finish()
                return Run(store)
        except KeyboardInterrupt:
            raise Interrupted(Run(store)) from None

    def _play(self) -> None:
        store, manifest = self._store, self._store.manifest
        games_per_block = store.plan.games_per_block
        began = time.monotonic() - manifest.seconds
        total = store.blocks_in(store.shard_count) * games_per_block
        self._progress.start(self._stored_games + store.games_in_checkpoints(), total, self._home)
        if self._review():
            return
        with closing(self._pool.play(store.missing(), self._show, store.checkpoints)) as shards:
            for shard in shards:
                manifest.seconds = round(time.monotonic() - began, 3)
                store.add(shard)
                self._stored_games += len(shard.blocks) * games_per_block
                if self._review():
                    break
        self._progress.advance(store.blocks_in(store.shard_count) * games_per_block)

    def _show(self, games_under_way: int) -> None:
        self._progress.advance(self._stored_games + games_under_way)

    def _review(self) -> bool:
        """Take newly stored shards in order, however they arrived. True to stop playing now."""
        store = self._store
        while self._reviewed + 1 < store.shard_count and store.has(self._reviewed):
            self._reviewed = shards = self._reviewed + 1
            if self._stop and is_checkpoint(shards) and self._stop(Run(store, shards)):
                store.manifest.stopped_at_block = store.blocks_in(shards)
                log.info("the experiment stops after %d blocks", store.blocks_in(shards))
                return not any(store.missing())
            if shards % MERGE_EVERY == 0:
                store.merge(shards)
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Add to a failure what the user can do next."""
        store = self._store
        try:
            yield
        except GameFailed as error:
            store.manifest.failed_game = error.game
            with suppress(OSError):
                store.save()
            lines = [str(error), *self._position(error), self._again(error.game)]
            raise StrategyFailed("\n".join(lines)) from error.__cause__
        except RunFailed as error:
            raise RunFailed(f"{error}{self._kept()}") from None
        except OSError as error:
            place = store.folder or "the temporary folder"
            reason = error.strerror or error
            raise RunFailed(f"Cannot store the run in {place}: {reason}.{self._kept()}") from error

    def _position(self, error: GameFailed) -> Iterator[str]:
        folder, position = self._store.folder, error.position
        if position is None:
            return
        if position.text.count("\n") <= _LONGEST_SHOWN:
            yield f"\n{position.text}"
        if folder:
            with suppress(OSError):
                self._store.files.write(FAULT_FILE, position.text.encode())
                yield f"That deal is saved as {folder / FAULT_FILE}."
                if not position.left_out and all(e.spec for e in self._store.plan.entrants):
                    again = command("advise", deal=folder / FAULT_FILE, strategy=error.strategy)
                    yield f"To ask the strategy there: {again}"

    def _again(self, game: int) -> str:
        folder, plan = self._store.folder, self._store.plan
        if folder is None or any(entry.spec is None for entry in plan.entrants):
            return f"This was game {game}. To see it again, repeat with seed={plan.seed}."
        return f"Finished shards are kept. To see it again: {replay_command(folder, game)}"

    def _kept(self) -> str:
        if self._home is None or not (self._home / MANIFEST).exists():
            return ""
        return f"\nFinished shards are kept. To continue: {resume_command(self._home)}"


@contextmanager
def _end_logged() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        log.warning("interrupted")
        raise
    except Exception as error:
        log.error("%s", error)
        raise
    log.info("finished")

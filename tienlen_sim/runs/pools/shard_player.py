"""Playing one shard. The same code runs in the command's process, a worker or a cluster."""

import math
import time
import weakref
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.batches.batch import Batch, Played
from tienlen_sim.drivers.batches.checkpoint import Checkpoint, checkpoint_path
from tienlen_sim.drivers.batches.crash_record import CrashRecord
from tienlen_sim.drivers.counting.counters import WATCHED
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.faults import Fault, Forfeits, Moment
from tienlen_sim.engine.native.cache import is_compiling
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.runs.hand_totals import hand_totals
from tienlen_sim.runs.plan import GameAddress, Plan, Variant
from tienlen_sim.runs.pools.logs import log
from tienlen_sim.runs.shards import KEPT_TABLES, Shard
from tienlen_sim.runs.storage.rows import Columns, encode_counts, encode_rows, play_digest
from tienlen_sim.runs.trainings import Trainings
from tienlen_sim.text import printable

if TYPE_CHECKING:
    from tienlen_sim.deals.writing import DealText

# By variant, the faults that are known to fall in some games.
Foreseen = Mapping[int, Mapping[Moment, str]]

_MOST_LOGGED = 20  # of each kind of fault, by one process


class Pulse(NamedTuple):
    """How a shard is getting on."""

    games: int = 0
    # A game's number, and a count that changes with every move. None while no game is being played.
    move: tuple[int, int] | None = None
    entrant: int = 0


class GameFailed(StrategyFailed):
    """A strategy's failure, with the number of the game in the run."""

    game: int
    strategy: str = ""
    position: "DealText | None" = None


class ShardPlayer:
    def __init__(
        self,
        plan: Plan,
        time_limit: float = math.inf,
        crash_record: CrashRecord | None = None,
        workers: int = 1,
    ) -> None:
        """Compiles, or loads what was compiled, so that playing seldom has to."""
        self.plan, self.bots, self._crash_record = plan, Bots(time_limit), crash_record
        self._logged = Counter[str]()
        self._entrants, self._workers = plan.loaded_entrants(), workers
        self._kept = [self._new_batch(each) for each in plan.variants[:KEPT_TABLES]]
        self._games = 0
        self._in_play: tuple[int, Batch] | None = None  # with the number of its variant

    def _new_batch(self, variant: Variant) -> Batch:
        plan = self.plan
        batch = Batch(
            variant.rules,
            variant.players,
            self._entrants,
            self.bots,
            self._crash_record,
            watch=not WATCHED.isdisjoint(plan.counters or ()),
            deals=plan.given_hands,
        )
        if not plan.forfeits:  # a tailored loop cannot repeat a fault that is foreseen
            batch.expect(variant.rows_per_block * plan.blocks, self._workers)
        batch.prepare()
        return batch

    def pulse(self) -> Pulse:
        """Safe to call from another thread."""
        # A plain strategy's first use of a helper compiles it, which is not the strategy's time.
        if (in_play := self._in_play) is None or is_compiling():
            return Pulse(self._games)
        variant, batch = in_play
        if self.bots.is_between_moves or batch.is_between_moves:
            return Pulse(self._games)
        beat = batch.heartbeat()
        game = self.plan.game_number(GameAddress(variant, beat.block, beat.seating))
        return Pulse(self._games, (game, beat.ticks), beat.entrant)

    def play(
        self,
        blocks: range,
        on_progress: Callable[[int], None] | None = None,
        foreseen: Foreseen | None = None,
        checkpoints: Path | None = None,
    ) -> Shard:
        plan, started = self.plan, time.perf_counter()
        if isinstance(plan, Trainings):
            return self._train(plan, blocks, on_progress, checkpoints)
        checkpoint = None
        if checkpoints and any(entry.slow or not entry.builtin for entry in plan.entrants):
            checkpoint = Checkpoint(checkpoint_path(checkpoints, blocks))
        try:
            played = [
                self._play_variant(n, blocks, on_progress, (foreseen or {}).get(n, {}), checkpoint)
                for n in range(len(plan.variants))
            ]
            shard = self._encode(blocks, played)
        finally:
            self._games = 0
        games, seconds = len(blocks) * plan.games_per_block, time.perf_counter() - started
        log.info("played blocks %d-%d: %d games in %.2f s", blocks[0], blocks[-1], games, seconds)
        return shard

    def _train(
        self,
        plan: Trainings,
        blocks: range,
        on_progress: Callable[[int], None] | None,
        checkpoints: Path | None,
    ) -> Shard:
        def count(games: int) -> None:
            self._games = games
            if on_progress:
                on_progress(games)

        try:
            return plan.train(blocks, count, checkpoints)
        finally:
            self._games = 0

    def _play_variant(
        self,
        index: int,
        blocks: range,
        on_progress: Callable[[int], None] | None,
        foreseen: Mapping[Moment, str],
        checkpoint: Checkpoint | None,
    ) -> Played:
        plan, seating, games_before = self.plan, self.plan.variants[index].seating, self._games

        def count(games: int) -> None:
            self._games = games_before + games
            if on_progress:
                on_progress(self._games)

        batch = self._kept[index] if index < KEPT_TABLES else self._new_batch(plan.variants[index])
        self._now_playing((index, batch))
        report = partial(self._log_forfeit, index, weakref.proxy(batch))  # the batch holds this
        forfeits = Forfeits(foreseen, report, plan.forfeits_in_full)
        try:
            played = batch.play(
                plan.seed_of(plan.variants[index]),
                blocks.start,
                len(blocks),
                seating.seatings(plan.seed, blocks),
                bucket_width=plan.bucket_width(blocks.stop),
                keep_rows=plan.keep == "rows" or bool(plan.metrics or plan.deals),
                on_progress=count,
                forfeits=forfeits if plan.forfeits else None,
                checkpoint=checkpoint,
            )
        except StrategyFailed as error:
            failed = GameFailed(str(error))
            failed.game = plan.game_number(GameAddress(index, error.block or 0, error.seating or 0))
            if isinstance(error, Fault):
                self._now_playing(None)  # what follows is not the strategy's time
                failed.strategy, failed.position = self._position(index, batch)
            raise failed from error.__cause__
        finally:
            self._now_playing(None)
        count(len(blocks) * seating.games)
        return played

    def _now_playing(self, in_play: tuple[int, Batch] | None) -> None:
        self._in_play = in_play
        if self._crash_record:
            self._crash_record.mark(in_play[0] if in_play else None)

    def _log_forfeit(self, variant: int, batch: Batch, moment: Moment, fault: Fault) -> None:
        self._logged[fault.kind] += 1
        if self._logged[fault.kind] <= _MOST_LOGGED:
            game = self.plan.game_number(GameAddress(variant, moment.block, moment.seating))
            _, position = self._position(variant, batch)
            said = f"{fault}\n{position.text if position else ''}".rstrip()
            log.warning("forfeit in game %d: %s", game, printable(said, keep="\n"))

    def _position(self, variant: int, batch: Batch) -> tuple[str, "DealText | None"]:
        """The strategy to move, and the deal up to there."""
        from tienlen_sim.runs.pools.fault_position import position_of

        name = self.plan.entrants[batch.heartbeat().entrant].name
        return name, position_of(batch.state, self.plan.variants[variant].rules, name)

    def _encode(self, blocks: range, played: list[Played]) -> Shard:
        counted = [each.totals for each in played]
        columns = [each.rows for each in played if each.rows is not None]
        plan, digest = self.plan, play_digest(counted)
        rows = encode_rows(plan, blocks, columns) if plan.keep == "rows" or plan.metrics else None
        if rows and plan.metrics:
            from tienlen_sim.runs.expressions import totals_of  # only this needs Polars

            counted = list(map(_joined, counted, totals_of(plan, blocks, rows)))
        if plan.deals:
            counted = list(map(_joined, counted, (hand_totals(plan, blocks, c) for c in columns)))
        kept = rows if plan.keep == "rows" else None
        return Shard(blocks, encode_counts(plan, counted), kept, digest)


def _joined(first: Columns, second: Columns) -> dict[str, NDArray[Any]]:
    return {name: np.concatenate([first[name], second[name]]) for name in second}

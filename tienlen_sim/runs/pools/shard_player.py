"""Playing one shard. The same code runs in the command's process, a worker or a cluster."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tienlen_sim.drivers.batch import Batch, Played
from tienlen_sim.drivers.counters import WATCHED
from tienlen_sim.engine.native.cache import is_compiling
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.runs.plan import GameAddress, Plan
from tienlen_sim.runs.pools.logs import log
from tienlen_sim.runs.shards import Shard
from tienlen_sim.runs.storage.rows import encode_counts, encode_rows, play_digest
from tienlen_sim.runs.trainings import Trainings


class Pulse(NamedTuple):
    """How a shard is getting on."""

    games: int = 0
    # A game's number, and a count that changes with every move. None while no game is being played.
    move: tuple[int, int] | None = None
    entrant: int = 0


class GameFailed(StrategyFailed):
    """A strategy's failure, with the number of the game in the run."""

    game: int


class ShardPlayer:
    def __init__(self, plan: Plan) -> None:
        """Compiles, or loads what was compiled, so that playing never has to."""
        self._plan = plan
        entrants = plan.loaded_entrants()
        self._batches = [Batch(each.rules, each.players, entrants) for each in plan.variants]
        for batch in self._batches:
            batch.prepare()
        self._games = 0
        self._variant_in_play: int | None = None

    def pulse(self) -> Pulse:
        """Safe to call from another thread."""
        # A plain strategy's first use of a helper compiles it, which is not the strategy's time.
        if (variant := self._variant_in_play) is None or is_compiling():
            return Pulse(self._games)
        beat = self._batches[variant].heartbeat()
        game = self._plan.game_number(GameAddress(variant, beat.block, beat.seating))
        return Pulse(self._games, (game, beat.ticks), beat.entrant)

    def play(self, blocks: range, on_progress: Callable[[int], None] | None = None) -> Shard:
        plan, started = self._plan, time.perf_counter()
        if isinstance(plan, Trainings):
            return self._train(plan, blocks, on_progress)
        try:
            played = [self._play_variant(n, blocks, on_progress) for n in range(len(self._batches))]
            shard = self._encode(blocks, played)
        finally:
            self._games = 0
        games, seconds = len(blocks) * plan.games_per_block, time.perf_counter() - started
        log.info("played blocks %d-%d: %d games in %.2f s", blocks[0], blocks[-1], games, seconds)
        return shard

    def _train(
        self, plan: Trainings, blocks: range, on_progress: Callable[[int], None] | None
    ) -> Shard:
        def count(games: int) -> None:
            self._games = games
            if on_progress:
                on_progress(games)

        try:
            return plan.train(blocks, count)
        finally:
            self._games = 0

    def _play_variant(
        self, index: int, blocks: range, on_progress: Callable[[int], None] | None
    ) -> Played:
        plan, seating, games_before = self._plan, self._plan.variants[index].seating, self._games

        def count(games: int) -> None:
            self._games = games_before + games
            if on_progress:
                on_progress(self._games)

        self._variant_in_play = index
        try:
            played = self._batches[index].play(
                plan.seed_of(plan.variants[index]),
                blocks.start,
                len(blocks),
                seating.seatings(plan.seed, blocks),
                bucket_width=plan.bucket_width(blocks.stop),
                keep_rows=plan.keep == "rows" or bool(plan.metrics),
                watch=not WATCHED.isdisjoint(plan.counters or ()),
                on_progress=count,
            )
        except StrategyFailed as error:
            failed = GameFailed(str(error))
            failed.game = plan.game_number(GameAddress(index, error.block or 0, error.seating or 0))
            raise failed from error.__cause__
        finally:
            self._variant_in_play = None
        count(len(blocks) * seating.games)
        return played

    def _encode(self, blocks: range, played: list[Played]) -> Shard:
        counted = [each.totals for each in played]
        columns = [each.rows for each in played if each.rows is not None]
        plan, digest = self._plan, play_digest(counted)
        rows = encode_rows(plan, blocks, columns) if columns else None
        if rows and plan.metrics:
            from tienlen_sim.runs.expressions import totals_of  # only this needs Polars

            counted = [
                {name: np.concatenate([built_in[name], own[name]]) for name in own}
                for built_in, own in zip(counted, totals_of(plan, blocks, rows), strict=True)
            ]
        kept = rows if plan.keep == "rows" else None
        return Shard(blocks, encode_counts(plan, counted), kept, digest)

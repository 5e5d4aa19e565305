"""Playing a run's games again, a few at a time, and checking them against its rows."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tienlen_sim.drivers.batches.trace import Records, TracingBatch
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.faults import Forfeits
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.runs.forfeits import foreseen_in
from tienlen_sim.runs.machine import DEFAULT_TIME_LIMIT
from tienlen_sim.runs.plan import GameAddress
from tienlen_sim.runs.replay import entrants_to_replay
from tienlen_sim.runs.storage.commands import round_folder
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.runs.verify import what_may_differ

_SEAT_DEALS_AT_A_TIME = 20_000  # at a table of four, about 280,000 moves
_OF_THE_HAND = ("twos_dealt", "quads_dealt", "pair_runs_dealt")
_OF_THE_PLAY = ("place", "points", "cards_left", "chops", "twos_played", "digest", "fault")
_CHECKED = pl.selectors.by_name(
    *("variant", "block", "game", "deal", "seat", "entrant", "cheats", "fault_turn"),
    *(*_OF_THE_HAND, *_OF_THE_PLAY),
    require_all=False,
)

# Polars may read two frames at once, and a plug-in's modules belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


class Traced(NamedTuple):
    """Some games of one variant."""

    rows: dict[str, NDArray[Any]]  # as in `run.deals`
    records: Records


class Tracer:
    def __init__(self, store: Store, games: range | None, stored_source: bool, moves: bool) -> None:
        """All bad input comes to light here."""
        self._store, self._moves = store, moves
        self.plan = plan = store.plan
        if not plan.blocks:
            example = f", such as {round_folder(store.folder, 0)}" if store.folder else ""
            raise BadInput(f"This is a run of several rounds. Choose one of them{example}.")
        self.games = _checked(games, store.blocks_in(store.counted_shards()) * plan.games_per_block)
        # Only a pocketed card lets the play change what is dealt.
        self._as_played = moves or any(variant.rules.cheating for variant in plan.variants)
        if self._as_played:
            self._entrants = entrants_to_replay(store, stored_source)
        else:
            self._entrants = [load_entrant("greedy@1")] * len(plan.entrants)

    def pieces(self) -> Iterator[list[Traced]]:
        """The blocks that hold the games, in order."""
        plan = self.plan
        with closing(Bots(plan.time_limit or DEFAULT_TIME_LIMIT)) as bots:
            batches = [
                TracingBatch(
                    each.rules,
                    each.players,
                    self._entrants,
                    bots,
                    moves=self._moves,
                    deals=plan.given_hands,
                )
                for each in plan.variants
            ]
            for blocks, stored in self._stretches():
                with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):
                    piece = [self._play(*each, blocks, stored) for each in enumerate(batches)]
                yield piece

    def _stretches(self) -> Iterator[tuple[range, pl.DataFrame | None]]:
        store, plan, games = self._store, self.plan, self.games
        if not games:
            return
        seats = max(variant.players for variant in plan.variants)
        # A hand's turns grow with the table.
        rows = plan.rows_per_block * max(seats / 4, 1)
        size = max(int(_SEAT_DEALS_AT_A_TIME / rows), 1)
        if any(entrant.slow for entrant in self._entrants):
            size = 1  # so that progress shows, and `head` does not wait
        first, last = games[0] // plan.games_per_block, games[-1] // plan.games_per_block
        for shard in range(store.shard_of(first), store.shard_of(last) + 1):
            stored = (
                None if plan.keep == "totals" else store.rows([shard]).select(_CHECKED).collect()
            )
            blocks = store.blocks_of(shard)
            end = min(blocks.stop, last + 1)
            for start in range(max(blocks.start, first), end, size):
                yield range(start, min(start + size, end)), stored

    def _play(
        self, index: int, batch: TracingBatch, blocks: range, shard: pl.DataFrame | None
    ) -> Traced:
        plan, variant = self.plan, self.plan.variants[index]
        stored, foreseen = None, {}
        if shard is not None:
            stored = shard.filter(pl.col("block").is_between(blocks[0], blocks[-1]), variant=index)
            foreseen = dict(foreseen_in(plan, stored).get(index, {}))
        forfeits = Forfeits(foreseen, in_full=plan.forfeits_in_full)
        played = batch.play(
            plan.seed_of(variant),
            blocks.start,
            len(blocks),
            variant.seating.seatings(plan.seed, blocks),
            bucket_width=plan.blocks,
            keep_rows=True,
            forfeits=forfeits if plan.forfeits and self._as_played else None,
        )
        assert played.rows is not None
        shape = len(blocks), variant.games_per_block, variant.rules.deals_per_game, variant.players
        block, seating, deal, seat = np.indices(shape).reshape(4, -1)
        game = (block + blocks.start) * plan.games_per_block + seating
        game += plan.game_number(GameAddress(index, 0, 0))
        rows = played.rows | {"game": game, "deal": deal.astype("i1"), "seat": seat.astype("i1")}
        if stored is not None:
            self._check_same(rows, stored)
        return Traced(rows, batch.take())

    def _check_same(self, rows: dict[str, NDArray[Any]], stored: pl.DataFrame) -> None:
        for name in ("entrant", *_OF_THE_HAND, *_OF_THE_PLAY * self._as_played):
            if name in rows and name in stored.columns:
                differs = np.abs(rows[name] - stored[name].to_numpy()) > 1e-6
                if differs.any():
                    raise BadInput(
                        f"Game {rows['game'][differs.argmax()]} no longer plays out as it did. "
                        f"{what_may_differ(self._store)}"
                    )


def _checked(games: range | None, played: int) -> range:
    if games is None:
        return range(played)
    if not isinstance(games, range):
        raise BadInput(f"games must be a range, such as range(100), not {games!r:.40}.")
    games = games if games.step > 0 else games[::-1]
    if games and not 0 <= games[0] <= games[-1] < played:
        holds = f"games 0 to {played - 1}" if played else "no games"
        missing = games[0] if games[0] < 0 else games[-1]
        raise BadInput(f"There is no game {missing} in this run, which holds {holds}.")
    return games

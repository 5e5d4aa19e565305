"""Playing many blocks at one table, to rows and totals."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from sys import getrefcount
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tienlen_sim.drivers.batches.checkpoint import Checkpoint, Counted
from tienlen_sim.drivers.batches.counts import Counts
from tienlen_sim.drivers.batches.crash_record import CrashRecord
from tienlen_sim.drivers.batches.fixed_deals import Given, prepare_deals, start_fixed_deal
from tienlen_sim.drivers.batches.loop import (
    DEAL_OVER,
    FINISHED,
    PAUSED,
    REFUSED,
    CompiledEntrant,
    Loop,
    run,
)
from tienlen_sim.drivers.batches.tailoring import tailored_loop
from tienlen_sim.drivers.counting.counters import (
    CELLS,
    FAULT,
    FAULTS,
    MAX_ENTRANTS,
    score_step,
)
from tienlen_sim.drivers.counting.extra_counters import ExtraCounters, count_extras
from tienlen_sim.drivers.counting.tally import Tally
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.faults import TIMEOUT, Fault, Forfeits, OutOfTime, moment_of
from tienlen_sim.drivers.seats.seated_entrant import SeatedEntrant
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.move import NO_MOVE, Move
from tienlen_sim.engine.native.functions import entry_address, entry_point
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.state import State
from tienlen_sim.errors import BadInput, StrategyFailed
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.scene import new_scene, objects_of
from tienlen_sim.kit.view import View, expire
from tienlen_sim.rules import MAX_PLAYERS, Rules

_SECONDS_A_STRETCH = 0.05  # signals wait while compiled code runs


class Played(NamedTuple):
    rows: dict[str, NDArray[Any]] | None  # in the order block, seating, deal, seat
    totals: dict[str, NDArray[Any]]  # bucket, counter, entrant, key, value; without zeros


class Heartbeat(NamedTuple):
    ticks: int  # changes with every turn
    entrant: int  # whose turn it is
    block: int
    seating: int


class Batch:
    """A table under one rule set, and the entrants that may be seated at it."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        entrants: Sequence[Entrant],
        bots: Bots | None = None,
        crash_record: CrashRecord | None = None,
        *,
        watch: bool = False,
        deals: Sequence[Given] = (),
    ) -> None:
        """`watch` fills the costly counters too. With `deals`, every game is those deals."""
        if len(entrants) > MAX_ENTRANTS:
            raise BadInput(f"At most {MAX_ENTRANTS} strategies can meet in one run.")
        self._rules, self._players, self._entrants = rules, players, entrants
        self._scene = new_scene(rules, players)
        self._bots, self._crash_record, self._blank = bots, crash_record, self._scene.state
        if crash_record:
            self._scene.state = crash_record.state
        self._views = [View(self._scene, self._scene.state, seat) for seat in range(players)]
        self._words = self._blank.rules.words
        self._seated: list[SeatedEntrant] = []
        self._loop = Loop.zeros()
        self._watcher = entry_address(count_extras, self._words) if watch else 0
        self._dealer = entry_address(start_fixed_deal, self._words) if deals else 0
        self._deals = prepare_deals(rules, deals) if deals else None
        self._tailored = 0
        self._turns_granted, self._stretch = 0, 8
        self.is_between_moves = False  # for a clock in another thread
        self._forfeits: Forfeits | None = None

    def prepare(self) -> None:
        """Compile the loop and the strategies, or load them from the cache."""
        if self._crash_record:  # which other batches share
            self._scene.state.copy_bytes(self._blank, State.size)
        if not self._seated:
            self._seated = [SeatedEntrant(each, self._scene, self._bots) for each in self._entrants]
        self._play_on = self._compiled_loop()

    def expect(self, rows: int, workers: int) -> None:
        """Say how many rows the whole run will play at this table, and in how many processes."""
        if len(self._entrants) == 1 and not self._watcher:
            self.prepare()
            self._tailored = tailored_loop(self._entrants[0], self._blank.rules, rows, workers)

    def _compiled_loop(self) -> Callable[[Loop, Move], int]:
        return entry_point(run, self._words)

    @property
    def state(self) -> State:
        """After a fault, the position in which it fell."""
        return self._scene.state

    def heartbeat(self) -> Heartbeat:
        """Where play has got to. For any thread."""
        state, loop = self._scene.state, self._loop
        entrant = state.seats[max(state.turn, 0)].entrant
        return Heartbeat(self._turns_granted - loop.turns_left, entrant, loop.block, loop.seating)

    def play(
        self,
        seed: int,
        first_block: int,
        blocks: int,
        seatings: ArrayLike,
        *,
        bucket_width: int,
        keep_rows: bool,
        on_progress: Callable[[int], None] | None = None,
        forfeits: Forfeits | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> Played:
        """Block `first_block + i` is played in each seating of `seatings[i % len(seatings)]`.

        A fault raises an error, unless there are `forfeits`. Play goes on from the `checkpoint`.
        """
        self.prepare()
        layouts = np.ascontiguousarray(seatings, np.int64)
        known = layouts.min() >= 0 and layouts.max() < len(self._entrants)
        if not known or layouts.shape[2:] != (self._players,) or min(blocks, bucket_width) < 1:
            raise ValueError("the blocks, seatings and entrants do not fit together")
        rows = blocks * layouts[0].size * self._rules.deals_per_game if keep_rows else 0
        counts = self._counts = Counts(rows, len(self._entrants))
        loop = self._loop = self._new_loop(layouts)
        loop.seed, loop.bucket_width, loop.watcher = seed, bucket_width, self._watcher
        loop.block, loop.first_block, loop.end_block = (
            first_block,
            first_block,
            first_block + blocks,
        )
        counts.attach(loop, keep_rows)
        kept = checkpoint.next_batch() if checkpoint else {}
        if kept:
            counts.restore(loop, kept)
        self._forfeits = forfeits
        self._watch_next_foreseen_game(loop, after=loop.games_done - 1)
        try:
            with local_imports.enforcing(None):
                while loop.block != loop.end_block:
                    self._drive(loop, on_progress, checkpoint)
                    if checkpoint:
                        self._keep(loop, checkpoint, kept)
        except StrategyFailed as failure:
            failure.block, failure.seating = loop.block, loop.seating
            raise
        named = (
            counts.named_rows(self._rules, loop.tally.keep_digest, bool(forfeits))
            if keep_rows
            else None
        )
        return Played(named, counts.named_totals())

    def _new_loop(self, layouts: NDArray[np.int64]) -> Loop:
        count = len(self._entrants)
        tally, loop = Tally.zeros(), Loop.zeros()
        if self._crash_record:
            loop = self._crash_record.new_loop()
        loop.stops_after_deals = any(entrant.command for entrant in self._entrants)
        tally.state, tally.cells = self._scene.state, Array.over(float, self._counts.cells)
        tally.score_step = score_step(self._rules, self._players)
        tally.entrants_differ = count > 1
        tally.keep_digest = not all(entrant.builtin for entrant in self._entrants)
        loop.tailored, loop.dealer = self._tailored, self._dealer
        if self._deals is not None:
            loop.deals = self._deals
        loop.scene, loop.tally, loop.entrant_count = self._scene, tally, count
        loop.watch = ExtraCounters.zeros()
        loop.watch.state, loop.watch.cells = tally.state, tally.cells
        loop.watch.plays = self._scene.plays
        loop.entrants = Array.zeros(CompiledEntrant, count)
        for index, seated in enumerate(self._seated):
            player = loop.entrants[index]
            player.code, player.values = seated.code, seated.values
        loop.seatings, loop.seating = Array.over(int, layouts), -1
        loop.layouts, loop.games_per_block = layouts.shape[:2]
        self._scene.state.turn = NOBODY
        return loop

    def _keep(self, loop: Loop, checkpoint: Checkpoint, kept: Counted) -> None:
        self.is_between_moves = True
        kept.update(self._counts.so_far(loop))
        if checkpoint.is_due:
            checkpoint.save()
        self.is_between_moves = False

    def _drive(
        self, loop: Loop, on_progress: Callable[[int], None] | None, checkpoint: Checkpoint | None
    ) -> None:
        """Play to the end or, once a checkpoint is due, to the end of that game."""
        status = PAUSED
        while status != FINISHED:
            started = time.perf_counter()
            self._turns_granted += self._stretch
            loop.turns_left = self._stretch
            status = self._play_or_forfeit(loop)
            if loop.turns_left <= 0:
                share = (time.perf_counter() - started) / _SECONDS_A_STRETCH
                self._stretch = max(int(self._stretch / max(share, 0.25)), 1)
            self._counts.take_totals(loop)
            if checkpoint and checkpoint.is_due:
                loop.last_game = loop.games_done + 1
            if on_progress is not None:
                on_progress(loop.games_done)

    def _play_or_forfeit(self, loop: Loop) -> int:
        try:
            while (status := self._play_a_stretch(loop)) == DEAL_OVER:
                for seat, view in enumerate(self._views):
                    self._seated[self._scene.state.seats[seat].entrant].deal_ended(view)
        except (Fault, OutOfTime) as error:
            if self._forfeits is None or self._scene.state.turn == NOBODY:
                raise
            self.is_between_moves = True
            self._forfeit(loop, self._forfeits, error)
            self.is_between_moves = False
            return PAUSED
        return status

    def _forfeit(self, loop: Loop, forfeits: Forfeits, error: Fault | OutOfTime) -> None:
        state, (seated, view) = self._scene.state, self._to_move()
        fault = error if isinstance(error, Fault) else seated.fault(TIMEOUT, str(error), view)
        moment, kind = moment_of(state, loop.block, loop.seating), FAULTS.index(fault.kind)
        loop.tally.cells[state.seats[view.seat].entrant * CELLS + FAULT + kind] += 1
        if loop.tally.keep_rows:
            self._counts.forfeits.append((loop.tally.row + view.seat, kind, moment.turn))
        loop.is_asking = False
        forfeits.report(moment, fault)
        seated.forfeit(view, fault, forfeits.in_full)

    def _watch_next_foreseen_game(self, loop: Loop, after: int) -> None:
        """Compiled strategies too must be asked from Python in a game where a fault is foreseen."""
        foreseen = self._forfeits.foreseen if self._forfeits else ()
        games = ((m.block - loop.first_block) * loop.games_per_block + m.seating for m in foreseen)
        loop.game_in_python = min((game for game in games if game > after), default=-1)

    def _ask_unless_foreseen(self, forfeits: Forfeits, seated: SeatedEntrant, view: View) -> Move:
        loop = self._loop
        if loop.games_done == loop.game_in_python:
            self._watch_next_foreseen_game(loop, after=loop.games_done)
        if kind := forfeits.foreseen.get(moment_of(view._state, loop.block, loop.seating)):
            raise seated.repeat(kind, view)
        return seated.decide(view)

    def _play_a_stretch(self, loop: Loop) -> int:
        play_on, move = self._play_on, NO_MOVE
        views, choosers = self._views, [each.in_python for each in self._seated]
        if self._forfeits and self._forfeits.foreseen:
            ask = partial(self._ask_unless_foreseen, self._forfeits)
            choosers = [partial(ask, each) for each in self._seated]
        lent = objects_of(self._scene).lent
        try:
            while (status := play_on(loop, move)) >= 0:
                seat = status % MAX_PLAYERS
                # A new view for each turn would cost more than seeing whether this one was kept.
                holders = getrefcount(views[seat])
                move = choosers[status // MAX_PLAYERS](views[seat])
                if getrefcount(views[seat]) != holders:
                    lent.append(views[seat])
                    views[seat] = View(self._scene, self._scene.state, seat)
                if lent:
                    expire(lent)
                if type(move) is not Move:
                    break
        except (Exception, SystemExit) as error:
            seated, view = self._to_move()
            raise seated.raised(view, error) from error
        if status >= 0 or status == REFUSED:
            seated, view = self._to_move()
            raise seated.returned(view, move if status >= 0 else loop.refused)
        return status

    def _to_move(self) -> tuple[SeatedEntrant, View]:
        state = self._scene.state
        return self._seated[state.seats[state.turn].entrant], self._views[state.turn]

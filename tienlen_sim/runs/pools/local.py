"""Playing shards in worker processes on this machine."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import count
from multiprocessing.connection import wait
from pathlib import Path

from tienlen_sim.drivers.seats.bots.process import SECONDS_TO_LEAVE
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import MOST_ATTEMPTS, OnPulse, kept_dying, pack
from tienlen_sim.runs.pools.logs import Sink, log
from tienlen_sim.runs.pools.process import WorkerProcess, end_politely
from tienlen_sim.runs.pools.rescue import SECONDS_OF_GRACE, Rescue
from tienlen_sim.runs.pools.shard_player import Pulse, ShardPlayer
from tienlen_sim.runs.pools.time_limit import PULSE_SECONDS, MoveClock
from tienlen_sim.runs.shards import Shard, shards_for

# Windows waits on at most 63 handles at once.
_MOST_WAITED_ON = 60 if sys.platform == "win32" else sys.maxsize


class WorkerPool:
    """Starts workers as they are needed, and keeps them from one plan to the next."""

    def __init__(
        self,
        size: int,
        time_limit: float,
        warn: Callable[[str], None],
        sink: Sink = log.handle,
        started: Sequence[WorkerProcess] = (),
    ) -> None:
        self._size, self._time_limit, self._warn, self._sink = size, time_limit, warn, sink
        self._idle = list(started)
        self._busy: dict[WorkerProcess, tuple[range, MoveClock]] = {}
        self._rescue = Rescue(warn)
        self._ran_plug_ins = False
        self._numbers = count(len(started) + 1)

    def load(self, plan: Plan) -> None:
        self.load_packed(plan, pack(plan))
        missing = min(self._size, shards_for(plan, plan.blocks)) - len(self._idle)
        self._start_workers(missing)
        # While the workers import, compile once for all of them.
        ShardPlayer(plan, workers=self._size)

    def load_packed(self, plan: Plan, packed_plan: bytes) -> None:
        """Leave it to the workers to load the strategies, which `plan` need not hold."""
        self._plan, self._packed_plan = plan, packed_plan
        self._ran_plug_ins |= not all(e.builtin or e.is_bot or e.is_weights for e in plan.entrants)

    def play(
        self, shards: Iterator[range], on_pulse: OnPulse, checkpoints: Path | None = None
    ) -> Generator[Shard, None, None]:
        again: deque[range] = deque()
        deaths: Counter[range] = Counter()
        self._rescue.begin(self._plan)
        self._checkpoints = checkpoints
        try:
            self._hand_out(again, shards)
            while self._busy:
                for worker in self._with_news():
                    shard = self._hear(worker, again, deaths)
                    self._hand_out(again, shards)  # first, so that nobody waits for the disk
                    if shard:
                        yield shard
                for worker in [each for each in self._busy if self._busy[each][1].expired()]:
                    blocks, clock = self._busy[worker]
                    if self._plan.forfeits:
                        del self._busy[worker]
                        worker.end()
                    if not (clock.pulse.move and self._rescue.timed_out(worker.name, blocks)):
                        raise clock.error()
                    again.append(blocks)
                    self._hand_out(again, shards)
                on_pulse(sum(clock.pulse.games for _, clock in self._busy.values()))
        finally:
            busy, self._busy = list(self._busy), {}
            self._end(busy)
            if any(entry.is_bot for entry in self._plan.entrants):
                self._dismiss_bots()
            for worker in self._idle:
                worker.log.drain()

    def close(self) -> None:
        idle, self._idle = self._idle, []
        self._end(idle)
        self._rescue.close()

    def _end(self, workers: list[WorkerProcess]) -> None:
        try:
            if self._ran_plug_ins:
                end_politely(workers)
        finally:
            for worker in workers:
                worker.end()

    def _dismiss_bots(self) -> None:
        for worker in self._idle:
            worker.dismiss_bots()
        for worker in list(self._idle):
            if not (worker.pipe.poll(5 * SECONDS_TO_LEAVE) and worker.receive()):
                self._idle.remove(worker)
                worker.end()

    def _with_news(self) -> list[WorkerProcess]:
        pipes = [worker.pipe for worker in self._busy]
        groups = [pipes[n : n + _MOST_WAITED_ON] for n in range(0, len(pipes), _MOST_WAITED_ON)]
        ready = [pipe for group in groups for pipe in wait(group, PULSE_SECONDS / len(groups))]
        return [worker for worker in self._busy if worker.pipe in ready]

    def _start_workers(self, how_many: int) -> None:
        for _ in range(how_many):
            self._idle.append(WorkerProcess(next(self._numbers), self._time_limit, self._sink))

    def _hand_out(self, again: deque[range], shards: Iterator[range]) -> None:
        limit = self._time_limit + SECONDS_OF_GRACE * self._plan.forfeits
        while len(self._busy) < self._size:
            blocks = again.popleft() if again else next(shards, None)
            if blocks is None:
                return
            if not self._idle:
                self._start_workers(1)
            worker = self._idle.pop(0)
            self._busy[worker] = blocks, MoveClock(self._plan, blocks, limit)
            orders = self._rescue.orders(worker.name, blocks)
            worker.send(self._packed_plan, blocks, self._checkpoints, *orders)

    def _hear(
        self, worker: WorkerProcess, again: deque[range], deaths: Counter[range]
    ) -> Shard | None:
        blocks, clock = self._busy[worker]
        match worker.receive():
            case Pulse() as pulse:
                clock.hear(pulse)
            case Shard() as shard:
                self._idle.append(worker)
                del self._busy[worker]
                return shard
            case Exception() as error:
                raise error
            case None:
                del self._busy[worker]
                how = worker.end()
                again.append(blocks)
                if self._rescue.crashed(worker.name, blocks, how):
                    return None
                deaths[blocks] += 1
                if deaths[blocks] == MOST_ATTEMPTS:
                    raise kept_dying(self._plan, blocks, how)
                self._warn(f"{worker.name} died ({how}). Its games will be played again.")
        return None

"""Playing shards in worker processes on this machine."""

import multiprocessing
import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import count
from multiprocessing import Pipe
from multiprocessing.connection import wait
from typing import Any

from loky.backend import get_context

from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import MOST_ATTEMPTS, OnPulse, kept_dying, pack
from tienlen_sim.runs.pools.forking import can_fork, start_afresh
from tienlen_sim.runs.pools.logs import Sink, WorkerLog, log
from tienlen_sim.runs.pools.shard_player import Pulse, ShardPlayer
from tienlen_sim.runs.pools.starting import start
from tienlen_sim.runs.pools.time_limit import PULSE_SECONDS, MoveClock
from tienlen_sim.runs.pools.worker_main import serve
from tienlen_sim.runs.shards import Shard, shards_for

# The workers already use every core; thread pools inside them would only spin.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class _Worker:
    """The parent's end of one worker process."""

    def __init__(self, name: str, time_limit: float, fork: bool) -> None:
        self.name = name
        self.pipe, their_pipe = Pipe()
        self._records, their_records = Pipe(duplex=False)
        arguments = their_pipe, their_records, time_limit
        if fork:
            self._process: Any = multiprocessing.get_context("fork").Process(
                target=start_afresh, args=(_ONE_THREAD, serve, *arguments), name=name
            )
        else:  # unlike spawn, loky does not import the main script again
            self._process = get_context("loky").Process(
                target=serve, args=arguments, name=name, env=_ONE_THREAD
            )
        self._process.daemon = True  # or Python would wait for it at exit
        start(self._process)
        their_pipe.close()
        their_records.close()
        self._packed_plan: bytes | None = None

    def listen(self, sink: Sink) -> None:
        self.log = WorkerLog(self.name, self._records, sink)

    def send(self, packed_plan: bytes, blocks: range) -> None:
        is_new = packed_plan != self._packed_plan
        self._packed_plan = packed_plan
        with suppress(OSError):  # a death is noticed when the pipe is read
            self.pipe.send((packed_plan if is_new else None, blocks))

    def receive(self) -> Pulse | Shard | Exception | None:
        """None if the worker has died."""
        try:
            message: Pulse | Shard | Exception = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return message

    def end(self) -> str:
        """End the process, which holds nothing worth a goodbye, and say how it ended."""
        if self._process.is_alive():
            _kill(self._process.pid)
        self._process.join()
        self.pipe.close()
        self.log.close()
        code = self._process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


class WorkerPool:
    """Starts workers as they are needed, and keeps them from one plan to the next."""

    def __init__(
        self, size: int, time_limit: float, warn: Callable[[str], None], sink: Sink = log.handle
    ) -> None:
        self._size, self._time_limit, self._warn, self._sink = size, time_limit, warn, sink
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[range, MoveClock]] = {}
        self._numbers = count(1)

    def load(self, plan: Plan) -> None:
        self.load_packed(plan, pack(plan))
        missing = min(self._size, shards_for(plan, plan.blocks)) - len(self._idle)
        # A plug-in may hold anything, so only built-in strategies are copied.
        if all(entry.builtin for entry in plan.entrants) and can_fork():
            ShardPlayer(plan)
            self._start_workers(missing, fork=can_fork())  # compiling may have started a thread
        else:
            self._start_workers(missing)
            ShardPlayer(plan)  # while the workers import, compile once for all of them

    def load_packed(self, plan: Plan, packed_plan: bytes) -> None:
        """Leave it to the workers to load the strategies, which `plan` need not hold."""
        self._plan, self._packed_plan = plan, packed_plan

    def play(self, shards: Iterator[range], on_pulse: OnPulse) -> Generator[Shard, None, None]:
        again: deque[range] = deque()
        deaths: Counter[range] = Counter()
        try:
            self._hand_out(again, shards)
            while self._busy:
                ready = wait([worker.pipe for worker in self._busy], PULSE_SECONDS)
                for worker in [worker for worker in self._busy if worker.pipe in ready]:
                    shard = self._hear(worker, again, deaths)
                    self._hand_out(again, shards)  # first, so that nobody waits for the disk
                    if shard:
                        yield shard
                for _, clock in self._busy.values():
                    if clock.expired():
                        raise clock.error()
                on_pulse(sum(clock.pulse.games for _, clock in self._busy.values()))
        finally:
            while self._busy:
                self._busy.popitem()[0].end()
            for worker in self._idle:
                worker.log.drain()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().end()

    def _start_workers(self, how_many: int, fork: bool = False) -> None:
        names = (f"worker-{next(self._numbers)}" for _ in range(how_many))
        started = [_Worker(name, self._time_limit, fork) for name in names]
        for worker in started:  # only now, as listening takes a thread
            worker.listen(self._sink)
        self._idle += started

    def _hand_out(self, again: deque[range], shards: Iterator[range]) -> None:
        while len(self._busy) < self._size:
            blocks = again.popleft() if again else next(shards, None)
            if blocks is None:
                return
            if not self._idle:
                self._start_workers(1)
            worker = self._idle.pop(0)
            self._busy[worker] = blocks, MoveClock(self._plan, blocks, self._time_limit)
            worker.send(self._packed_plan, blocks)

    def _hear(self, worker: _Worker, again: deque[range], deaths: Counter[range]) -> Shard | None:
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
                deaths[blocks] += 1
                if deaths[blocks] == MOST_ATTEMPTS:
                    raise kept_dying(blocks, how)
                self._warn(f"{worker.name} died ({how}). Its games will be played again.")
                again.append(blocks)
        return None


def _kill(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))

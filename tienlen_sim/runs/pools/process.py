"""One worker process, from its parent's side. This imports little, so that one can start early."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, current_process
from typing import Any

from loky.backend import get_context

from tienlen_sim.environment import overriding, users_own
from tienlen_sim.runs.collector import collect_rarely
from tienlen_sim.runs.pools.logs import Sink, WorkerLog, log

# The workers already use every core; thread pools inside them would only spin.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_SAFE_PATH = "PYTHONSAFEPATH"
_SECONDS_TO_LEAVE = 2
_STARTING = threading.Lock()


class WorkerProcess:
    def __init__(self, number: int, time_limit: float, sink: Sink = log.handle) -> None:
        self.name = f"worker-{number}"
        self.pipe, their_pipe = Pipe()
        records: Any  # Windows has a class of its own for a pipe's end
        records, their_records = Pipe(duplex=False)
        # Unlike spawn, loky does not import the main script again.
        self._process = get_context("loky").Process(
            target=_serve,
            args=(their_pipe, their_records, time_limit),
            name=self.name,
            env=overriding(_ONE_THREAD | {_SAFE_PATH: "1"}),
        )
        self._process.daemon = True  # or Python would wait for it at exit
        with _STARTING, _clean_path(), _ctrl_c_held_back(), _children_allowed():
            self._process.start()
        their_pipe.close()
        their_records.close()
        self.log = WorkerLog(self.name, records, sink)
        self._packed_plan: bytes | None = None

    def send(self, packed_plan: bytes, blocks: range, *orders: object) -> None:
        """Ask for a shard. `orders` are the other arguments of the worker's `_play`."""
        is_new = packed_plan != self._packed_plan
        self._packed_plan = packed_plan
        with suppress(OSError):  # a death is noticed when the pipe is read
            self.pipe.send((packed_plan if is_new else None, blocks, *orders))

    def dismiss_bots(self) -> None:
        """Ask an idle worker to end its bots. It answers when it has."""
        with suppress(OSError):
            self.pipe.send(None)

    def receive(self) -> object:
        """A Pulse, a Shard or an Exception; or None if the worker has died."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return None

    def end(self) -> str:
        """End the process at once, and say how it ended."""
        if self._process.is_alive():
            with suppress(OSError):
                os.kill(self._process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        self._process.join()
        self.pipe.close()
        self.log.close()
        code = self._process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


def end_politely(workers: list[WorkerProcess]) -> None:
    """Give workers a moment to write out their strategies' files, and to end by themselves."""
    deadline = time.monotonic() + _SECONDS_TO_LEAVE
    for worker in workers:
        worker.pipe.close()
    for worker in workers:
        worker._process.join(max(deadline - time.monotonic(), 0.001))


def _serve(*arguments: Any) -> None:
    collect_rarely()
    if _SAFE_PATH not in users_own():  # a strategy may start a Python of its own
        os.environ.pop(_SAFE_PATH, None)
    from tienlen_sim.runs.pools.worker_main import serve

    serve(*arguments)


@contextmanager
def _clean_path() -> Iterator[None]:
    """A new Python looks in the working folder first, where a random.py would break it."""
    before = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[_SAFE_PATH]
        else:
            os.environ[_SAFE_PATH] = before


@contextmanager
def _children_allowed() -> Iterator[None]:
    """A daemon, such as a Dask worker, may have none, lest it orphan them. Ours end with it."""
    process = current_process()
    was_daemon, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was_daemon


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, so a terminal's Ctrl-C cannot catch it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

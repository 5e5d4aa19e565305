"""run.log, and the way of a worker's records into it."""

import contextlib
import logging
import multiprocessing
import time
from collections.abc import Callable, Iterator
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

Sink = Callable[[logging.LogRecord], None]

LOG_FILE = "run.log"
_FORMAT = "%(asctime)s %(levelname)s %(processName)s[%(process)d] %(message)s"

# The run's own records go to its file whatever the application's logging is, and nowhere else.
log = logging.getLogger("tienlen_sim.runs")
log.setLevel(logging.INFO)
log.propagate = False
log.addHandler(logging.NullHandler())


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the run says so once, when it cannot store a shard."""


@contextlib.contextmanager
def logging_to(folder: Path | None) -> Iterator[None]:
    """Write the run's records, and those of its strategies, to the folder's log file."""
    if folder is None:
        yield
        return
    path = folder / LOG_FILE
    if (
        path.is_symlink()
    ):  # in a folder from somebody else, it could lead to any of the user's files
        path.unlink()
    file = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    file.setFormatter(logging.Formatter(_FORMAT))
    try:
        with collecting(file):
            yield
    finally:
        with contextlib.suppress(OSError):
            file.close()


@contextlib.contextmanager
def collecting(handler: logging.Handler) -> Iterator[None]:
    """Give `handler` this process's records. Logging that someone has set up keeps its level."""
    root = logging.getLogger()
    level = root.level
    if not root.handlers:
        root.setLevel(logging.INFO)
    for logger in (root, log):
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in (root, log):
            logger.removeHandler(handler)
        root.setLevel(level)


class PipeQueue:
    """One end of a pipe, with as much of a queue's interface as the log handlers use.

    A multiprocessing.Queue loses a killed worker's last records, never learns that the worker is
    gone, and lacks `qsize` on macOS.
    """

    def __init__(self, end: "Connection[Any, Any]") -> None:
        self._end = end
        self._waiting = False

    def put_nowait(self, record: logging.LogRecord) -> None:
        self._end.send(record)

    def get(self, timeout: float | None = None) -> Any:
        self._waiting = True
        if not self._end.poll(timeout):
            raise Empty
        self._waiting = False
        return self._end.recv()

    def qsize(self) -> int:
        return int(self._end.poll())

    def drained(self) -> bool:
        """Whether the reader has dealt with all that was sent."""
        try:
            return not self._end.poll() and self._waiting
        except (OSError, ValueError):
            return True

    def close(self) -> None:
        self._end.close()

    def join_thread(self) -> None:
        """There is none: records are written as they are made."""


class _Forward(logging.Handler):
    def __init__(self, sink: Sink) -> None:
        super().__init__()
        self._sink = sink

    def emit(self, record: logging.LogRecord) -> None:
        self._sink(record)


class WorkerLog(MultiProcessingHandler):  # type: ignore[misc]
    """Receives one worker's records. With a shared queue, a killed worker could hang the rest."""

    def __init__(self, name: str, end: "Connection[Any, Any]", sink: Sink) -> None:
        self._pipe = PipeQueue(end)
        start_method = multiprocessing.get_start_method(allow_none=True)
        super().__init__(name, _Forward(sink))
        # Making the queue that we replace fixed the start method, which is the application's.
        multiprocessing.set_start_method(start_method, force=True)

    @property
    def queue(self) -> PipeQueue:
        return self._pipe

    @queue.setter
    def queue(self, unused: object) -> None:
        """Keep the pipe."""

    def drain(self) -> None:
        deadline = time.monotonic() + 1
        while not self._pipe.drained() and time.monotonic() < deadline:
            time.sleep(0.001)


class ToParent(QueueHandler):
    """The worker's end of a WorkerLog."""

    def prepare(self, record: logging.LogRecord) -> logging.LogRecord:
        """Without `extra` values, which another process may be unable to unpickle."""
        prepared = vars(super().prepare(record))
        return logging.makeLogRecord({key: prepared[key] for key in _RECORD_KEYS})


_RECORD_KEYS = tuple(vars(logging.makeLogRecord({})))

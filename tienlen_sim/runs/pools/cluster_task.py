"""The task that plays a shard on a Dask worker.

It plays in a child process, as a local run does. So a strategy that hangs or crashes never takes
the cluster's worker with it, and plain Python strategies do not share one interpreter.
"""

import logging
import os
import socket
import threading
from collections import defaultdict
from dataclasses import dataclass

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.local import WorkerPool
from tienlen_sim.runs.shards import Shard

# A child that waits this long for another shard has lost its client.
IDLE_SECONDS = 10


@dataclass(frozen=True)
class Job:
    client: str
    plan: Plan  # without its strategies, which only the child loads
    time_limit: float


@dataclass(frozen=True)
class TaskResult:
    result: Shard | Exception
    records: list[logging.LogRecord]


class _Child:
    def __init__(self, time_limit: float) -> None:
        self.records: list[logging.LogRecord] = []
        self.pool = WorkerPool(1, time_limit, self._warn, self._keep)
        self.retirement: threading.Timer | None = None

    def _keep(self, record: logging.LogRecord) -> None:
        record.processName = f"{socket.gethostname()}/{record.processName}"
        self.records.append(record)

    def _warn(self, message: str) -> None:
        fields = {"msg": message, "levelno": logging.WARNING, "levelname": "WARNING"}
        self._keep(logging.makeLogRecord(fields | {"process": os.getpid()}))


_idle: defaultdict[str, list[_Child]] = defaultdict(list)
_idle_lock = threading.Lock()


def play_shard(job: Job, packed_plan: bytes, blocks: range) -> TaskResult:
    with _idle_lock:
        child = _idle[job.client].pop() if _idle[job.client] else _Child(job.time_limit)
    if child.retirement:
        child.retirement.cancel()
    result: Shard | Exception
    try:
        child.pool.load_packed(job.plan, packed_plan)
        (result,) = child.pool.play(iter([blocks]), lambda games: None)
    except (BadInput, RunFailed) as error:
        result = error
    records, child.records = child.records, []
    child.retirement = threading.Timer(IDLE_SECONDS, retire, [job.client])
    child.retirement.daemon = True
    child.retirement.start()
    with _idle_lock:
        _idle[job.client].append(child)
    return TaskResult(result, records)


def retire(client: str) -> None:
    """End the children that are waiting for this client's shards."""
    with _idle_lock:
        children = _idle.pop(client, [])
    for child in children:
        child.pool.close()

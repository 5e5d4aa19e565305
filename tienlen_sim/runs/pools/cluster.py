"""Playing shards on a Dask cluster. All travels over the wire, so it needs no shared disk."""

import asyncio
import concurrent.futures
import contextlib
import logging
import queue
import time
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import MOST_ATTEMPTS, OnPulse, pack
from tienlen_sim.runs.pools.cluster_task import Job, TaskResult, play_shard, retire
from tienlen_sim.runs.pools.logs import log
from tienlen_sim.runs.shards import Shard
from tienlen_sim.version import __version__

CONNECT_SECONDS = 5
# How long a run waits for one answer or one shard's download, or for a first worker.
PATIENCE_SECONDS = 120
_SLOW_SECONDS = 15
_LOOK_SECONDS = 0.5


class ClusterStalled(RunFailed):
    """The connection is open, and nothing comes through it."""


class _ResultLost(Exception):
    """The worker went before its shard was fetched. Dask plays that shard again."""


@dataclass
class _Sent:
    blocks: range
    worker: str | None
    losses: int = 0


class Cluster:
    def __init__(self, address: str, time_limit: float, warn: Callable[[str], None]) -> None:
        self._address, self._time_limit, self._warn = address, time_limit, warn
        self._client = _connect(address)
        # The threads of each worker that has shown the right version.
        self._workers: dict[str, int] = {}
        self._next_look = 0.0
        self._empty_since: float | None = None
        self._said_slow = False

    def load(self, plan: Plan) -> None:
        for entrant in plan.loaded_entrants():
            if not entrant.builtin:
                entrant.prepare()  # what cannot compile is bad input, not a failed run
        bare = replace(plan, entrants=tuple(replace(each, loaded=None) for each in plan.entrants))
        self._job, packed = Job(self._client.id, bare, self._time_limit), pack(plan)
        self._look_at_workers()
        # The strategies may hold much data. As a task's result it is sent once, each worker
        # fetches it once, and unlike scattered data it outlives the loss of every worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._packed_plan = self._client.submit(bytes, packed, pure=False)

    def play(
        self, shards: Iterator[range], on_pulse: OnPulse, checkpoints: Path | None = None
    ) -> Generator[Shard, None, None]:
        pending: dict[Any, _Sent] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            while True:
                # Two for each thread, so that none waits for the round trip.
                room = max(2 * sum(self._workers.values()), 1) - len(pending)
                for blocks in islice(shards, max(room, 0)):
                    self._submit(blocks, pending).add_done_callback(finished.put)
                if not pending:
                    with contextlib.suppress(BadInput, RunFailed):  # too late to matter
                        self._look_at_workers()  # to tell of one that was lost near the end
                    return
                try:
                    future = finished.get(timeout=_LOOK_SECONDS)
                    shard = self._fetch(future, pending[future])
                except queue.Empty:
                    pass
                except _ResultLost:
                    future.add_done_callback(finished.put)
                else:
                    del pending[future]
                    yield shard
                self._watch_workers()
                on_pulse(0)
        finally:
            for future in pending:
                future.release()

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the children also end by themselves
            if self._client.status == "running":
                self._client.run(retire, self._client.id, on_error="ignore", callback_timeout=2)
        # Closing a client that has lost its scheduler logs a traceback; we have said it in a line.
        dask_log = logging.getLogger("distributed.client")
        was_disabled, dask_log.disabled = dask_log.disabled, True
        with contextlib.suppress(TimeoutError):
            self._client.close(timeout=1)
        dask_log.disabled = was_disabled

    def _submit(self, blocks: range, pending: dict[Any, _Sent]) -> Any:
        # Left to itself, Dask would give every shard to the worker that holds the packed plan.
        load = Counter(sent.worker for sent in pending.values())
        worker = min(self._workers, key=lambda w: load[w] / self._workers[w], default=None)
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        future = self._client.submit(
            _task(), self._job, self._packed_plan, blocks, pure=False, **place
        )
        pending[future] = _Sent(blocks, worker)
        return future

    def _fetch(self, future: Any, sent: _Sent) -> Shard:
        blocks = f"blocks {sent.blocks[0]} to {sent.blocks[-1]}"
        try:
            answer: TaskResult = self._await(
                self._client.gather(future, asynchronous=True),
                f"the games of {blocks}",
                is_lost=lambda: future.status in ("lost", "pending"),
            )
        except _ResultLost:
            sent.losses += 1
            if sent.losses < MOST_ATTEMPTS:
                raise
            raise RunFailed(
                f"The cluster at {self._address} played {blocks} and lost them, "
                f"{MOST_ATTEMPTS} times."
            ) from None
        except ClusterStalled:
            raise
        except Exception as error:
            with contextlib.suppress(RunFailed):
                self._look_at_workers()  # a worker of another version explains it best
            raise RunFailed(
                f"The cluster at {self._address} could not play {blocks}: {error}"
            ) from error
        for record in answer.records:
            log.handle(record)
        if isinstance(answer.result, Exception):
            raise answer.result
        return answer.result

    def _await(self, request: Any, what: str, is_lost: Callable[[], bool] = lambda: False) -> Any:
        """The answer to a request. Dask's own calls wait for ever on a link that has stalled."""
        call = asyncio.run_coroutine_threadsafe(request, self._client.loop.asyncio_loop)
        waited = 0.0  # counted in steps, so that a computer's sleep is no stall
        try:
            while not concurrent.futures.wait([call], _LOOK_SECONDS).done:
                waited += _LOOK_SECONDS
                if is_lost():
                    raise _ResultLost
                if waited >= PATIENCE_SECONDS:
                    raise ClusterStalled(
                        f"The cluster at {self._address} has stalled: {what} did not arrive "
                        f"within {PATIENCE_SECONDS} s. Check the link and the scheduler."
                    )
                if waited >= _SLOW_SECONDS and not self._said_slow:
                    self._said_slow = True
                    self._warn(f"The cluster at {self._address} is slow. Waiting for {what}.")
            return call.result()
        finally:
            call.cancel()

    def _watch_workers(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        self._look_at_workers()
        if self._workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
            self._warn(f"The cluster at {self._address} has no workers. Waiting for one.")
        elif now - self._empty_since > PATIENCE_SECONDS:
            raise RunFailed(
                f"The cluster at {self._address} has had no workers for {PATIENCE_SECONDS} s."
            )

    def _look_at_workers(self) -> None:
        client, versions = self._client, {}
        try:
            threads = self._await(client.nthreads(asynchronous=True), "the list of its workers")
            if new := [worker for worker in threads if worker not in self._workers]:
                asked = client.run(_version(), workers=new, on_error="ignore", asynchronous=True)
                versions = self._await(asked, f"an answer from {' or '.join(new[:3])}")
        except ClusterStalled:
            raise
        except Exception as error:
            raise RunFailed(f"Lost the Dask scheduler at {self._address}.") from error
        self._next_look = time.monotonic() + _LOOK_SECONDS
        for worker, version in versions.items():
            if version != __version__:
                raise BadInput(_wrong_version(worker, version))
        for worker in self._workers.keys() - threads.keys():
            self._warn(f"The worker at {worker} is gone. Its games will be played again.")
        self._workers = {w: n for w, n in threads.items() if w in self._workers or w in versions}


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("A cluster needs Dask: pip install distributed") from None
    if not address.strip():
        raise BadInput("Give the scheduler's address, such as tcp://127.0.0.1:8786.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(
            f"No Dask scheduler answers at {address!r} ({error}). "
            "An address looks like tcp://127.0.0.1:8786."
        ) from None


def _wrong_version(worker: str, version: str | None) -> str:
    has = f"has tienlen-sim {version}" if version else "lacks tienlen-sim"
    return f"The worker at {worker} {has}. Install version {__version__} on every worker."


# These two make their functions locally, so that they travel by value and still run on a worker
# that has another version of this package, or none.


def _version() -> Callable[[], str | None]:
    def version() -> str | None:
        try:
            from tienlen_sim.version import __version__ as installed
        except ImportError:
            return None
        return installed

    return version


def _task() -> Callable[[Job, bytes, range], TaskResult]:
    version, wanted = _version(), __version__

    def tienlen_shard(job: Job, packed_plan: bytes, blocks: range) -> TaskResult:
        if version() != wanted:  # it joined since the client last looked
            raise RuntimeError(f"a worker has tienlen-sim {version()}, not {wanted}")
        return play_shard(job, packed_plan, blocks)

    return tienlen_shard

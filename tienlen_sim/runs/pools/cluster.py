"""Playing shards on a Dask cluster. All travels over the wire, so it needs no shared disk."""

import contextlib
import logging
import queue
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import OnPulse, pack
from tienlen_sim.runs.pools.cluster_task import Job, TaskResult, play_shard, retire
from tienlen_sim.runs.pools.logs import log
from tienlen_sim.runs.shards import Shard
from tienlen_sim.version import __version__

CONNECT_SECONDS = 5
# How long a run waits while the cluster has no worker at all.
PATIENCE_SECONDS = 120
_LOOK_SECONDS = 0.5


class Cluster:
    def __init__(self, address: str, time_limit: float, warn: Callable[[str], None]) -> None:
        self._address, self._time_limit, self._warn = address, time_limit, warn
        self._client = _connect(address)
        # The threads of each worker that has shown the right version.
        self._workers: dict[str, int] = {}
        self._next_look = 0.0
        self._empty_since: float | None = None

    def load(self, plan: Plan) -> None:
        for entrant in plan.loaded_entrants():
            if not entrant.builtin:
                entrant.prepare()  # what cannot compile is bad input, not a failed run
        bare = replace(plan, entrants=tuple(replace(each, loaded=None) for each in plan.entrants))
        self._job = Job(self._client.id, bare, pack(plan), self._time_limit)
        self._look_at_workers()

    def play(self, shards: Iterator[range], on_pulse: OnPulse) -> Generator[Shard, None, None]:
        pending: dict[Any, range] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            while True:
                # Two for each thread, so that none waits for the round trip.
                room = max(2 * sum(self._workers.values()), 1) - len(pending)
                for blocks in islice(shards, max(room, 0)):
                    future = self._submit(blocks)
                    pending[future] = blocks
                    future.add_done_callback(finished.put)
                if not pending:
                    with contextlib.suppress(BadInput, RunFailed):  # too late to matter
                        self._look_at_workers()  # to tell of one that was lost near the end
                    return
                with contextlib.suppress(queue.Empty):
                    future = finished.get(timeout=_LOOK_SECONDS)
                    yield from self._collect(future, pending, finished)
                self._watch_workers()
                on_pulse(0)
        finally:
            for future in pending:
                future.release()

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the children also end by themselves
            if self._client.status == "running":
                self._client.run(retire, self._client.id, wait=True, on_error="ignore")
        # Closing a client that has lost its scheduler logs a traceback; we have said it in a line.
        dask_log = logging.getLogger("distributed.client")
        was_disabled, dask_log.disabled = dask_log.disabled, True
        with contextlib.suppress(TimeoutError):
            self._client.close(timeout=1)
        dask_log.disabled = was_disabled

    def _submit(self, blocks: range) -> Any:
        return self._client.submit(_task(), self._job, blocks, pure=False)

    def _collect(
        self, future: Any, pending: dict[Any, range], finished: "queue.SimpleQueue[Any]"
    ) -> Iterator[Shard]:
        blocks = pending[future]
        try:
            answer: TaskResult = future.result(timeout=_LOOK_SECONDS)
        except TimeoutError:  # the worker was lost with the result, and Dask plays it again
            future.add_done_callback(finished.put)
            return
        except Exception as error:
            with contextlib.suppress(RunFailed):
                self._look_at_workers()  # a worker of another version explains it best
            raise RunFailed(
                f"The cluster at {self._address} could not play blocks {blocks[0]} to "
                f"{blocks[-1]}: {error}"
            ) from error
        del pending[future]
        for record in answer.records:
            log.handle(record)
        if isinstance(answer.result, Exception):
            raise answer.result
        yield answer.result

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
        self._next_look = time.monotonic() + _LOOK_SECONDS
        try:
            threads: dict[str, int] = self._client.nthreads()
            new = [worker for worker in threads if worker not in self._workers]
            versions = self._client.run(_version(), workers=new, on_error="ignore") if new else {}
        except Exception as error:
            raise RunFailed(f"Lost the Dask scheduler at {self._address}.") from error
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


def _task() -> Callable[[Job, range], TaskResult]:
    version, wanted = _version(), __version__

    def tienlen_shard(job: Job, blocks: range) -> TaskResult:
        if version() != wanted:  # it joined since the client last looked
            raise RuntimeError(f"a worker has tienlen-sim {version()}, not {wanted}")
        return play_shard(job, blocks)

    return tienlen_shard

"""Where and how a run is played. Only the time limit can change a result, so a run stores it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Self

from tienlen_sim.errors import BadInput
from tienlen_sim.runs.progress import Progress

if TYPE_CHECKING:
    from tienlen_sim.runs.plan import Plan
    from tienlen_sim.runs.pools.process import WorkerProcess

DEFAULT_TIME_LIMIT = 30.0
LONGEST_TIME_LIMIT = 1_000_000
MOST_WORKERS = 1024

# A run of fewer games may need no workers, and one of more has a shard for each of so many.
_GAMES_WORTH_A_HEAD_START, _MOST_STARTED_EARLY = 50_000, 8


@dataclass(frozen=True)
class Machine:
    """What the user asked for, where None leaves the choice to us."""

    workers: int | None = None
    scheduler: str | None = None
    time_limit: float | None = None
    progress: Progress = field(default_factory=Progress)
    started: tuple["WorkerProcess", ...] = ()

    def __post_init__(self) -> None:
        workers: object = self.workers
        time_limit: object = self.time_limit
        if workers is not None:
            if not (isinstance(workers, Integral) and 1 <= int(workers) <= MOST_WORKERS):
                raise BadInput(
                    f"The number of workers must be 1 to {MOST_WORKERS}, not {workers!r:.40}."
                )
            object.__setattr__(self, "workers", int(workers))
        if time_limit is not None:
            if not (isinstance(time_limit, Real) and 0 < float(time_limit) <= LONGEST_TIME_LIMIT):
                raise BadInput(
                    f"The time limit must be above 0 and at most {LONGEST_TIME_LIMIT:,} seconds, "
                    f"not {time_limit!r:.40}."
                )
            object.__setattr__(self, "time_limit", float(time_limit))

    @property
    def seconds_a_move(self) -> float:
        return self.time_limit or DEFAULT_TIME_LIMIT

    @property
    def worker_count(self) -> int:
        if self.workers:
            return self.workers
        from loky import cpu_count  # knows of affinity and of a container's quota

        return int(cpu_count())

    def resuming(self, plan: "Plan") -> Self:
        """This machine, with the time limit of a stored run unless it was given another."""
        stored = replace(self, time_limit=plan.time_limit)
        if self.time_limit is None:
            return stored
        is_known = plan.time_limit or plan.format_version >= 3
        if plan.forfeits and is_known and self.time_limit != stored.seconds_a_move:
            raise BadInput(
                f"In this run a move of over {stored.seconds_a_move:g} s forfeits the deal, so "
                "another limit would change its results. Leave out --time-limit."
            )
        return self

    @contextmanager
    def head_start(self, games: int | None) -> Iterator[Self]:
        """This machine with workers started, which import their libraries while the caller does."""
        small = games is not None and games < _GAMES_WORTH_A_HEAD_START
        if small or self.scheduler is not None or self.worker_count == 1:
            yield self
            return
        from tienlen_sim.runs.pools.process import WorkerProcess

        with ExitStack() as ends:
            started = []
            for number in range(min(self.worker_count, _MOST_STARTED_EARLY)):
                started.append(WorkerProcess(number + 1, self.seconds_a_move))
                ends.callback(started[-1].end)
            yield replace(self, started=tuple(started))

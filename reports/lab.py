"""Plays the studies' many short runs side by side, one to a process."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Generic, TypeVar, cast

from loky import cpu_count

import tienlen_sim as tl

SEED = 2020  # that of every study; `tune` derives other shuffles from it

R = TypeVar("R", bound=tl.Result)


class Pending(Generic[R]):
    def __init__(self, played: Future[None], folder: Path) -> None:
        self._played, self._folder = played, folder

    @cached_property
    def result(self) -> R:
        """Waits for the run to end."""
        self._played.result()
        return cast(R, tl.open_run(self._folder))


class Lab:
    def __init__(self, pool: Executor, scratch: Path, scale: float, workers: int | None) -> None:
        self._pool, self._scratch, self.scale, self._workers = pool, scratch, scale, workers

    def start(
        self, experiment: Callable[..., R], *args: Any, games: int, least: int = 400, **options: Any
    ) -> Pending[R]:
        """Queue `experiment`. Scaled down, it still plays `least` games, for its intervals."""
        folder = Path(mkdtemp(dir=self._scratch))
        options |= {"games": max(round(games * self.scale), least), "out": folder}
        options.setdefault("seed", SEED)
        if experiment is not tl.tune:
            options["keep"] = "totals"
        return Pending(self._pool.submit(_play, experiment, args, options), folder)

    def training(self, trainings: int, games: int) -> dict[str, Any]:
        """The options for players who adapt. Such a run is long, so it takes every core."""
        sizes = {"trainings": trainings, "train_games": max(round(games * self.scale), 20)}
        return {"adapt": True, **sizes, "workers": self._workers}


@contextmanager
def open_lab(scale: float, workers: int | None) -> Iterator[Lab]:
    with TemporaryDirectory(prefix="tienlen-studies-") as scratch:
        pool = ProcessPoolExecutor(workers or cpu_count(), get_context("spawn"))
        try:
            yield Lab(pool, Path(scratch), scale, workers)
        finally:
            pool.shutdown(cancel_futures=True)


def _play(
    experiment: Callable[..., object], args: tuple[Any, ...], options: dict[str, Any]
) -> None:
    experiment(*args, **{"workers": 1} | options)

"""Plays the studies' many short runs side by side, one to a process."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from inspect import signature
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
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
    """Each run is played once, however many studies ask for it."""

    def __init__(self, pool: Executor, home: Path, scale: float) -> None:
        self._pool, self._home, self.scale = pool, home, scale
        self._started: dict[Path, Future[None]] = {}
        self._lock = Lock()

    def start(
        self, experiment: Callable[..., R], *args: Any, games: int, least: int = 400, **options: Any
    ) -> Pending[R]:
        """Queue `experiment`. Scaled down, it still plays `least` games, for its intervals."""
        options |= {"games": max(round(games * self.scale), least), "workers": 1}
        options.setdefault("seed", SEED)
        if "keep" in signature(experiment).parameters:
            options["keep"] = "totals"
        asked = json.dumps([args, options], default=tl.Rules.settings, sort_keys=True)
        name = f"{experiment.__name__}-{hashlib.sha256(asked.encode()).hexdigest()[:12]}"
        folder = self._home / name
        with self._lock:
            if folder not in self._started:
                self._started[folder] = self._pool.submit(_play, experiment, args, options, folder)
        return Pending(self._started[folder], folder)


@contextmanager
def open_lab(scale: float, workers: int | None, cache: Path | None = None) -> Iterator[Lab]:
    """Runs that are finished in `cache` are not played again."""
    with TemporaryDirectory(prefix="tienlen-studies-") as scratch:
        pool = ProcessPoolExecutor(workers or cpu_count(), get_context("spawn"))
        try:
            yield Lab(pool, cache or Path(scratch), scale)
        finally:
            pool.shutdown(cancel_futures=True)


def _play(
    experiment: Callable[..., object], args: tuple[Any, ...], options: dict[str, Any], out: Path
) -> None:
    try:
        if tl.open_run(out).finished:
            return
    except tl.BadInput:
        pass
    shutil.rmtree(out, ignore_errors=True)
    experiment(*args, **options, out=out)

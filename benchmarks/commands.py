"""Whole commands, run as a user runs them, and what they cost."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tienlen_sim as tl
from benchmarks.machine import Unavailable

HERE = Path(__file__).parent
SEED = 2001


class Cost(NamedTuple):
    wall: float
    cpu: float  # of all its processes
    peak_bytes: int  # of the largest


class Simulated(NamedTuple):
    cost: Cost
    folder: Path

    @property
    def deals_per_cpu_second(self) -> float:
        result = tl.open_run(self.folder)
        return result.games * result.rules.deals_per_game / self.cost.cpu


def new_folder() -> Path:
    """An empty folder that lasts until the benchmarks end."""
    folder = tempfile.mkdtemp(prefix="tienlen-bench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def timed(*command: object, **environment: str) -> Cost:
    if os.name != "posix":
        raise Unavailable("timing a command's processes needs Linux or macOS")
    words = [str(word) for word in command]
    done = subprocess.run(
        [sys.executable, "-I", HERE / "stopwatch.py", *words],
        # An installed package has its bytecode, so a checkout must be allowed to keep its own.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
    return Cost(**json.loads(done.stdout))


@cache
def _compile_cache() -> dict[str, str]:
    """Our own, so that no figure depends on the loops that earlier runs have left in the user's."""
    return {"TIENLEN_CACHE_DIR": str(new_folder())}


def tienlen(*arguments: object, **environment: str) -> Cost:
    command = Path(sysconfig.get_path("scripts"), "tienlen")
    return timed(command, *arguments, **_compile_cache() | environment)


def played(command: str, *arguments: object, **environment: str) -> Simulated:
    folder = new_folder()
    cost = tienlen(command, *arguments, "--seed", SEED, "--out", folder, **environment)
    return Simulated(cost, folder)


@cache
def warm_up(*strategies: str) -> None:
    """Fill the compile cache."""
    played("simulate", *strategies, "--games", 100, "--workers", 1)


def fresh_run(strategies: tuple[str, ...], games: int, keep: str, workers: int) -> Simulated:
    """With a warm compile cache."""
    warm_up(*strategies)
    return played("simulate", *strategies, "--games", games, "--keep", keep, "--workers", workers)


@cache
def long_run(strategies: tuple[str, ...], games: int, keep: str, workers: int, /) -> Simulated:
    """Sections that ask for the same run share it."""
    return fresh_run(strategies, games, keep, workers)


def tries(strategy: str, games: int, keep: str, workers: int) -> Iterator[Simulated]:
    """Three of a short run, so that one busy moment does not decide its figure."""
    if games > 1_000_000:
        yield long_run((strategy,), games, keep, workers)
    else:
        yield from (fresh_run((strategy,), games, keep, workers) for _ in range(3))


@cache
def report(folder: Path) -> Cost:
    return tienlen("report", folder, "--out", new_folder())

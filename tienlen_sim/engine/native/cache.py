"""Compiled code on disk, in the user's cache folder.

Numba's own cache misses changes in other files and shares one index between processes. Here a
folder is named after a hash of the sources, and each function is one file, written atomically.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from tienlen_sim import cards, rules
from tienlen_sim.files import write_whole
from tienlen_sim.rules import shapes

_PACKAGE = Path(__file__).parents[2]
_LAYERS = ("engine", "kit", "learning", "drivers")

_listeners: list[Callable[[], None]] = []
_compilations_under_way = 0


def on_compile(callback: Callable[[], None]) -> None:
    """Call `callback` once, when this process next has to compile."""
    _listeners.append(callback)


def is_compiling() -> bool:
    return _compilations_under_way > 0


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    global _compilations_under_way
    while _listeners:
        _listeners.pop()()
    _compilations_under_way += 1
    try:
        yield
    finally:
        _compilations_under_way -= 1


def cache_folder() -> Path:
    return Path(os.environ.get("TIENLEN_CACHE_DIR") or user_cache_path("tienlen", appauthor=False))


@cache
def _folder(layer: str) -> Path:
    """Where code from `layer` is kept: it changes with that layer and those below it."""
    machine = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__
    digest = hashlib.sha256(repr((versions, machine, _constants())).encode())
    for name in _LAYERS[: _LAYERS.index(layer) + 1]:
        for source in sorted((_PACKAGE / name).rglob("*.py")):
            digest.update(source.read_bytes())
    return cache_folder() / "compiled" / f"{layer}-{digest.hexdigest()[:16]}"


def _constants() -> list[tuple[str, object]]:
    """The values from lower layers that compiled code may have built in. Of a mapping, its keys."""
    return sorted(
        (name, tuple(value) if isinstance(value, Mapping) else value)
        for module in (cards, rules, shapes)
        for name, value in vars(module).items()
        if name.isupper()
    )


def source_hash(function: Callable[..., Any]) -> str:
    """Changes with all that one of the package's compiled functions can call."""
    return _folder(function.__module__.split(".")[1]).name


def _path(function: Callable[..., Any], form: str) -> Path:
    _, layer, *_, module = function.__module__.split(".")
    return _folder(layer) / f"{module}.{function.__qualname__}.{form}"


def load(function: Callable[..., Any], form: str) -> Any:
    """What was stored for `function`, or None if it is missing or damaged."""
    try:
        stored = _path(function, form).read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:32], stored[32:]
    return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else None


def save(function: Callable[..., Any], form: str, compilation: object) -> None:
    """Store a compilation. Where that is impossible, the next process compiles again."""
    payload = dumps(compilation)
    path = _path(function, form)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, hashlib.sha256(payload).digest() + payload)

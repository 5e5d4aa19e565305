"""Starting a worker as a copy of this process, which saves it a second of imports.

A copy has none of the other threads, so Polars hangs in it once its pool has started. We fork only
when the kernel shows that there are no such threads, and otherwise start a clean process.
"""

import os
import sys
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

# Importing Polars starts these. Its allocator looks after the first kind across a fork, and the
# second only deletes spilled files, which a worker never makes.
_IDLE_THREADS = ("jemalloc_bg", "polars-ooc-clea")


def can_fork() -> bool:
    if sys.platform != "linux":
        return False
    try:
        threads = [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]
    except OSError:
        return False
    return sum(not name.startswith(_IDLE_THREADS) for name in threads) == 1


def start_afresh(
    environment: Mapping[str, str], serve: Callable[..., None], *arguments: Any
) -> None:
    """Run `serve` in a copy, without the parent's pipes and locks, which must end with it."""
    os.environ.update(environment)
    kept = {0, 1, 2} | {each.fileno() for each in arguments if isinstance(each, Connection)}
    inherited = [int(link.name) for link in list(Path("/proc/self/fd").iterdir()) if link.exists()]
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(inherited) - kept:
        os.dup2(nothing, descriptor)  # not closed, as Python objects still own these numbers
    serve(*arguments)

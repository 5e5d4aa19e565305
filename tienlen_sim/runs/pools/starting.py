"""What a worker process must not inherit from the moment of its start."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import current_process
from multiprocessing.process import BaseProcess

_STARTING = threading.Lock()


def start(process: BaseProcess) -> None:
    with _STARTING, _clean_path(), _ctrl_c_held_back(), _children_allowed():
        process.start()


@contextmanager
def _clean_path() -> Iterator[None]:
    """A new Python looks in the working folder first, where a random.py would break it."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


@contextmanager
def _children_allowed() -> Iterator[None]:
    """A daemon, such as a Dask worker, may have none, lest it orphan them. Ours end with it."""
    process = current_process()
    was_daemon, process.daemon = process.daemon, False
    try:
        yield
    finally:
        process.daemon = was_daemon


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, so a terminal's Ctrl-C cannot catch it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

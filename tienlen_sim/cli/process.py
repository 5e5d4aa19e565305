"""How a process that is only this command begins and ends. That is most of a short run."""

import atexit
import faulthandler
import gc
import os
import sys
import threading
from types import ModuleType

from tienlen_sim.cli import ctrl_c
from tienlen_sim.cli.output import flush_or_drop
from tienlen_sim.runs.collector import collect_rarely

_SECONDS_TO_END = 2
_STRATEGY_FILE = "tienlen_strategy_"  # how kit/source.py names their modules

_status: int | None = None
_needs_teardown = True
_strategy_files: list[ModuleType] = []


def begin() -> None:
    _open_closed_streams()
    collect_rarely()
    # Work is spread over processes, so a pool of BLAS threads in each would only sit idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["NUMBA_DISABLE_JIT"] = "0"  # the engine cannot run uncompiled
    atexit.register(_exit_quickly)  # before the libraries' handlers, so it runs after them
    ctrl_c.make_reliable()
    faulthandler.enable(2, all_threads=False)  # names the line of a strategy that crashes Python


def skip_teardown() -> None:
    """For a command that runs none of a user's code, whose open files only the teardown closes."""
    global _needs_teardown
    _needs_teardown = False


def end(status: int) -> None:
    global _status
    _status = status
    _end_despite_threads(status)


def _open_closed_streams() -> None:
    """After `>&-` there is no stream, and the next file that is opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))


def _end_despite_threads(status: int) -> None:
    """Python waits at exit for any thread or process that a strategy has left running."""
    processes = sys.modules.get("multiprocessing")
    children = processes.active_children() if processes else []
    others = [each for each in threading.enumerate() if each is not threading.main_thread()]
    if all(each.daemon for each in (*others, *children)):
        return
    flush_or_drop()
    for child in children:
        child.terminate()
    last_resort = threading.Timer(_SECONDS_TO_END, os._exit, [status])
    last_resort.daemon = True
    last_resort.start()


def _exit_quickly() -> None:
    """Python would now search the libraries' objects for garbage, and free them one by one."""
    if _status is not None and not _needs_teardown:
        flush_or_drop()
        os._exit(_status)
    # The teardown empties the modules that are still held. Any other is left to the collector,
    # which is frozen, so a file that a strategy keeps in a global would never be written out.
    modules = sys.modules.copy()
    _strategy_files.extend(modules[name] for name in modules if name.startswith(_STRATEGY_FILE))
    gc.freeze()

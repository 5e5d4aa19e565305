"""How a process that is only this command begins and ends."""

import faulthandler
import os
import sys
import threading

from tienlen_sim.cli import ctrl_c
from tienlen_sim.cli.output import flush_or_drop
from tienlen_sim.environment import overriding
from tienlen_sim.runs.collector import collect_rarely

_SECONDS_TO_END = 2


def begin() -> None:
    _open_closed_streams()
    collect_rarely()
    # Work is spread over processes, so a pool of BLAS threads in each would only sit idle.
    threads = os.environ.get("OPENBLAS_NUM_THREADS", "1")
    # The engine cannot run uncompiled.
    os.environ |= overriding({"OPENBLAS_NUM_THREADS": threads, "NUMBA_DISABLE_JIT": "0"})
    ctrl_c.make_reliable()
    faulthandler.enable(2, all_threads=False)  # names the line of a strategy that crashes Python


def _open_closed_streams() -> None:
    """After `>&-` there is no stream, and the next file that is opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))


def end(status: int) -> None:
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

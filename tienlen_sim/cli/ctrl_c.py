"""Making sure that one Ctrl-C ends the command.

Python raises KeyboardInterrupt wherever it happens to be. Callbacks and finalisers swallow it, and
the run goes on; LLVM's bindings and a starting thread are left half done. There we try again later.
"""

import _thread
import signal
import sys
import threading
import time
from traceback import walk_stack
from types import FrameType
from typing import Any

_RETRY_SECONDS = 0.01


def make_reliable() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a shell may ignore it
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _on_swallowed


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    if not any(_is_delicate(each) for each, _ in walk_stack(frame)):
        raise KeyboardInterrupt
    _interrupt_soon()


def _is_delicate(frame: FrameType) -> bool:
    in_llvm = str(frame.f_globals.get("__name__")).startswith("llvmlite.binding")
    return in_llvm or frame.f_code is threading.Thread.start.__code__


def _on_swallowed(swallowed: Any) -> None:
    if swallowed.exc_type is KeyboardInterrupt:
        _interrupt_soon()
    else:
        sys.__unraisablehook__(swallowed)


def _interrupt_soon() -> None:
    def later() -> None:
        time.sleep(_RETRY_SECONDS)
        _thread.interrupt_main()

    _thread.start_new_thread(later, ())  # unlike a Thread, it takes no lock that may be held now

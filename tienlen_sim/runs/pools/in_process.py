"""Playing in the caller's process, where a debugger works and nothing has to start."""

import _thread
import signal
import sys
import threading
import traceback
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from tienlen_sim.drivers.seats.faults import OutOfTime
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.base import OnPulse
from tienlen_sim.runs.pools.shard_player import ShardPlayer
from tienlen_sim.runs.pools.time_limit import PULSE_SECONDS, MoveClock
from tienlen_sim.runs.shards import Shard

_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle")
# With a higher limit, the stack may overflow before Python raises RecursionError.
_DEEPEST_SAFE_RECURSION = 5000

if sys.platform == "win32":
    _TIME_IS_UP = signal.SIGBREAK
else:
    _TIME_IS_UP = signal.SIGUSR2


def is_safe_here(plan: Plan) -> bool:
    """Whether this process could stop the strategies, and would outlive an endless recursion."""
    plug_ins = [entry for entry in plan.entrants if not entry.builtin]
    if sys.getrecursionlimit() > _DEEPEST_SAFE_RECURSION and any(each.path for each in plug_ins):
        return False
    if plan.forfeits and plug_ins:  # the run must go on if one of them ends its process
        return False
    # The time limit is a signal, which reaches only Python code, in the main thread.
    in_main_thread = threading.current_thread() is threading.main_thread()
    return not plug_ins or (in_main_thread and not any(entry.compiled for entry in plug_ins))


class InProcess:
    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit

    def load(self, plan: Plan) -> None:
        self._plan, self._player = plan, ShardPlayer(plan, self._time_limit)

    def play(
        self, shards: Iterator[range], on_pulse: OnPulse, checkpoints: Path | None = None
    ) -> Generator[Shard, None, None]:
        is_ours = all(entry.builtin for entry in self._plan.entrants)
        with closing(self._player.bots):
            for blocks in shards:
                clock = MoveClock(self._plan, blocks, self._time_limit)
                with nullcontext() if is_ours else watched(self._player, clock):
                    shard = self._player.play(blocks, on_pulse, checkpoints=checkpoints)
                yield shard

    def close(self) -> None:
        """Nothing was started."""


class _TimeIsUp(KeyboardInterrupt):
    """Passes, as Ctrl-C does, through whatever catches a strategy's errors."""


@contextmanager
def watched(player: ShardPlayer, clock: MoveClock) -> Iterator[None]:
    """Interrupt a move that takes too long: to forfeit its deal, or else to stop the run."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(PULSE_SECONDS):
            clock.hear(player.pulse())
            if _in_a_debugger():
                clock.restart()
            elif clock.expired():
                _signal_main_thread()

    def interrupt(*_: object) -> None:
        if not done.is_set() and player.pulse().move == clock.pulse.move:
            if player.plan.forfeits:
                raise OutOfTime(f"did not return a move within {clock.limit:g} s.")
            raise _TimeIsUp

    previous = signal.signal(_TIME_IS_UP, interrupt)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except _TimeIsUp:
        raise clock.error() from None
    finally:
        done.set()
        watcher.join()
        signal.signal(_TIME_IS_UP, previous or signal.SIG_DFL)


def _signal_main_thread() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(_TIME_IS_UP)
    else:  # a real signal also ends a blocking call
        signal.pthread_kill(threading.main_thread().ident or 0, _TIME_IS_UP)


def _in_a_debugger() -> bool:
    stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
    for frame, _ in stack:
        if frame.f_code is ShardPlayer.play.__code__:
            break  # a debugger further out is running the whole command, not paused in it
        if str(frame.f_globals.get("__name__")).partition(".")[0] in _DEBUGGERS:
            return True
    return False

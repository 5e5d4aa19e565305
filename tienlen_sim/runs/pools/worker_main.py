"""The life of a worker process: receive a plan, then play the shards that it is sent."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import nullcontext
from multiprocessing import current_process
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tienlen_sim.drivers.batches.crash_record import CrashRecord
from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.kit.source import flush_open_files
from tienlen_sim.runs.pools.in_process import watched
from tienlen_sim.runs.pools.logs import PipeQueue, ToParent, collecting
from tienlen_sim.runs.pools.shard_player import Foreseen, Pulse, ShardPlayer
from tienlen_sim.runs.pools.time_limit import PULSE_SECONDS, MoveClock
from tienlen_sim.runs.shards import Shard

# Longer than this past the time limit, the parent would have ended us if it were alive.
_ORPHAN_SECONDS = 10
_SECONDS_TO_END = 2
# A parent on this machine has compiled what the run repays. On a cluster nobody has.
_WORKERS_ASSUMED = 16


def serve(parent: "Connection[Any, Any]", logs: "Connection[Any, Any]", time_limit: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    current_process().daemon = False  # a strategy may start processes of its own
    os.dup2(2, 1)  # standard output is for results, not for what a strategy prints
    sys.stdout = sys.stderr
    with collecting(ToParent(PipeQueue(logs))):
        try:
            _Server(parent, time_limit).serve()
        except (EOFError, OSError):  # the parent is done, or gone
            faulthandler.cancel_dump_traceback_later()
            flush_open_files()
    # Python's own exit lets a strategy close its files, but waits for its threads.
    last_resort = threading.Timer(_SECONDS_TO_END, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def _portable(error: Exception) -> Exception:
    """An error that the parent is sure to be able to unpickle, and to show."""
    if isinstance(error, BadInput | RunFailed):
        return error
    return RunFailed("A worker failed:\n" + "".join(traceback.format_exception(error)).rstrip())


class _Server:
    def __init__(self, parent: "Connection[Any, Any]", time_limit: float) -> None:
        self._parent = parent
        self._time_limit = time_limit
        self._player: ShardPlayer | None = None
        self._sending = threading.Lock()
        self._busy = False

    def serve(self) -> None:
        threading.Thread(target=self._send_pulses, daemon=True).start()
        while True:
            if (request := self._parent.recv()) is None:
                self._dismiss_bots()
                self._parent.send(True)
                continue
            self._busy = True
            answer = self._play(*request)
            with self._sending:
                self._busy = False
                faulthandler.cancel_dump_traceback_later()
                self._parent.send(answer)

    def _play(
        self,
        packed_plan: bytes | None,
        blocks: range,
        checkpoints: Path | None,
        box: Path | None,
        foreseen: Foreseen,
    ) -> Shard | Exception:
        try:
            if packed_plan is not None:
                plan, crash_record = pickle.loads(packed_plan), CrashRecord(box) if box else None
                self._player = ShardPlayer(plan, self._time_limit, crash_record, _WORKERS_ASSUMED)
            assert self._player
            # Should the first move silence the pulses, the parent's clock is already running.
            self._send_pulse(Pulse(move=(-1, -1)))
            clock = MoveClock(self._player.plan, blocks, self._time_limit)
            with watched(self._player, clock) if self._player.plan.forfeits else nullcontext():
                return self._player.play(blocks, foreseen=foreseen, checkpoints=checkpoints)
        except Exception as error:
            self._dismiss_bots()
            return _portable(error)
        finally:
            sys.stderr.flush()

    def _dismiss_bots(self) -> None:
        if self._player:
            self._player.bots.close()

    def _send_pulses(self) -> None:
        while True:
            time.sleep(PULSE_SECONDS)
            self._send_pulse(self._player.pulse() if self._player else Pulse())

    def _send_pulse(self, pulse: Pulse) -> None:
        """Also how a busy worker learns that its parent has died."""
        with self._sending:
            if not self._busy:
                return
            try:
                self._parent.send(pulse)
            except OSError:
                flush_open_files()
                os._exit(0)
            # This timer needs no Python, so it fires even while a strategy holds Python's lock.
            faulthandler.dump_traceback_later(self._time_limit + _ORPHAN_SECONDS, exit=True, file=2)

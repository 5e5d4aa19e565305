"""One running bot: lines to it and from it, each within a time limit."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, cast

from tienlen_sim.drivers.seats.faults import BAD_REPLY, CRASH, TIMEOUT
from tienlen_sim.environment import users_own
from tienlen_sim.text import printable

LONGEST_LINE = 65_536
SECONDS_TO_LEAVE = 1.0

_TICK_SECONDS = 0.05
_MOST_LOGGED_LINES, _LONGEST_LOGGED_LINE = 10_000, 2_000
_QUOTED_LINES = 20

# The guard ends the bot and its children when its own input closes, which the system sees to
# however this process ends. On POSIX it leads their process group.
_GUARD = """
import os, sys
bot = sys.stdin.read().strip()
if os.name == "posix":
    os.killpg(0, 9)
import subprocess
subprocess.run(["taskkill", "/F", "/T", "/PID", bot])
"""

_log = logging.getLogger("tienlen_sim.bots")
_log.setLevel(logging.INFO)


class BotFailed(Exception):
    """Its text follows the bot's name in a sentence."""

    def __init__(self, kind: str, what: str) -> None:
        super().__init__(what)
        self.kind = kind


class _Clock:
    """Shared with the thread that watches it."""

    waits = 0  # odd while the bot is being waited for
    limit = 0.0
    expired = False


class BotProcess:
    def __init__(self, command: Sequence[str], label: str) -> None:
        guard = Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            bufsize=0,
            process_group=None if sys.platform == "win32" else 0,
        )
        group = None if sys.platform == "win32" else guard.pid
        try:
            bot = Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                process_group=group,
                env=users_own(),
            )
        except OSError as error:
            guard.kill()
            guard.communicate()
            raise BotFailed(CRASH, f"cannot be started: {error.strerror}.") from None
        assert guard.stdin and bot.stdin and bot.stdout and bot.stderr  # noqa: PT018
        guard.stdin.write(b"%d" % bot.pid)
        self._bot, self._clock, self._last_lines = bot, _Clock(), deque[str](maxlen=_QUOTED_LINES)
        self._label, self._skipped = label, 0
        self._input, self._output = bot.stdin, _buffered(bot.stdout)
        # The threads do not refer to this object, so that a forgotten bot is ended too.
        self._listener = threading.Thread(
            target=_log_lines, args=(_buffered(bot.stderr), label, self._last_lines), daemon=True
        )
        self._listener.start()
        threading.Thread(target=_watch, args=(self._clock, guard), daemon=True).start()
        self.end = weakref.finalize(self, _end, bot, guard, self._listener)

    def exchange(self, message: bytes, seconds: float, *, wants_reply: bool = True) -> bytes:
        """Send a line, and return the reply."""
        clock, line = self._clock, b""
        clock.limit = seconds
        clock.waits += 1
        try:
            while message:
                message = message[self._input.write(message) :]
            while wants_reply and self._skips(line := self._output.readline(LONGEST_LINE + 1)):
                pass
        except OSError:
            pass  # it has gone, and so no line came
        except KeyboardInterrupt:
            self.end()  # it is thinking, and would not notice a polite goodbye
            raise
        finally:
            clock.waits += 1
        if clock.expired:
            what = f"was silent for the time limit of {seconds:g} s."
            raise self.failure(TIMEOUT, f"{what} Does it flush its output after each line?")
        if len(line) > LONGEST_LINE:
            raise self.failure(BAD_REPLY, f"sent a line of over {LONGEST_LINE:,} bytes.")
        if wants_reply and not line:
            raise self.failure(CRASH, self._how_it_ended())
        return line

    def _skips(self, line: bytes) -> bool:
        """A blank line, or a message of a type that we do not know."""
        if b'"type"' not in line or not _is_aside(line):
            return line.isspace()
        self._skipped += 1
        if self._skipped <= _MOST_LOGGED_LINES:
            text = line[:_LONGEST_LOGGED_LINE].decode(errors="replace").strip()
            _log.info("%s: skipped %s", self._label, printable(text))
        return True

    def failure(self, kind: str, what: str) -> BotFailed:
        """End the bot, whose lines can no longer be trusted."""
        self.end()
        said = "".join(f"\n  {line[:200]}" for line in list(self._last_lines))
        return BotFailed(kind, f"{what}\nIts standard error ended with:{said}" if said else what)

    def close_input(self) -> None:
        """Tell the bot that no more will come."""
        self._input.close()

    def wait(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._bot.wait(max(seconds, 0))
        return self._bot.returncode

    def _how_it_ended(self) -> str:
        status = self.wait(SECONDS_TO_LEAVE)
        if status is None:
            return "closed its input or output."
        return f"was ended by signal {-status}." if status < 0 else f"exited with status {status}."


def _is_aside(line: bytes) -> bool:
    """A reply may have a type too, so a move is known by its keys."""
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {"type": kind, **rest}:
                is_move = "id" in rest and not {"play", "peek", "pocket"}.isdisjoint(rest)
                return kind != "ready" and not is_move
    return False


def _buffered(pipe: IO[bytes]) -> IO[bytes]:
    return BufferedReader(cast("BufferedReader", pipe))


def _watch(clock: _Clock, guard: "Popen[bytes]") -> None:
    """Ending a bot that is late is what frees the thread that waits for it."""
    assert guard.stdin
    waits, waited, then = 0, 0.0, time.monotonic()
    while not guard.stdin.closed:
        time.sleep(_TICK_SECONDS)
        now = time.monotonic()
        # A long gap means that the computer slept, and is not the bot's fault.
        waited = waited + min(now - then, 0.3) if waits == clock.waits and waits % 2 else 0.0
        waits, then = clock.waits, now
        if waited > clock.limit:
            clock.expired = True
            guard.stdin.close()


def _end(bot: "Popen[bytes]", guard: "Popen[bytes]", listener: threading.Thread) -> None:
    assert guard.stdin and bot.stdin and bot.stdout  # noqa: PT018
    if sys.platform != "win32":  # sooner than a guard that is still starting
        with suppress(OSError):
            os.killpg(guard.pid, signal.SIGKILL)
    guard.stdin.close()
    guard.wait()
    bot.kill()
    bot.wait()
    bot.stdin.close()
    bot.stdout.close()
    if listener is not threading.current_thread():
        listener.join(SECONDS_TO_LEAVE)


def _log_lines(errors: IO[bytes], label: str, last_lines: deque[str]) -> None:
    with errors:
        for number, raw in enumerate(iter(lambda: errors.readline(_LONGEST_LOGGED_LINE), b"")):
            if line := printable(raw.decode(errors="replace").rstrip(), keep="\t"):
                last_lines.append(line)
                if number < _MOST_LOGGED_LINES:
                    _log.info("%s: %s", label, line)
            if number == _MOST_LOGGED_LINES:
                _log.info("%s: the rest of its standard error is left out", label)

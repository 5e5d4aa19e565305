"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from time import monotonic

from tienlen_sim.cli.compiling import say_compiling
from tienlen_sim.cli.output import console, note
from tienlen_sim.runs.progress import Progress

_RATE_SECONDS = 20  # the rate is that of the last stretch of this length
_SHORTEST_RATE_SECONDS = 1  # counts come in steps, so over less it would be far off
_BAR_SECONDS = 0.1
_FIRST_LINE_SECONDS, _LONGEST_LINE_SECONDS = 2.0, 60.0


@contextmanager
def show_progress(unit: str = "games") -> Iterator[Progress]:
    """A display for a run. Meanwhile, what strategies print goes to standard error too."""
    display = (
        _Bar() if sys.stderr.isatty() and not console(stderr=True).is_dumb_terminal else _Lines()
    )
    display.unit = unit
    with redirect_stdout(sys.stderr):
        try:
            yield display
        finally:
            display.close()


class _Display(Progress):
    unit = "games"

    def __init__(self) -> None:
        self._done = self._total = 0
        self._samples: deque[tuple[float, int]] = deque()
        self._drawn_at = monotonic()
        self._interval = 0.0
        self._is_waiting = False

    def compiling(self) -> None:
        say_compiling()

    def start(self, done: int, total: int, folder: Path | None) -> None:
        self._done, self._total = done, total
        self._drawn_at = monotonic()
        self._samples = deque([(self._drawn_at, done)])
        if folder:
            self.note(f"Playing into {folder}")

    def advance(self, done: int) -> None:
        now = monotonic()
        # The wait for workers is no part of the rate. Nor is their first count, which began in it.
        was_waiting = self._is_waiting
        self._is_waiting = len(self._samples) == 1 and done <= self._samples[0][1]
        if was_waiting or self._is_waiting:
            self._samples.clear()
        self._done = done
        self._samples.append((now, done))
        while len(self._samples) > 2 and now - self._samples[0][0] > _RATE_SECONDS:
            self._samples.popleft()
        if now - self._drawn_at >= self._interval:
            self._drawn_at = now
            self._draw()

    def note(self, message: str) -> None:
        note(message)  # while a bar is up, Rich prints this above it

    def _status(self) -> str:
        share = 100 * self._done // max(self._total, 1)
        status = f"{self._done:,} of {self._total:,} {self.unit} ({share}%)"
        (then, done_then), (now, _) = self._samples[0], self._samples[-1]
        if now - then < _SHORTEST_RATE_SECONDS or self._done <= done_then:
            return status
        rate = (self._done - done_then) / (now - then)
        status += f", {rate:,.{0 if rate >= 10 else 1}f} {self.unit}/s"
        left = self._total - self._done
        return f"{status}, {_duration(left / rate)} left" if left else status

    def _draw(self) -> None:
        raise NotImplementedError


class _Lines(_Display):
    """Ever less often, so that the log of a long run stays short."""

    def __init__(self) -> None:
        super().__init__()
        self._interval = _FIRST_LINE_SECONDS
        self._drawn_done = -1

    def close(self) -> None:
        if self._samples and self._done == self._total != self._drawn_done:
            self._draw()

    def _draw(self) -> None:
        note(self._status())
        self._drawn_done = self._done
        self._interval = min(self._interval * 1.25, _LONGEST_LINE_SECONDS)


class _Bar(_Display):
    """Redrawn only as games finish, so that it leaves a debugger's prompt alone."""

    def __init__(self) -> None:
        from rich.live import Live

        super().__init__()
        self._interval = _BAR_SECONDS
        self._live = Live(console=console(stderr=True), auto_refresh=False, transient=True)

    def close(self) -> None:
        self._live.stop()

    def _draw(self) -> None:
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        row = Table.grid(padding=(0, 1))
        row.add_column()
        row.add_column(no_wrap=True)
        row.add_row(ProgressBar(self._total, self._done, width=14), self._status())
        self._live.start()
        self._live.update(row, refresh=True)


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"

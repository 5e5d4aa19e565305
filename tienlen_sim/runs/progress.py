"""What a run tells whoever is watching it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


class Progress:
    """Ignores everything. A display overrides what it shows."""

    def compiling(self) -> None:
        """This process has to compile, which takes a while."""

    def start(self, done: int, total: int, folder: Path | None) -> None:
        """A run, or one of its rounds, begins with `done` of `total` games already stored."""

    def advance(self, done: int) -> None:
        """This many games have been played. The count falls back if a worker is lost."""

    def note(self, message: str) -> None:
        """Something went wrong that the run can mend."""


class OverallProgress(Progress):
    """Shows several plans as one run of `total` games, of which finished plans played `before`."""

    def __init__(self, shown: Progress) -> None:
        self._shown, self._started = shown, False
        self.before = self.total = 0

    def compiling(self) -> None:
        self._shown.compiling()

    def start(self, done: int, total: int, folder: Path | None) -> None:
        if not self._started:
            self._started = True
            self._shown.start(self.before + done, self.total, folder)

    def advance(self, done: int) -> None:
        self._shown.advance(self.before + done)

    def note(self, message: str) -> None:
        self._shown.note(message)


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if this process has to compile in the meantime."""
    from tienlen_sim.engine.native.cache import on_compile

    listening = True
    on_compile(lambda: announce() if listening else None)
    try:
        yield
    finally:
        listening = False

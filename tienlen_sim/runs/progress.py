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

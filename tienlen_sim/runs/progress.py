"""What a run tells whoever is watching it."""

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

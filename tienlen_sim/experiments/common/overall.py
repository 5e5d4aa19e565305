"""The progress of an experiment that plays several plans, one after another."""

from pathlib import Path

from tienlen_sim.runs.progress import Progress


class OverallProgress(Progress):
    """Shows them as one run of `total` games. The experiment adds finished plans to `before`."""

    def __init__(self, shown: Progress | None) -> None:
        self._shown, self._started = shown or Progress(), False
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

"""Trainings side by side. To the pools they are a plan, in which each block is one training."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, read_bytes, write_whole
from tienlen_sim.rules import Rules
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.shards import Shard

TRAINING_COST = 3.5e-5  # nominal seconds for one seat to learn from one deal
SECONDS_BETWEEN_CHECKPOINTS = 5
_MOST_BYTES = 20 * MB


class TrainingJob(NamedTuple):
    name: str  # of its file
    rules: Rules
    players: int
    games: int
    seed: int

    @property
    def cost(self) -> float:
        return TRAINING_COST * self.games * self.rules.deals_per_game * self.players

    def checkpoint_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.training"


@dataclass(frozen=True, kw_only=True)
class Trainings(Plan):
    # The weights file that they all start from; None for champion's own under each one's rules.
    start: bytes | None
    trainings: tuple[TrainingJob, ...]

    @classmethod
    def of(cls, start: bytes | None, trainings: list[TrainingJob]) -> "Trainings":
        count = len(trainings)
        return cls("train", 0, (), (), count, shard_blocks=1, start=start, trainings=(*trainings,))

    def train(
        self, blocks: range, on_progress: Callable[[int], None], checkpoints: Path | None = None
    ) -> Shard:
        """A shard that holds a weights file in place of totals."""
        from tienlen_sim.learning.nearest import TrainedFor  # these import the compiler
        from tienlen_sim.learning.shipped import fitting
        from tienlen_sim.learning.training import Trainer
        from tienlen_sim.learning.weights import read_weights

        _, rules, players, games, seed = job = self.trainings[blocks.start]
        start = read_weights(self.start) if self.start else fitting(rules, players)
        trainer = Trainer(TrainedFor(rules, players), start, games, seed)
        checkpoint, saved_at = checkpoints and job.checkpoint_in(checkpoints), time.monotonic()
        if checkpoint:
            with suppress(BadInput):  # starting over leads to the same weights
                trainer.restore(read_bytes(checkpoint, _MOST_BYTES))
        while not trainer.is_done:
            if checkpoint and time.monotonic() >= saved_at + SECONDS_BETWEEN_CHECKPOINTS:
                with suppress(OSError):  # a full disk is reported when the weights are stored
                    checkpoint.parent.mkdir(exist_ok=True)
                    write_whole(checkpoint, trainer.saved())
                saved_at = time.monotonic()
            trainer.step()
            on_progress(trainer.games_played)
        return Shard(blocks, trainer.trained().content(), None, 0)


def is_trained(path: Path) -> bool:
    """Whether this is a whole weights file. Its format has checksums of its own."""
    from tienlen_sim.learning.weights import read_weights

    with suppress(BadInput):
        read_weights(read_bytes(path, _MOST_BYTES))
        return True
    return False

"""Drives a training through its stages. Each leaves a weights file, which a round then measures."""

import secrets
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.experiments.training import checks
from tienlen_sim.files import MB, naming, read_bytes, write_whole
from tienlen_sim.kit.commands import is_command
from tienlen_sim.kit.loader import load_by_name
from tienlen_sim.kit.source import WEIGHTS_SUFFIX, Source, file_named
from tienlen_sim.learning.nearest import TrainedFor, is_network
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.training import Trainer
from tienlen_sim.learning.version_1 import nearest_weights
from tienlen_sim.learning.weights import Trained, read_weights
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.runs.rounds import Rounds
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.storage.commands import resume_command
from tienlen_sim.runs.storage.sources import load_weights
from tienlen_sim.runs.trainings import SECONDS_BETWEEN_CHECKPOINTS

_CHECKPOINT = "checkpoint"
_MOST_BYTES = 20 * MB


def starting_weights(plan: Plan) -> Trained | None:
    """None for a training from scratch."""
    typed, table = plan.options["start"], plan.variants[0]
    if typed == checks.SCRATCH:
        return None
    # `typed` may come from somebody else's run.json, so it must never be loaded as a strategy.
    if file := file_named(typed):
        if file.suffix.lower() == WEIGHTS_SUFFIX:
            Source.read(file)  # which offers the names nearby, if there is no such file
            with naming(file):
                return read_weights(read_bytes(file, _MOST_BYTES))
    elif not is_command(typed) and is_network(version := load_by_name(typed).fingerprint):
        if version.endswith("@1"):
            return nearest_weights(TrainedFor(table.rules, table.players))
        return fitting(table.rules, table.players)
    raise BadInput(
        f"{typed} has no network to train. Start from champion, scratch or a weights file; "
        "for a strategy's parameters, use 'tienlen tune'."
    )


def train_in_stages(rounds: Rounds) -> Run:
    plan, folder = rounds.plan, rounds.folder
    assert folder is not None
    stages = _Stages(rounds, folder)
    start = stages.entry(0)
    measuring = (checks.STAGES + 1) * checks.curve_plan(plan, start).games
    measuring += checks.confirmation_plan(plan, start, start).games
    rounds.expect(plan.options["games"] + measuring)
    for stage in range(checks.STAGES + 1):
        trained = stages.entry(stage)
        rounds.play(checks.curve_plan(plan, trained))
    rounds.play(checks.confirmation_plan(plan, start, trained))
    (folder / _CHECKPOINT).unlink(missing_ok=True)
    return rounds.finish({})


class _Stages:
    """Finds each stage's weights in the folder, and trains for any that are missing or damaged."""

    def __init__(self, rounds: Rounds, folder: Path) -> None:
        self._rounds, self._plan, self._folder = rounds, rounds.plan, folder
        self._trainer: Trainer | None = None
        self._games_shown, self._saved_at = 0, time.monotonic()

    def entry(self, stage: int) -> EntrantRecord:
        if played := self._rounds.stored_weights():
            self._put_back(self._path(stage), played)
        if self._stored(stage) is None:
            self._write(self._path(stage), self._train(stage).content())
        self._show(checks.games_by(self._plan, stage))
        name = {0: "start", checks.STAGES: "trained"}.get(stage, f"stage {stage}")
        return EntrantRecord.of(replace(load_weights(self._path(stage)), name=name))

    def _put_back(self, path: Path, played: bytes) -> None:
        """Whatever has taken the file's place may be wanted, so it is set aside."""
        if path.is_file():
            if path.stat().st_size == len(played) and path.read_bytes() == played:
                return
            aside = path.replace(path.with_stem(f"replaced-{secrets.token_hex(2)}"))
            self._rounds.note(
                f"{path} was not the file that this training made. It is now {aside}."
            )
        self._write(path, played)
        self._rounds.note(f"{path} is put back from the run's own copy.")

    def _path(self, stage: int) -> Path:
        name = checks.WEIGHTS_FILE if stage == checks.STAGES else f"stages/{stage}.npz"
        return self._folder / name

    def _stored(self, stage: int) -> Trained | None:
        with suppress(BadInput):
            return read_weights(read_bytes(self._path(stage), _MOST_BYTES))
        return None

    def _train(self, stage: int) -> Trained:
        if stage == 0:
            return starting_weights(self._plan) or self._new_trainer().trained()
        games = checks.games_by(self._plan, stage)
        trainer = self._trainer = self._trainer or self._restored(games)
        while trainer.games_played < games:
            if time.monotonic() > self._saved_at + SECONDS_BETWEEN_CHECKPOINTS:
                self._write(self._folder / _CHECKPOINT, trainer.saved())
                self._saved_at = time.monotonic()
            trainer.step()
            self._show(min(trainer.games_played, games))
        return trainer.trained()

    def _new_trainer(self) -> Trainer:
        plan, table = self._plan, self._plan.variants[0]
        start = None if plan.options["start"] == checks.SCRATCH else self._stored(0)
        return Trainer(
            TrainedFor(table.rules, table.players), start, plan.options["games"], plan.seed
        )

    def _restored(self, before: int) -> Trainer:
        """From the checkpoint if that can be used. Starting over leads to the same weights."""
        trainer = self._new_trainer()
        with suppress(BadInput):
            trainer.restore(read_bytes(self._folder / _CHECKPOINT, _MOST_BYTES))
        return trainer if trainer.games_played < before else self._new_trainer()

    def _show(self, games: int) -> None:
        if games > self._games_shown:
            self._rounds.count(games - self._games_shown)
            self._games_shown = games

    def _write(self, path: Path, content: bytes) -> None:
        try:
            path.parent.mkdir(exist_ok=True)
            write_whole(path, content)
        except OSError as error:
            raise RunFailed(
                f"Cannot store {path}: {error.strerror}. "
                f"To continue: {resume_command(self._folder)}"
            ) from error

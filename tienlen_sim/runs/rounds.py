"""A run of several rounds, each planned from the results of those before it.

Each round is a whole run in rounds/NNNN. To resume, the experiment simply starts over: it is
handed the stored result of every round that it has played, so it plans the same rounds again.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.files import remove_file, write_whole
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.progress import OverallProgress
from tienlen_sim.runs.run import Folder, Interrupted, Run, folder_path, read_store
from tienlen_sim.runs.runner import Runner, held_store, new_store
from tienlen_sim.runs.shards import with_shard_size
from tienlen_sim.runs.storage.commands import resume_command, round_folder
from tienlen_sim.runs.storage.copies import Copy, mend_copies
from tienlen_sim.runs.storage.manifest import MANIFEST, Manifest, read_manifest
from tienlen_sim.runs.storage.sources import keep_sources, with_strategies
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.runs.trainings import TrainingJob, Trainings, is_trained


class Rounds:
    def __init__(self, runner: Runner, store: Store, progress: OverallProgress) -> None:
        self._runner, self._store, self._progress = runner, store, progress
        self._played: list[Run] = []

    @property
    def plan(self) -> Plan:
        """The plan of the whole, with its strategies loaded."""
        return self._store.plan

    @property
    def folder(self) -> Path | None:
        return self._store.folder

    def count(self, games: int) -> None:
        """Show as played some games that are in no round."""
        self._progress.before += games
        self._progress.advance(0)

    def expect(self, games: int) -> None:
        """Say how many games all the rounds will play, for the progress that is shown."""
        self._progress.total = games

    def stored_plan(self) -> Plan | None:
        """That of the next round, if it was begun before."""
        folder = self._next_folder()
        return read_manifest(folder).plan if folder and (folder / MANIFEST).exists() else None

    def stored_weights(self) -> bytes | None:
        """Those of the next round's last entrant, if it was begun before and its copy is whole."""
        folder = self._next_folder()
        if not (folder and (folder / MANIFEST).exists()):
            return None
        store = read_store(folder)
        copy = Copy(store, len(store.plan.entrants) - 1)
        kept = copy.read()
        return next(iter((kept.files or {}).values()), None) if kept and copy.played(kept) else None

    def note(self, message: str) -> None:
        self._progress.note(message)

    def play(self, plan: Plan) -> Run:
        """The next round: read if it is stored, finished if it was begun, and otherwise played."""
        folder = self._next_folder()
        plan = replace(plan, format_version=self.plan.format_version)
        if folder and (folder / MANIFEST).exists():
            run = self._stored_round(plan, folder)
        else:
            run = self._runner.execute(plan, folder)
        self._played.append(run)
        self._progress.before += run.games
        return run

    def train(
        self, start: bytes | None, trainings: Sequence[TrainingJob], scratch: Path
    ) -> list[Path]:
        """The weights file of each training. Those that are not stored are made side by side."""
        home = self.folder or scratch
        paths = {each: home / "trained" / f"{each.name}.npz" for each in trainings}
        missing = [each for each in trainings if not is_trained(paths[each])]
        self._progress.before += sum(each.games for each in trainings if each not in missing)
        self._progress.start(0, 0, self.folder)
        kept = f"\nFinished trainings are kept. To continue: {resume_command(home)}"
        checkpoints = self._store.checkpoints
        try:
            with closing(self._runner.train(Trainings.of(start, missing), checkpoints)) as finished:
                for shard in finished:
                    training = missing[shard.blocks.start]
                    paths[training].parent.mkdir(exist_ok=True)
                    write_whole(paths[training], shard.totals)
                    if checkpoints:
                        remove_file(training.checkpoint_in(checkpoints))
                    self.count(training.games)
        except (RunFailed, OSError) as error:
            raise RunFailed(f"Training stopped. {error}{kept * bool(self.folder)}") from error
        return list(paths.values())

    def finish(self, outcome: Mapping[str, Any]) -> Run:
        """Store what the experiment concluded, as JSON."""
        self._store.manifest.outcome = dict(outcome)
        self._store.manifest.seconds = round(sum(run.seconds for run in self._played), 3)
        self._store.finish()
        return self.so_far()

    def so_far(self) -> Run:
        return Run(self._store, rounds=list(self._played))

    def _next_folder(self) -> Path | None:
        return self._store.folder and round_folder(self._store.folder, len(self._played))

    def _stored_round(self, plan: Plan, folder: Path) -> Run:
        with held_store(folder) as store:
            # The round keeps its shards, which another release may have cut differently.
            kept = ("shard_blocks", "shard_halvings", "shards_grow", "time_limit")
            plan = replace(plan, **{name: getattr(store.plan, name) for name in kept})
            if _games_of(plan) != _games_of(store.plan):
                raise BadInput(
                    f"The round in {folder} is not the one that would be played now, so the run "
                    f"cannot be continued. If a {MANIFEST} was edited or replaced, put it back. "
                    "Or remove that round and the later ones, to play them again."
                )
            store.manifest.plan = plan
            mend_copies(store)
            damaged = store.damaged(read_rows=True)
            # Mending also checks that the strategies still play as they did: once is enough.
            if store.manifest.finished and not damaged and self._played:
                return Run(store)
            return self._runner.mend(store, damaged)


def _games_of(plan: Plan) -> bytes:
    """A plan, less where its strategies are, and their code, which the whole run checks."""
    moved = (replace(entry, spec=None, path=None, files=(), builtins=()) for entry in plan.entrants)
    # Weights that a training makes are in no other plan, so their fingerprints must agree here.
    bare = (
        replace(entry, trained_for=None, fingerprint=entry.fingerprint if entry.trained_for else "")
        for entry in moved
    )
    return Manifest(replace(plan, entrants=tuple(bare))).to_json()


@contextmanager
def start_rounds(plan: Plan, machine: Machine, out: Folder | None = None) -> Iterator[Rounds]:
    """Begin a run of rounds. `plan` has no blocks: it records the strategies, rules and options."""
    plan, folder = with_shard_size(plan), None if out is None else folder_path(out)
    progress = OverallProgress(machine.progress)
    with Runner(replace(machine, progress=progress)) as runner:
        runner.prepare(plan, folder)
        with new_store(runner.timed(plan), folder) as store:
            store.save()
            yield from _played(runner, store, progress)


@contextmanager
def resume_rounds(folder: Path, machine: Machine, stored_source: bool = False) -> Iterator[Rounds]:
    progress = OverallProgress(machine.progress)
    with Runner(replace(machine, progress=progress)) as runner, held_store(folder) as store:
        store.manifest.plan = runner.timed(with_strategies(store, stored_source))
        mend_copies(store)
        yield from _played(runner, store, progress)


def _played(runner: Runner, store: Store, progress: OverallProgress) -> Iterator[Rounds]:
    keep_sources(store)
    rounds = Rounds(runner, store, progress)
    try:
        yield rounds
    except KeyboardInterrupt:
        raise Interrupted(rounds.so_far()) from None

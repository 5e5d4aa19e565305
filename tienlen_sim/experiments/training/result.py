"""What a training gained, on shuffles that it never saw."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import polars as pl

from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.training import checks
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.rules.writing import rules_label
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Folder, Run
from tienlen_sim.runs.storage.commands import resume_command
from tienlen_sim.runs.storage.copies import Copy, as_it_is
from tienlen_sim.runs.storage.folder import new_folder
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.intervals import estimate

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

_NAMES = ("planner", "start", "trained")


class Training(Result):
    """The result of `train`. `best` is the strategy to use: the path of a weights file."""

    kind = "train"
    _CAPTIONS: ClassVar = {
        "trials": "Points per deal of one seat among the others, on fresh shuffles.",
        "curve": "Points per deal alone among planner, as self-play went on. Every point "
        "played the same shuffles.",
    }
    _SHOWN_IN_NOTEBOOKS = ("trials",)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._curve = run.rounds[: checks.STAGES + 1]
        self._confirmation = next(iter(run.rounds[checks.STAGES + 1 :]), None)
        self.games = checks.games_by(run.plan, max(len(self._curve) - 1, 0))
        self.planned_games = run.plan.options["games"]
        self.blocks = sum(each.blocks for each in run.rounds)
        self.finished = run.finished and self._confirmation is not None
        self.par = TrainedFor(self.rules, self.players).par
        self.best: str | None = None
        self._lost: str | None = None
        if self.folder and len(self._curve) > checks.STAGES:
            path, last = self.folder.absolute() / checks.WEIGHTS_FILE, self._curve[-1]
            if Copy(last.store, 1).played(as_it_is(path, last.plan.entrants[1])):
                self.best = str(path)
            else:
                fate = "is not the file that this training made" if path.exists() else "is gone"
                self._lost = f"{path} {fate}. To put it back: {resume_command(self.folder)}"

    @classmethod
    def play(cls, plan: Plan, machine: Machine, out: Folder | None = None) -> Self:
        return super().play(plan, machine, new_folder(cls.kind) if out is None else out)

    @classmethod
    def play_rounds(cls, rounds: "Rounds") -> Run:
        from tienlen_sim.experiments.training.stages import train_in_stages

        return train_in_stages(rounds)

    @property
    def title(self) -> str:
        return f"Training for {rules_label(self.rules)}, from {self._plan.options['start']}"

    def notes(self) -> list[str]:
        done = f"{self.games:,} of {self.planned_games:,} games were measured"
        notes = [] if self.finished else [f"Unfinished: {done}, and nothing is confirmed."]
        return [*notes, self._lost] if self._lost else notes

    def method(self) -> list[str]:
        return list(self._method())

    @cached_property
    def _gain(self) -> Estimate:
        if self._confirmation is None:
            return Estimate(None)
        lone = Totals(self._confirmation).of([checks.TRAINED], [0])
        deals = lone.sum("deals")
        above_par = lone.ratio(lone.sum("points") - self.par * deals, deals, signed=True)
        return estimate(above_par, span=lone.points_span)

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        curve = (
            (checks.games_by(self._plan, stage), POINTS.estimate(Totals(run).of([1])))
            for stage, run in enumerate(self._curve)
        )
        # A training of a few games has stages that are all the same.
        made = {"curve": table(curve, games=int).unique("games", keep="last", maintain_order=True)}
        if self._confirmation is None:
            return made
        totals = Totals(self._confirmation)
        trials = (
            (_NAMES[lone], _NAMES[rest], POINTS.estimate(totals.of([lone], [variant])))
            for variant, (lone, rest) in enumerate(checks.CONFIRMATIONS)
        )
        return {"trials": table(trials, alone=str, among=str), **made}

    def _arguments(self) -> list[str]:
        return ["--from", self._plan.options["start"]]

    def _summary(self) -> dict[str, Any]:
        trials = self._tables.get("trials", table([], alone=str, among=str))
        return {
            "start": self._plan.options["start"],
            "best": self.best,
            "gain": self._gain.as_json(),
            "confirmed": self._gain.sign > 0,
            "trials": trials.select("alone", "among", points_per_deal=tables.ESTIMATE).to_dicts(),
            "curve": self._tables["curve"]
            .select("games", points_per_deal=tables.ESTIMATE)
            .to_dicts(),
        }

    def _findings(self) -> list[str]:
        if self._confirmation is None:
            return ["The training is not over, so its gain is not known yet."]
        gain = f"{figure(self._gain, signed=True)} points per deal, alone at a table of its start"
        verdicts = {
            1: f"Training made it stronger: {gain}.",
            0: f"Training made no clear difference: {gain}.",
            -1: f"Training made it weaker: {gain}. Keep the start, or train for more games.",
        }
        _, before, after = map(figure, tables.estimates(self._tables["trials"]))
        return [
            verdicts[self._gain.sign],
            f"Alone among planner it went from {before} to {after}, where par is {self.par:g}.",
            *([f"Use {self.best}"] if self.best else []),
        ]

    def _method(self) -> Iterator[str]:
        yield (
            f"One network played {counted(self.planned_games, 'game')} against itself, in every "
            "seat, and learned from the points that these rules give."
        )
        if self._confirmation:
            games = self._confirmation.games // len(checks.CONFIRMATIONS)
            yield (
                f"Each trial then played the same {counted(games, 'game')}, on shuffles that "
                "training never saw, with the lone player in each seat in turn. The gain is how "
                "far above par the trained network scores among its start. The 95% intervals "
                "cover the luck of those cards, and not that of training with another seed."
            )

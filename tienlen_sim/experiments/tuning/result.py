"""What a tuning run found, and whether fresh shuffles bear it out."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.common.wording import counted, figure, series
from tienlen_sim.experiments.tuning.trials import edge, round_seed, trials
from tienlen_sim.runs.run import Run
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.intervals import difference, estimate

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

SIDES = ("start", "tuned")


class Tuning(Result):
    """The result of `tune`. `best` is the strategy to use, and `values` are its parameters."""

    kind = "tune"
    _CAPTIONS: ClassVar = {
        "edges": "The edge over the pool on fresh shuffles: points per deal beyond par, "
        "averaged over every opponent and both directions.",
        "trials": "The lone seat's points per deal on fresh shuffles. Where the strategy is "
        "alone more is better, and where the opponent is alone, less.",
        "generations": "The mean edge of each generation's candidates. They scatter around the "
        "search's centre, which is usually better than their mean.",
    }
    _SHOWN_IN_NOTEBOOKS = ("edges", "trials")

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._options = options = run.plan.options
        self._start, *self._pool = run.plan.entrants
        for number, each in enumerate(run.rounds):
            if each.plan.seed != round_seed(run.plan.seed, number):
                raise BadInput(
                    f"The round in {each.folder} does not belong to this run's seed. If a "
                    "run.json was edited or a round replaced, put it back."
                )
        self._generations = run.rounds[: options["generations"]]
        self._confirmation = next(iter(run.rounds[options["generations"] :]), None)
        self._trials = trials(len(self._pool), self.players)
        self.games = sum(each.games for each in run.rounds)
        self.blocks = sum(each.blocks for each in run.rounds)
        self.planned_games = options["games"]
        self.finished = run.finished and self._confirmation is not None

        tuned = self._confirmation.plan.entrants[-1] if self._confirmation else None
        best = tuned if tuned and (self._gain.mean or 0) > 0 else self._start
        self.best: str = best.name
        self.values: Mapping[str, Any] = dict(best.values)
        # Each searched parameter's value at the start and, once there is one, after tuning.
        self.searched: dict[str, tuple[Any, Any]] = {
            name: (self._start.values[name], tuned.values[name] if tuned else None)
            for name in options["parameters"]
        }

    @classmethod
    def play_rounds(cls, rounds: "Rounds") -> Run:
        from tienlen_sim.experiments.tuning.search import search

        return search(rounds)

    @property
    def title(self) -> str:
        return f"Tuning {self._start.name} against {series(self._opponents)}"

    @property
    def command(self) -> str:
        # The budget is cut up from the games that were asked for, not from the total.
        return self._command(self._options["asked"]["games"])

    def notes(self) -> list[str]:
        notes = []
        if not self.finished:
            notes.append(
                f"Unfinished: {len(self._generations)} of {self._options['generations']} "
                "generations were played, and nothing is confirmed."
            )
        if self._confirmation and (assumed := self._assumed_chances()):
            notes.append(f"These figures rest on assumed chances: {series(assumed)}.")
        return notes

    def method(self) -> list[str]:
        return list(self._method())

    @property
    def _opponents(self) -> list[str]:
        itself = self._start.name
        return ["its starting values" if e.name == itself else e.name for e in self._pool]

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._confirmation or self._run)

    def _variants_of(self, side: str) -> range:
        first = SIDES.index(side) * len(self._trials)
        return range(first, first + len(self._trials))

    @cached_property
    def _gain(self) -> Estimate:
        if self._confirmation is None:
            return Estimate(None)
        start, tuned = (edge(self._totals, self._variants_of(s), len(self._pool)) for s in SIDES)
        return difference(tuned, start, span=self._totals.of().points_span)

    def _edge(self, totals: Totals, variants: range) -> Estimate:
        ratio = edge(totals, variants, len(self._pool))
        return estimate(ratio, span=totals.of().points_span)

    def _trial_rows(self) -> Iterator[tuple[str, str, str, Estimate]]:
        for index, trial in enumerate(self._trials):
            for entrant, side in enumerate(SIDES, len(self._pool)):
                lone = entrant if trial.alone else trial.opponent
                points = POINTS.estimate(self._totals.of([lone], [self._variants_of(side)[index]]))
                alone = "strategy" if trial.alone else "opponent"
                yield self._opponents[trial.opponent], alone, side, points

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        candidates = range(self._options["population"])
        history = (
            (number, self._edge(Totals(run), candidates))
            for number, run in enumerate(self._generations, 1)
        )
        made = {"generations": table(history, generation=int)}
        if self._confirmation is None:
            return made
        edges = [(side, self._edge(self._totals, self._variants_of(side))) for side in SIDES]
        return {
            "edges": table([*edges, ("gain", self._gain)], side=str),
            "trials": table(self._trial_rows(), opponent=str, alone=str, side=str),
            **made,
        }

    def _arguments(self) -> list[str]:
        asked = self._options["asked"]
        given = [
            *(("--against", entry.as_typed) for entry in self._pool),
            *((f"--{option}", names) for option in ("only", "hold") for names in asked[option]),
            ("--generations", str(self._options["generations"])),
            ("--step", str(self._options["step"])),
        ]
        words = [word for pair in given for word in pair]
        return [self._start.as_typed, *words, *["--free"] * asked["free"]]

    def _summary(self) -> dict[str, Any]:
        found = self._tables.get("trials", table([], opponent=str, alone=str, side=str))
        return {
            "start": self._start.name,
            "against": [entry.name for entry in self._pool],
            "best": self.best,
            "gain": self._gain.as_json(),
            "confirmed": self._gain.sign > 0,
            "generations": len(self._generations),
            "parameters": [
                {"name": name, "start": start, "tuned": tuned}
                for name, (start, tuned) in self.searched.items()
            ],
            "trials": found.select(
                "opponent", "alone", "side", points_per_deal=tables.ESTIMATE
            ).to_dicts(),
        }

    def _findings(self) -> list[str]:
        if self._confirmation is None:
            return ["The search is not over, so there are no tuned values yet."]
        gain = f"{figure(self._gain, signed=True)} points per deal on fresh shuffles"
        if self._gain.sign > 0:
            verdict = f"The tuned values are better than the starting ones: {gain}."
        elif self.best != self._start.name:
            verdict = f"The tuned values may be better, but it is not confirmed: {gain}."
        else:
            verdict = "Keep the starting values: the search found none better."
        return [verdict, f"Use {self.best}"]

    def _method(self) -> Iterator[str]:
        options, block = self._options, len(self._trials) * self.players
        yield (
            f"CMA-ES searched {counted(len(self.searched), 'parameter')} for "
            f"{counted(options['generations'], 'generation')} of {options['population']} "
            f"candidates. The candidates of a generation played the same "
            f"{counted(options['generation_blocks'] * block, 'game')}, and each generation had "
            "new shuffles. The tuned values are the mean of the search's centre over the last "
            "quarter of the generations."
        )
        yield (
            "A candidate's score is its edge: how far above par it scores alone at a table of an "
            "opponent, and how far below par that opponent scores alone at a table of it, "
            "averaged over both and over the pool."
        )
        yield (
            "The starting and the tuned values then each played the same "
            f"{counted(options['confirmation_blocks'] * block, 'game')}, on shuffles that the "
            "search never saw. The gain is their paired difference, with a 95% interval over "
            "buckets of whole blocks."
        )

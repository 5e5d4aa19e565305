"""The result of `design`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from tienlen_sim.experiments.common.own_metrics import metric_options
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import Listing, table
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.common.wording import counted, decimals_for, figure, series
from tienlen_sim.experiments.design import plans, telling
from tienlen_sim.experiments.design.budget import HEATS
from tienlen_sim.experiments.design.finals import Final, trained_effects
from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.experiments.design.search import search
from tienlen_sim.experiments.design.space import change_of, same_stakes, seated
from tienlen_sim.experiments.effects.changes import name_of
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.measures import Measure
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.experiments.effects.seating import LEARNER
from tienlen_sim.rules import SETTINGS, Role, Rules, load_rules
from tienlen_sim.runs.run import Run
from tienlen_sim.shell import command
from tienlen_sim.stats.estimate import Estimate

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds


@dataclass(frozen=True)
class ProposedRules:
    label: str  # "Proposal 1"
    name: str  # "rotten_bombs=false, frozen_factor=1"
    changes: Mapping[str, Any]
    rules: Rules
    file: Path | None  # None if the run has no folder


class Design(Result):
    """`proposals` are the best first, and `best_single` is the best that makes one change."""

    kind = "design"
    _CAPTIONS: ClassVar = {
        "levels": "Each measure under the base rules and under each finalist, on shuffles that the "
        "search never saw.",
        "changes": "Each finalist minus the base rules, on the aims and the requirements.",
        "trained": "The aims and the requirements, with players who first trained for each rule "
        "set.",
    }
    _SHOWN_IN_NOTEBOOKS = ("changes",)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._options, self._budget = run.plan.options, plans.budget_of(run.plan)
        self.goal = Goal.of(run.plan)
        self._outcome: Mapping[str, Any] = run.outcome or {}
        checked = self._outcome.get("checked", ())
        trainings = len(checked) + 1 if checked else 0
        self.finished = run.finished and (
            len(run.rounds) == self._outcome["final_round"] + 1 + trainings
        )
        self.blocks = sum(each.blocks for each in run.rounds)
        self.games = sum(each.games for each in run.rounds) + trainings * self._budget.training
        self.planned_games = self.games if self.finished else self._budget.expected

        names = self._outcome["proposals"] if self.finished else []
        self.proposals = [self._proposed(f"Proposal {n}", e) for n, e in enumerate(names, 1)]
        self.best_single: ProposedRules | None = None
        if self.finished and (single := self._outcome["best_single"]):
            among = (each for each in self.proposals if each.name == single)
            self.best_single = next(among, self._proposed("One change", single))

    @classmethod
    def play_rounds(cls, rounds: "Rounds") -> Run:
        return search(rounds)

    @property
    def shown(self) -> list[ProposedRules]:
        """The proposals, and the best single change if a trade-off leaves it out."""
        single = self.best_single
        return self.proposals + ([single] if single and single not in self.proposals else [])

    @property
    def final(self) -> Final:
        """Where the figures come from, once the run is finished."""
        return self._trained if self._trained and self._outcome["unlearned"] else self._fresh

    @property
    def check(self) -> Final | None:
        """The finalists with trained players, unless those already give the figures."""
        return None if self._outcome["unlearned"] else self._trained

    @property
    def title(self) -> str:
        return telling.title(self.goal)

    @property
    def command(self) -> str:
        asked = {key: self._options[key] for key in ("less", "more", "require", "vary", "changes")}
        size = {"players": self.players, "games": self._options["games"], "seed": self.seed}
        metrics = metric_options(self._plan)[1::2]
        line = command("design", rules=self.rules, **asked, metric=metrics, **size)
        if in_python := [metric.name for metric in self._plan.metrics if not metric.is_sql]:
            return f"{line}  # and write {series(in_python)} in SQL, after --metric"
        return line

    def who_plays(self) -> str:
        return self.final.effects.who_plays() if self.finished else ""

    def heading(self, proposal: ProposedRules) -> str:
        is_single = proposal == self.best_single and self._options["changes"] > 1
        label = f"{proposal.label}{', the best single change' * is_single}"
        label = label if proposal in self.proposals else "The best single change"
        return f"{label}: {telling.changes(self.final, proposal.name)}."

    def remarks(self) -> list[str]:
        """The findings that are on no one proposal."""
        if not self.proposals:
            return [telling.nearest_miss(self.final, self.check)]
        failed = [e for e in self._outcome["checked"] if e not in self._outcome["passed"]]
        alone = ["No single change is enough."] * (not self.best_single)
        return [*alone, *telling.undone(self.final, self.check, failed)]

    def listing(self, others: Sequence[Measure] = ()) -> Listing:
        """The goal's measures and any others: the base, and each proposal or the nearest miss."""
        columns = {BASE: "Base"} | {each.name: each.label for each in self.shown}
        if not self.shown:
            columns[self.final.nearest_miss()] = "Nearest miss"

        def rows(final: Final) -> Iterator[list[str]]:
            for measure in (*self.goal.measures, *others):
                found = [final.level(name, measure) for name in columns]
                decimals = decimals_for(found, 100 if measure.is_share else 1)
                cells = (figure(e, percent=measure.is_share, decimals=decimals) for e in found)
                yield [f"  {measure.label}", *cells]

        lines = [["On fresh shuffles"], *rows(self.final)]
        if self.check and {*self.check.finalists, BASE} >= set(columns):
            lines += [["With players who trained for each"], *rows(self.check)]
        return Listing("", list(columns.values()), lines)

    def notes(self) -> list[str]:
        if not self.finished:
            return [
                f"Unfinished: {self.games:,} of about {self.planned_games:,} games were played."
            ]
        final = self.final
        notes = [note for e in self.shown for note in telling.doubts(final, e.name, e.label)]
        if self._outcome["unlearned"]:
            notes.append(
                f"{LEARNER} has not learned all of these rule sets, so the figures come from "
                "players who trained for them. The search itself did without that training."
            )
        if assumed := self._assumed_chances():
            notes.append(f"These figures rest on assumed chances: {series(assumed)}.")
        rulings = (r for each in self.shown for r in final.story.outcomes[each.name].rulings)
        if listed := list(dict.fromkeys(rulings)):
            notes.append(
                "Where published rules are silent or disagree, the choice is ours. These "
                f"proposals rest on {'; and on '.join(listed)}."
            )
        return [*notes, *self._short_hands(), *self._rows_left_out(), *self._on_the_changes()]

    def method(self) -> list[str]:
        return list(self._method()) if self.finished else []

    def _proposed(self, label: str, name: str) -> ProposedRules:
        changes = self._outcome["finalists"][name]
        file = self.folder and self.folder / self._outcome["files"][name]
        return ProposedRules(label, name, changes, load_rules(self.rules, **changes), file)

    @cached_property
    def _fresh(self) -> Final:
        return Final(Effects(self._run.rounds[self._outcome["final_round"]]), self.goal)

    @cached_property
    def _trained(self) -> Final | None:
        changes = [change_of(self._outcome["finalists"][e]) for e in self._outcome["checked"]]
        if not changes:
            return None
        rounds = self._run.rounds[self._outcome["final_round"] + 1 :]
        return Final(trained_effects(plans.check_plan(self._plan, changes), rounds), self.goal)

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._run.rounds[self._outcome["final_round"]])

    def _on_the_changes(self) -> Iterator[str]:
        base = self.rules.for_table(self.players)
        singles = self._options["singles"]
        skipped = [name_of(key, value) for key, value in singles if not seated(base, {key: value})]
        if skipped and self._options["vary"]:
            yield f"At this table, {series(skipped)} cannot be played with the other base rules."
        restaked = [
            each.label
            for each in self.shown
            if any(SETTINGS[key].role is Role.STAKE for key in each.changes)
            or not same_stakes(base, each.rules.for_table(self.players))
        ]
        if restaked and any(each.in_points for each in self.goal.measures):
            yield (
                f"{series(restaked)} would change the stakes, as --vary allowed. Other stakes "
                "move every figure in points, whatever becomes of the game."
            )

    def _arguments(self) -> list[str]:
        return []  # `command` is written whole

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        if not self.finished:
            return {}
        final, labels = self.final, {BASE: "Base"} | {e.name: e.label for e in self.shown}
        columns: dict[str, type] = dict.fromkeys(("proposal", "rules", "metric", "label"), str)

        def frame(found: Mapping[tuple[str, str], Estimate]) -> pl.DataFrame:
            rows = (
                (labels.get(name), name, each.name, each.label, each.is_share, found[key])
                for name in dict.fromkeys([*labels, *final.finalists])
                for each in final.story.measures
                if (key := (name, each.name)) in found
            )
            return table(rows, **columns, is_share=bool)

        asked = {each.name for each in self.goal.measures}
        changes = {key: each.change for key, each in final.story.effects.items() if key[1] in asked}
        made = {"levels": frame(final.story.levels), "changes": frame(changes)}
        if self.check:
            made["trained"] = frame(
                {k: v for k, v in self.check.story.levels.items() if k[1] in asked}
            )
        return made

    def _summary(self) -> dict[str, Any]:
        asked = self.goal.as_options()
        if not self.finished:
            return asked | {"base": {}, "proposals": [], "best_single": None, "nearest_miss": None}
        miss = None if self.proposals else self.final.nearest_miss()
        return asked | {
            "rule_sets": self._outcome["raced"],
            "base": self._measures(self.final, BASE),
            "proposals": [self._as_json(each.name, each.file) for each in self.proposals],
            "best_single": (one := self.best_single) and self._as_json(one.name, one.file),
            "nearest_miss": miss and self._as_json(miss, None),
            "trained_base": self.check and self._measures(self.check, BASE),
        }

    def _as_json(self, name: str, file: Path | None) -> dict[str, Any]:
        is_checked = self.check and name in self.check.finalists
        effects = (e for (rules, _), e in self.final.story.effects.items() if rules == name)
        return {
            "changes": dict(self._outcome["finalists"][name]),
            "words": telling.changes(self.final, name),
            "measures": self._measures(self.final, name),
            "effects": {each.measure.name: each.change.as_json() for each in effects},
            "trained": self._measures(self.check, name) if self.check and is_checked else None,
            "file": file and str(file.absolute()),
        }

    def _measures(self, final: Final, name: str) -> dict[str, Any]:
        measures = *self.goal.measures, *final.story.measures
        return {each.name: final.level(name, each).as_json() for each in measures}

    def _findings(self) -> list[str]:
        if not self.finished:
            return ["The search is not over, so there are no proposals yet."]
        final = self.final
        if not self.proposals:
            return [telling.no_proposal(final), *self.remarks()]
        lead = telling.headline(final, self.proposals[0].name)
        told = (" ".join([self.heading(e), *telling.outcome(final, e.name)]) for e in self.shown)
        return [lead, *told, *self.remarks()]

    def _method(self) -> Iterator[str]:
        budget, options = self._budget, self._options
        settings = counted(len({key for key, _ in options["singles"]}), "setting")
        yield (
            f"The search could change {settings}, at most {options['changes']} at once, and raced "
            f"{counted(self._outcome['raced'], 'rule set')}. Single changes raced first, and then "
            "combinations: the leader with one more change, and those that promised most if "
            "effects add up. A race is "
            f"{len(HEATS)} heats, in which all play the same shuffles. At most half go on from "
            "each heat, down to the last few."
        )
        yield (
            "On other shuffles, each leader then played beside itself without each of its "
            "changes. A change stayed only if it clearly helped an aim, or clearly helped to meet "
            "a requirement that would otherwise fail."
        )
        yield (
            "The figures come from a third set of shuffles, on which the base and each finalist "
            f"played {counted(budget.final, 'game')}, as in a run of effects. A proposal meets "
            "every requirement there, and beats the base on an aim: the interval of its gain "
            f"excludes zero, allowing for {LEARNER}'s own error, and passes Holm's method over all "
            "the finalists. The intervals of the values themselves cover only luck."
        )
        if self._outcome["checked"]:
            yield (
                f"Last, {LEARNER} trained for {counted(budget.training, 'game')} under the base "
                f"and under each proposal, and played {counted(budget.check, 'game')} of each. A "
                "proposal stayed if at least half of its gain did, and no requirement clearly "
                "failed."
            )

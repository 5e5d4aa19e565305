"""The result of `effects`."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import polars as pl

from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import sentences
from tienlen_sim.experiments.effects.contrasts import (
    BASE,
    Contrast,
    TableEffects,
    points_comparable,
)
from tienlen_sim.experiments.effects.verdicts import Outcome, agreement, controlled
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.seating import Listed

MAIN, MIXED = "main", "mixed"


class Effects(Result):
    """Every difference is a variant minus the base rules."""

    kind = "effects"
    _CAPTIONS: ClassVar = {
        "effects": "Each variant minus the base rules, largest first. A real effect still stands "
        "when all the comparisons are allowed for. Size is the change as a share of the larger of "
        "the two values. Measures that exist under only one of the rule sets follow the rest.",
        "levels": "Each measure under the base rules and under each variant. Counts are for the "
        "whole table. A scaled place runs from 1 for first to 0 for last.",
    }
    _SHOWN_IN_NOTEBOOKS = ("effects",)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._options = run.plan.options
        self._names = [MAIN, MIXED] if self._options["mixed"] else [MAIN]
        self._rule_sets = run.plan.variants[: len(run.plan.variants) // len(self._names)]
        # Each variant that cannot be played at this table, with the reason.
        self.skipped: dict[str, str] = dict(self._options["skipped"])

    @property
    def title(self) -> str:
        varied = (request.partition("=")[0].strip() for request in self._options["vary"])
        asked = list(dict.fromkeys([*self._options["against"], *varied]))
        what = series(asked) if len(asked) <= 3 else counted(len(self._rule_sets) - 1, "variant")
        return f"Effects of {what} at a table of {self.tables_played[MAIN]}"

    @property
    def tables_played(self) -> dict[str, str]:
        """Who sits at the main table and, if there is one, at the mixed table."""
        seats = Counter(self.strategies[entrant] for entrant in self._lineup)
        played = {MAIN: series([f"{count} {name}" for name, count in seats.items()])}
        if isinstance(mixed := self._plan.variants[-1].seating, Listed):
            pair = [self.strategies[entrant] for entrant in mixed.tables[0][:2]]
            played[MIXED] = f"{series(pair)} in alternate seats"
        return played

    @cached_property
    def variants(self) -> list[Outcome]:
        """What can be said of each variant, that with the largest effect first."""
        by_name = {each.name: each for each in self._outcomes}
        order = dict.fromkeys([*(each.variant for each in self.headlines), *by_name])
        return sorted((by_name[name] for name in order), key=lambda each: not each.came_into_play)

    @cached_property
    def headlines(self) -> list[Contrast]:
        """The main table's effects, largest first, with any that only a mixed table can show."""
        return [each for each in self._contrasts if self._is_headline(each)]

    def agreement(self) -> list[str]:
        """Whether the mixed table agrees with the main one, in sentences."""
        return list(sentences.agreement(self.variants, self.tables_played.get(MIXED, "")))

    @cached_property
    def _at(self) -> dict[str, TableEffects]:
        count = len(self._rule_sets)
        return {
            name: TableEffects(
                name, self._totals, range(n * count, (n + 1) * count), self.strategies
            )
            for n, name in enumerate(self._names)
        }

    @cached_property
    def _contrasts(self) -> list[Contrast]:
        found = [each for games in self._at.values() for each in games.contrasts()]
        return sorted(controlled(found), key=lambda each: each.rank)

    def _is_headline(self, contrast: Contrast) -> bool:
        of_strategies = contrast.measure.strategy is not None or contrast.measure.name == "skill"
        return contrast.table == MAIN or (of_strategies and len(set(self._lineup)) == 1)

    def _of(self, variant: str, at: str) -> list[Contrast]:
        return [each for each in self._contrasts if (each.variant, each.table) == (variant, at)]

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        """In the order of the `variant` column."""
        main = self._at[MAIN]
        tests = max(sum(each.table == MAIN for each in self._contrasts), 1)
        return [
            Outcome(
                variant.name,
                main.seated(number) == main.seated(0),
                main.paired(number),
                main.came_into_play(number),
                not main.same_cards(number),
                points_comparable(main.seated(0), main.seated(number)),
                *agreement(self._of(variant.name, MAIN), self._of(variant.name, MIXED), tests),
            )
            for number, variant in enumerate(self._rule_sets[1:], 1)
        ]

    def _arguments(self) -> list[str]:
        names = self._lineup_as_typed()
        asked = ((f"--{key}", typed) for key in ("against", "vary") for typed in self._options[key])
        words = [word for pair in asked for word in pair]
        return [*names, *words, *([] if self._options["mixed"] else ["--no-mixed"])]

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        changes = (
            (
                *(each.table, each.variant, measure.name, measure.label, measure.strategy),
                *(measure.is_share, each.paired, each.real, self._is_headline(each)),
                *(each.base, each.scale, each.change),
            )
            for each in self._contrasts
            for measure in [each.measure]
        )
        levels = (
            (at, variant, measure.name, measure.label, measure.is_share, level)
            for at, games in self._at.items()
            for variant, measure, level in games.levels()
        )
        names: dict[str, type] = dict.fromkeys(("table", "variant", "metric", "label"), str)
        flags: dict[str, type] = dict.fromkeys(("is_share", "paired", "real", "headline"), bool)
        return {
            "effects": table(changes, **names, strategy=str, **flags, base=float, scale=float),
            "levels": table(levels, **names, is_share=bool),
        }

    def _summary(self) -> dict[str, Any]:
        base = (each for each in self._at[MAIN].levels() if each[0] == BASE)
        return {
            "lineup": [self._plan.entrants[entrant].name for entrant in self._lineup],
            "base": {measure.name: level.as_json() for _, measure, level in base},
            "variants": [self._variant_json(each) for each in self._outcomes],
            "skipped": [{"name": name, "reason": why} for name, why in self.skipped.items()],
        }

    def _variant_json(self, outcome: Outcome) -> dict[str, Any]:
        def measured(at: str) -> dict[str, Any]:
            found = self._of(outcome.name, at)
            return {
                "effects": {each.measure.name: each.change.as_json() for each in found},
                "real": [each.measure.name for each in found if each.real],
            }

        mixed = measured(MIXED) | {"agreement": outcome.agreement}
        return {
            "name": outcome.name,
            **measured(MAIN),
            "paired": outcome.paired,
            "came_into_play": outcome.came_into_play,
            "points_comparable": outcome.points_comparable,
            "mixed_table": mixed if MIXED in self._names else None,
        }

    def _findings(self) -> list[str]:
        return [*sentences.findings(self.variants, self.headlines), *self.agreement()]

    def _notes(self) -> list[str]:
        notes = [f"Skipped {name}: {why}" for name, why in self.skipped.items()]
        if not self.blocks:
            return notes
        notes += sentences.caveats(self._outcomes, self.blocks)
        played = (self._totals.of(None, [n]) for n in range(len(self._plan.variants)))
        if not all(each.knows_who_outscored for each in played):
            notes.append(
                "This run cannot say how much skill counts where points do not follow places: an "
                f"older release counted by place. To measure it, play it again: {self.command}"
            )
        if only_mixed := self._in_play_only_when_mixed():
            notes.append(f"At the mixed table, {series(only_mixed)} did come into play.")
        if len(set(self._lineup)) > 1:
            notes.append(
                "The main table's seats do not play alike, so the opener's edge and repeat wins "
                "include the better player's skill."
            )
        return notes

    def _in_play_only_when_mixed(self) -> list[str]:
        idle = (each for each in enumerate(self._outcomes, 1) if not each[1].came_into_play)
        mixed = self._at.get(MIXED)
        return [outcome.name for number, outcome in idle if mixed and mixed.came_into_play(number)]

    def _method(self) -> Iterator[str]:
        tables = series([f"the {name} table ({who})" for name, who in self.tables_played.items()])
        yield (
            f"Every block plays the base rules and {counted(len(self._rule_sets) - 1, 'variant')} "
            f"at {tables}. A difference is paired block by block, unless the table's size differs."
        )
        yield (
            "Each interval is a 95% interval on its own. An effect is called real only if it "
            "passes Holm's method over every variant, measure and table, which keeps the chance "
            "of even one false finding at 5%."
        )
        yield (
            "A scaled place runs from 1 for first to 0 for last. The opener's edge is the "
            "opener's scaled place minus the table's mean. How much skill counts is the share of "
            "meetings in which the strongest strategy scores more than the weakest, minus the "
            "share in which it scores less."
        )

"""The result of `effects`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import polars as pl

from tienlen_sim.experiments.common.own_metrics import metric_options, own_metrics
from tienlen_sim.experiments.common.result import Caution, Result
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.common.untrained import knows_the_rules, untrained
from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import adapting, explaining, sentences
from tienlen_sim.experiments.effects.changes import (
    Departure,
    calls_for_other_play,
    in_force,
    rulings_behind,
)
from tienlen_sim.experiments.effects.contrasts import (
    BASE,
    BLIND_TO_PAY,
    MAIN,
    MIXED,
    Contrast,
    Pairing,
    TableEffects,
    points_comparable,
)
from tienlen_sim.experiments.effects.duration import forecast
from tienlen_sim.experiments.effects.measures import COUNTERS, Measure
from tienlen_sim.experiments.effects.ratios import VariantSums
from tienlen_sim.experiments.effects.seating import LEARNER, can_train
from tienlen_sim.experiments.effects.significance import Outcome, agreement, mark_real
from tienlen_sim.experiments.effects.story import Key, Story, combinations
from tienlen_sim.rules.writing import rules_label, rules_options
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Folder, Run
from tienlen_sim.runs.seating import Listed
from tienlen_sim.shell import shell_line
from tienlen_sim.stats.estimate import Estimate

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

MOST_SENTENCES = 5


class Effects(Result):
    """Every difference is a variant minus the base rules."""

    kind = "effects"
    _CAPTIONS: ClassVar = explaining.CAPTIONS
    _SHOWN_IN_NOTEBOOKS = ("effects",)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._options = run.plan.options
        self._names = [MAIN, MIXED] if self._options["mixed"] else [MAIN]
        self._rule_sets = adapting.rule_sets(run.plan)
        self._adapt = adapting.adapt_of(run.plan)
        self._is_split = bool(self._adapt and self._adapt.is_asked)  # into the rule and the habit
        # Each variant that cannot be played at this table, with the reason.
        self.skipped: dict[str, str] = dict(self._options["skipped"])
        if self._adapt:
            self.finished = run.finished and len(run.rounds) == len(self._rule_sets)
            self._rule_sets = self._rule_sets[: len(run.rounds)]
            self._games_per_block = adapting.games_per_block(run.plan)
            self.planned_games = self._options["blocks"] * self._games_per_block
            self.games = sum(each.games for each in run.rounds)
            self.blocks = self._options["blocks"] if len(run.rounds) > 1 else 0

    @classmethod
    def play(cls, plan: Plan, machine: Machine, out: Folder | None = None) -> Self:
        if sentence := forecast(plan, machine):
            machine.progress.note(sentence)
        return super().play(plan, machine, out)

    @classmethod
    def play_rounds(cls, rounds: "Rounds") -> Run:
        rounds.expect(adapting.all_games(rounds.plan))
        adapting.play(rounds, rounds.plan)
        return rounds.finish({})

    @property
    def deals(self) -> pl.LazyFrame:
        """A row for each seat in each deal. If the players trained, `round` is the rule set."""
        if not (self._adapt and self._run.rounds):
            return super().deals
        rounds = (run.deals.with_columns(round=n) for n, run in enumerate(self._run.rounds))
        return pl.concat(rounds, how="diagonal").fill_null(0)

    @property
    def title(self) -> str:
        return explaining.title(self._plan)

    @property
    def subtitle(self) -> str:
        trained = ", trained for each rule set" if self._is_split else ""
        opening = super().subtitle
        if self._options.get("whole"):
            compared = counted(len(adapting.rule_sets(self._plan)), "rule set")
            opening = compared + opening.removeprefix(rules_label(self.rules))
        return f"{opening} · {self.tables_played[MAIN]}{trained}"

    @property
    def tables_played(self) -> dict[str, str]:
        """Who sits at the main table and, if there is one, at the mixed table."""
        seats = Counter(self.strategies[entrant] for entrant in self._lineup)
        played = {MAIN: series([f"{count} {name}" for name, count in seats.items()])}
        if MIXED in self._names:
            pair = [self.strategies[entrant] for entrant in self._seated_at(MIXED)]
            played[MIXED] = f"{series(pair)} in alternate seats"
        return played

    @cached_property
    def story(self) -> Story:
        """The figures that the screen and the report choose from."""

        def keyed(contrasts: Iterable[Contrast]) -> dict[Key, Contrast]:
            return {(e.variant, e.measure.name): e for e in contrasts if self._is_headline(e)}

        def levels(*, adapted: bool) -> dict[Key, Estimate]:
            found = self._levels if adapted else self._levels_of(adapted=False)
            return {(v, m.name): level for at, v, m, level in found if at == self._table_for(m)}

        def gap(measure: Measure, *variants: str) -> Estimate:
            return self._at[self._table_for(measure)].gap(measure, *map(self._number, variants))

        def who(at: str) -> str:
            return series([self.strategies[each] for each in self._seated_at(at)])

        measures = (
            m for at in self._at.values() for m in at.measures if at.name == self._table_for(m)
        )
        return Story(
            rules_label(self.rules),
            {each.name: each for each in self._outcomes},
            sorted(measures, key=lambda each: not each.needs_unlike_players),
            levels(adapted=True),
            keyed(self.contrasts),
            keyed(self._interactions),
            levels(adapted=False) if self._is_split else {},
            keyed(self._by_itself),
            keyed(self._adaptation),
            self._options.get("whole", False),
            gap,
            who(MAIN),
            {
                at: who(at)
                for at in self._names
                # At the mixed table greedy is only the yardstick.
                if not all(map(self._adapts, self._seated_at(at)[: 1 if at == MIXED else None]))
            },
        )

    def caution(self) -> Caution | None:
        """Where nobody at the main table takes notice of a change that good players would."""
        seated = self._seated_at(MAIN)
        if not self.blocks or any(map(self._adapts, seated)) or not self.story.whose(MAIN):
            return None
        seats = ["--players", self.players] * (self.players != 4)
        asked = [*self._changes_as_typed(), *metric_options(self._plan), *rules_options(self.rules)]
        asked += [*map(str, seats), *["--no-mixed"] * (MIXED not in self._names)]
        check = f"To seat {LEARNER} instead:"
        if sum(can_train(self._plan.entrants[each]) for each in seated) == 1:
            check, asked = "To train first:", [*self._lineup_as_typed(), *asked, "--adapt"]
        return Caution(
            f"Players who adapt to a rule could overturn these findings. {check}",
            shell_line("tienlen", "effects", *asked),
        )

    def who_plays(self) -> str:
        """For a reader who has not met the strategies."""
        names = list(self.strategies)
        what = "are computer players" if names[1:] else "is a computer player"
        return f"Here {series(names)} {what}. {self.who_measures_skill()}".strip()

    def who_measures_skill(self) -> str:
        """A sentence, or nothing if no table has unlike players."""
        at = self._at.get(MIXED if len(set(self._lineup)) == 1 else MAIN)
        if not at:
            return ""
        under = defaultdict(list)
        for number, variant in enumerate(self._rule_sets):
            under[at.ranked(number)[0]].append(variant.name)
        best, *others = at.ranked(0)
        share = 1 / 2 if at.name == MIXED else self._lineup.count(best) / self.players
        usual = (
            f"The better player is {self.strategies[best]}, against "
            f"{series([self.strategies[each] for each in others])}; luck alone would give it "
            f"{share:.0%} of games."
        )
        exceptions = (
            f"Under {series(names)}, it is {self.strategies[entrant]} instead."
            for entrant, names in under.items()
            if entrant != best
        )
        return " ".join([usual, *exceptions])

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._run.rounds[0] if self._adapt and self._run.rounds else self._run)

    @cached_property
    def _at(self) -> dict[str, TableEffects]:
        pairings: dict[int, dict[Pairing, list[VariantSums]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for at, pairing, totals, variant, seated in self._played() if self.blocks else ():
            sides = {entrant: totals.of([each], [variant]) for entrant, each in seated.items()}
            pairings[at][pairing].append(VariantSums(totals.of(None, [variant]), sides))
        return {self._names[at]: self._table(self._names[at], pairings[at]) for at in pairings}

    def _table(self, name: str, pairings: Mapping[Pairing, list[VariantSums]]) -> TableEffects:
        seated = [self._plan.entrants[each] for each in self._seated_at(name)]
        return TableEffects(
            name,
            dict(pairings),
            [each.name for each in self._rule_sets],
            self.strategies,
            own_metrics(self._plan),
            self._plan.counters or (),
            blind_to_pay=all(each.builtin and each.fingerprint in BLIND_TO_PAY for each in seated),
            has_own_error=any(map(knows_the_rules, seated)) and not self._is_split,
        )

    def _played(self) -> Iterator[tuple[int, Pairing, Totals, int, Mapping[int, int]]]:
        """Each table and pairing, with the totals, variant and entrants that hold its games."""
        if not self._adapt:
            for index, variant in enumerate(self._plan.variants):
                at, number = divmod(index, len(self._rule_sets))
                yield at, Pairing(number), self._totals, index, {e: e for e in variant.entrants}
            return
        for number, totals in enumerate(map(Totals, self._run.rounds)):
            for index, round_variant in enumerate(adapting.round_variants(self._plan, number)):
                yield (
                    round_variant.table,
                    round_variant.pairing,
                    totals,
                    index,
                    adapting.stand_ins(self._plan, round_variant),
                )

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """Each variant against the base, on every measure and at both tables."""
        return mark_real([each for at in self._at.values() for each in at.effects()])

    @cached_property
    def _by_itself(self) -> list[Contrast]:
        return mark_real([e for at in self._at.values() if self._is_split for e in at.by_itself()])

    @cached_property
    def _adaptation(self) -> list[Contrast]:
        return mark_real([e for at in self._at.values() if self._is_split for e in at.adaptation()])

    @cached_property
    def _interactions(self) -> list[Contrast]:
        played = {each.name for each in self._rule_sets}
        found = (
            contrast
            for name, parts in combinations(self._outcomes).items()
            if played >= set(parts)
            for at in self._at.values()
            for contrast in at.interaction(self._number(name), [*map(self._number, parts)])
        )
        return mark_real(list(found))

    @cached_property
    def _levels(self) -> list[tuple[str, str, Measure, Estimate]]:
        return self._levels_of(adapted=True)

    def _levels_of(self, *, adapted: bool) -> list[tuple[str, str, Measure, Estimate]]:
        return [(at.name, *each) for at in self._at.values() for each in at.levels(adapted=adapted)]

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        """In the order of the `variant` column."""
        found: dict[tuple[str, str], list[Contrast]] = defaultdict(list)
        for each in self.contrasts:
            found[each.variant, each.table].append(each)
        tests = max(sum(each.table == MAIN for each in self.contrasts), 1)
        return [
            Outcome(
                *Departure.of(self._rule_sets[0], variant),
                main.seated(number) == main.seated(0),
                main.paired(number),
                main.came_into_play(number),
                points_comparable(*tables),
                not main.paired(number) or bool(in_force(*tables)),
                calls_for_other_play(*tables),
                rulings_behind(*tables),
                *agreement(found[variant.name, MAIN], found[variant.name, MIXED], tests),
            )
            for main in list(self._at.values())[:1]
            for number, variant in enumerate(self._rule_sets[1:], 1)
            for tables in [(main.seated(0), main.seated(number))]
        ]

    def _seated_at(self, table: str) -> list[int]:
        """The distinct entrants, in the order of their seats."""
        seating = self._plan.variants[-1 if table == MIXED else 0].seating
        seats = seating.tables[0] if isinstance(seating, Listed) else self._lineup
        return list(dict.fromkeys(seats))

    def _adapts(self, entrant: int) -> bool:
        entry = self._plan.entrants[entrant]
        return knows_the_rules(entry) or (self._is_split and can_train(entry))

    def _number(self, variant: str) -> int:
        return [each.name for each in self._rule_sets].index(variant)

    def _table_for(self, measure: Measure) -> str:
        return MIXED if measure.needs_unlike_players and len(set(self._lineup)) == 1 else MAIN

    def _is_headline(self, contrast: Contrast) -> bool:
        return contrast.table == self._table_for(contrast.measure)

    def _changes_as_typed(self) -> list[str]:
        asked = ((f"--{key}", typed) for key in ("against", "vary") for typed in self._options[key])
        flags = (f"--{flag}" for flag in ("cross", "whole") if self._options.get(flag))
        return [*(word for pair in asked for word in pair), *flags]

    def _arguments(self) -> list[str]:
        words = [*self._lineup_as_typed(), *self._changes_as_typed(), *metric_options(self._plan)]
        if adapt := self._adapt:
            sizes = "--trainings", str(adapt.trainings), "--train-games", str(adapt.train_games)
            words += [*["--adapt"] * self._is_split, *sizes]
        return words + ["--no-mixed"] * (not self._options["mixed"])

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        names: dict[str, type] = dict.fromkeys(("table", "variant", "metric", "label"), str)
        flags: dict[str, type] = dict.fromkeys(("is_share", "paired", "real", "headline"), bool)

        def frame(contrasts: Iterable[Contrast]) -> pl.DataFrame:
            rows = (
                (
                    *(each.table, each.variant, measure.name, measure.label, measure.strategy),
                    *(measure.is_share, each.paired, each.real, self._is_headline(each)),
                    *(each.base, each.scale, each.change),
                )
                for each in sorted(contrasts, key=self.story.rank)
                for measure in [each.measure]
            )
            return table(rows, **names, strategy=str, **flags, base=float, scale=float)

        levels = ((at, v, m.name, m.label, m.is_share, level) for at, v, m, level in self._levels)
        made = {"effects": frame(self.contrasts), "levels": table(levels, **names, is_share=bool)}
        if self._options.get("cross"):
            made["interactions"] = frame(self._interactions)
        if self._is_split:
            made |= {"by_itself": frame(self._by_itself), "adaptation": frame(self._adaptation)}
        return made

    def _summary(self) -> dict[str, Any]:
        base = ((at, m, level) for at, variant, m, level in self._levels if variant == BASE)
        summary = {
            "lineup": [self._plan.entrants[entrant].name for entrant in self._lineup],
            "base": {m.name: level.as_json() for at, m, level in base if self._is_main(at, m)},
            "variants": [self._variant_json(each) for each in self._outcomes],
            "skipped": [{"name": name, "reason": why} for name, why in self.skipped.items()],
        }
        if self._options.get("cross"):
            crossed = dict.fromkeys(each.variant for each in self._interactions)
            summary["interactions"] = [
                {"name": name, **self._measured(self._interactions, name)} for name in crossed
            ]
        if adapt := self._adapt:
            sizes = {"trainings": adapt.trainings, "train_games": adapt.train_games}
            beyond = [adapting.rule_sets(self._plan)[number].name for number in adapt.only or ()]
            summary |= {"trained": {**sizes, "variants": beyond}} if beyond else {"adapt": sizes}
        return summary

    def _is_main(self, at: str, measure: Measure) -> bool:
        """Skill stands with the main table's figures even where only the mixed table has it."""
        return at == MAIN or (at == self._table_for(measure) and measure.strategy is None)

    def _measured(self, contrasts: list[Contrast], variant: str, at: str = MAIN) -> dict[str, Any]:
        found = [
            each
            for each in contrasts
            if each.variant == variant
            and (self._is_main(each.table, each.measure) if at == MAIN else each.table == at)
        ]
        return {
            "effects": {each.measure.name: each.change.as_json() for each in found},
            "real": [each.measure.name for each in found if each.real],
        }

    def _variant_json(self, outcome: Outcome) -> dict[str, Any]:
        def measured(at: str) -> dict[str, Any]:
            parts = {"by_itself": self._by_itself, "adaptation": self._adaptation}
            split = {
                k: self._measured(v, outcome.name, at) for k, v in parts.items() if self._is_split
            }
            return self._measured(self.contrasts, outcome.name, at) | split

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
        return sentences.findings(self.story, MOST_SENTENCES - bool(self.caution()))

    def _untrained(self) -> list[str]:
        if why := explaining.unlearned(self._plan):
            return [f"{why}, so it trained first. A longer training might change its play further."]
        if self._adapt:
            return []
        # Where the players know no variant, the findings already say so.
        are_blind = not any(map(knows_the_rules, self._plan.entrants))
        plan = replace(self._plan, variants=self._plan.variants[: 1 if are_blind else None])
        return [*untrained(plan), *explaining.other_weights(self._plan)]

    def _notes(self) -> list[str]:
        notes = [f"Skipped {name}: {why}" for name, why in self.skipped.items()]
        if not self.blocks:
            return notes
        if not set(self._plan.counters or ()) >= set(COUNTERS):
            notes.append(
                "This run is from an earlier release, which did not count the spread of scores, "
                "comebacks, games won or choices. Play it again to have them."
            )
        if not all(at.knows_who_outscored for at in self._at.values()):
            notes.append(
                "It counted by place, so it cannot say how much skill counts, or give the opener's "
                "edge or scaled places, where points do not follow places."
            )
        trainings = self._adapt.trainings if self._adapt and self._adapt.trains_for(0) else 1
        games = self.blocks * self._rule_sets[0].games_per_block * trainings
        return [*notes, *explaining.notes(self._outcomes, self._at.get(MIXED), games)]

    def _method(self) -> Iterator[str]:
        return explaining.method(self._plan, self.tables_played, self._outcomes)

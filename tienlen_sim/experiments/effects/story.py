"""Which of a run's many figures are worth showing, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tienlen_sim.experiments.effects.changes import PLAYERS, name_of, rules_in_words
from tienlen_sim.experiments.effects.contrasts import BASE, MAIN, Contrast
from tienlen_sim.experiments.effects.measures import Measure, Topic
from tienlen_sim.experiments.effects.significance import Outcome
from tienlen_sim.rules import SETTINGS
from tienlen_sim.stats.estimate import Estimate

Key = tuple[str, str]  # the names of a variant and of a measure

_TRUISMS_OF_TABLE_SIZE = ("swings", "comebacks", "opener", "length", "choices", "chops")
# The measures that answer "which is the most skilful, wildest, shortest and fairest?"
QUESTIONS = ("better_player_wins", "wildness", "turns_per_deal", "opener_wins_share")


@dataclass(frozen=True)
class Story:
    """Each measure comes from one table: the main one, or the mixed one if only that can tell."""

    base_name: str
    outcomes: Mapping[str, Outcome]  # in the order asked
    measures: Sequence[Measure]
    levels: Mapping[Key, Estimate]
    effects: Mapping[Key, Contrast]
    interactions: Mapping[Key, Contrast]
    # These three are empty unless the players trained.
    unadapted: Mapping[Key, Estimate]
    by_itself: Mapping[Key, Contrast]
    adaptation: Mapping[Key, Contrast]
    side_by_side: bool
    gap: Callable[[Measure, str, str], Estimate]  # one variant minus another
    players: str  # who sits at the main table
    blind: Mapping[str, str]  # who sits at each table whose players do not all know the rules

    def words(self, variant: str) -> str:
        """A name for a row or a column."""
        if variant == BASE:
            return rules_in_words(self.base_name) + " as it is" * (not self.side_by_side)
        outcome = self.outcomes[variant]
        return rules_in_words(outcome.name) if outcome.is_whole else outcome.words

    def is_expected(self, effect: Contrast) -> bool:
        """Whether nobody needs a simulation to hear that this change moves this measure."""
        changed = self.outcomes[effect.variant].changes
        truisms = (_TRUISMS_OF_TABLE_SIZE if k == PLAYERS else SETTINGS[k].truisms for k in changed)
        topic = effect.measure.topic.name.lower()
        return effect.one_sided or any(topic in (*each, "extras") for each in truisms)

    def is_truism(self, effect: Contrast) -> bool:
        """As that a game without chops has none, or that more is paid at a higher price."""
        is_gone = self._is_zero(effect.variant, effect.measure) and self.is_expected(effect)
        return is_gone or effect.measure.name == "paid_per_deal"

    def whose(self, table: str, *variants: str) -> str:
        """Who played, if they took no notice of one of these changes; otherwise nothing."""
        is_missed = any(self.outcomes[e].calls_for_other_play for e in variants or self.outcomes)
        return self.blind.get(table, "") * is_missed

    def has_words(self, effect: Contrast) -> bool:
        """`skill` needs its own only between table sizes."""
        is_spare = effect.measure.name == "skill" and (effect.variant, QUESTIONS[0]) in self.effects
        return bool(effect.measure.words) and not is_spare

    def _is_zero(self, variant: str, measure: Measure) -> bool:
        level = self.levels.get((variant, measure.name))
        return level is not None and level.mean == 0

    def rank(self, effect: Contrast) -> tuple[int, float]:
        """Sorts the surprising first, then the certain, the slight, and what may be luck."""
        if not effect.real:
            return 5, -effect.size
        if effect.measure.topic is Topic.OWN:
            return 0, -effect.size
        if effect.size < 1 or effect.measure.topic is Topic.HABITS:
            return 4, -effect.size
        is_minor = effect.one_sided or effect.is_slight
        return 3 if is_minor else 1 + self.is_expected(effect), -effect.size

    @cached_property
    def ranked(self) -> list[Contrast]:
        return sorted(self.effects.values(), key=self.rank)

    @cached_property
    def clear(self) -> list[Contrast]:
        """What the screen and the charts count as the clear changes."""
        return [each for each in self.ranked if each.real and each.measure.words]

    def table_of(self, measure: Measure) -> str:
        return next((each.table for each in self.of_measure(measure)), MAIN)

    def of_measure(self, measure: Measure) -> list[Contrast]:
        return [each for each in self.ranked if each.measure.name == measure.name]

    @cached_property
    def facts(self) -> list[Contrast]:
        """The real effects that have words: of each variant or sweep, the best on each topic."""
        best: dict[tuple[str, object], Contrast] = {}
        order = [each.name for each in self.measures]  # the plainest of a topic comes first
        for each in sorted(
            self.ranked, key=lambda e: (self.rank(e)[0], order.index(e.measure.name))
        ):
            measure, is_combined = each.measure, each.variant in self.combinations
            if (
                each.real
                and self.has_words(each)
                and measure.topic is not Topic.HABITS
                and not (is_combined or self.is_truism(each))
            ):
                topic = measure.name if measure.topic is Topic.OWN else measure.topic
                best.setdefault((self._subject(each), topic), each)
        return sorted(best.values(), key=self.rank)

    def best_facts(self, count: int) -> list[Contrast]:
        """So many, spread over the variants and the topics."""
        told: Counter[object] = Counter()

        def repetition(fact: Contrast) -> tuple[int, int, float]:
            tier, size = self.rank(fact)
            return tier, told[self._subject(fact)] + told[fact.measure.topic], size

        left = list(self.facts)
        chosen: list[Contrast] = []
        while left and len(chosen) < count:
            chosen.append(left.pop(left.index(min(left, key=repetition))))
            told.update([self._subject(chosen[-1]), chosen[-1].measure.topic])
        return chosen

    def best_measures(self, count: int, subject: str | None = None) -> list[Measure]:
        """One on each topic, beginning with those of the findings, or of one swept setting.

        The loss on a bad night comes on top of those, wherever it clearly moves.
        """
        worded = [each for each in self.measures if each.words and each.topic is not Topic.HABITS]
        if not all(each.paired for each in self.outcomes.values()):
            worded = [each for each in worded if each.needs_same not in ("players", "seats")]
        asked = [m for name in QUESTIONS * self.side_by_side for m in worded if m.name == name]
        own = [each for each in worded if each.topic is Topic.OWN]
        facts = *self.best_facts(count), *self.facts
        found = [
            *(each.measure for each in self.real_interactions[:1] if self.rank(each)[0] < 2),
            *(each.measure for each in facts if subject in (None, self._subject(each))),
        ]
        by_topic: dict[object, Measure] = {}
        for each in (*own, *asked, *found, *worded):
            if (BASE, each.name) in self.levels and self.of_measure(each) and each in worded:
                by_topic.setdefault(each.name if each in own else each.topic, each)
        chosen = list(by_topic.values())[:count]
        moved = (e.measure for e in self.clear if subject in (None, self._subject(e)))
        bad_night = [each for each in moved if each.name == "bad_night_loss" and each not in chosen]
        return chosen + bad_night[:1]

    @cached_property
    def real_interactions(self) -> list[Contrast]:
        """Those that are news, the largest first. A part that leaves nothing to add to is none."""
        news = (
            each
            for each in self.interactions.values()
            if each.real and self.has_words(each) and each.measure.topic is not Topic.HABITS
            if not self.is_expected(each)
            if not any(self._is_zero(p, each.measure) for p in self.combinations[each.variant])
        )
        return sorted(news, key=self.rank)

    @cached_property
    def combinations(self) -> dict[str, list[str]]:
        return combinations(self.outcomes.values())

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """The values of each setting that was changed alone: the base's first, or else in order."""
        axes: dict[str, list[Any]] = defaultdict(list)
        for outcome in self.outcomes.values():
            if len(outcome.changes) == 1 and not outcome.is_whole:
                ((key, (before, after)),) = outcome.changes.items()
                axes[key] = [*(axes[key] or [before]), after]
        return {key: sorted(v) if all(map(_is_number, v)) else v for key, v in axes.items()}

    @cached_property
    def sweeps(self) -> dict[str, dict[float, str]]:
        """For each setting with three or more numbers, the variant that has each, in order."""
        curves = (
            (key, {x: self.cell({key: x}) for x in sorted(filter(_is_number, values))})
            for key, values in self.axes.items()
        )
        return {key: points for key, points in curves if len(points) >= 3}

    @cached_property
    def swept(self) -> set[str]:
        """The variants that a curve stands for: one that equals the base is on it too."""
        same = (name for name, each in self.outcomes.items() if each.is_the_base and self.sweeps)
        return {*same, *(name for points in self.sweeps.values() for name in points.values())}

    def cell(self, settings: Mapping[str, Any]) -> str:
        """The variant that has these values and otherwise the base's; "" if it was not played."""
        changed = {key: value for key, value in settings.items() if value != self.unchanged[key]}
        for outcome in self.outcomes.values():
            after = {key: values[1] for key, values in outcome.changes.items()}
            if changed and after == changed and not outcome.is_whole:
                return outcome.name
        return "" if changed else BASE

    @cached_property
    def unchanged(self) -> dict[str, Any]:
        """The base's value of each setting that some variant changes."""
        return {k: v[0] for each in self.outcomes.values() for k, v in each.changes.items()}

    def _subject(self, effect: Contrast) -> str:
        swept = (key for key, points in self.sweeps.items() if effect.variant in points.values())
        return next(swept, effect.variant)


def combinations(outcomes: Iterable[Outcome]) -> dict[str, list[str]]:
    """The variants of `--cross` that change several settings, with the names of their parts."""
    return {
        each.name: [name_of(key, after) for key, (_, after) in each.changes.items()]
        for each in outcomes
        if len(each.changes) > 1 and not each.is_whole
    }


def _is_number(value: object) -> bool:
    return type(value) in (int, float)

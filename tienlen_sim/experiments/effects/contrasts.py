"""Each variant against the base, at one table."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tienlen_sim.experiments.common.metrics import Metric
from tienlen_sim.experiments.effects.changes import calls_for_other_play
from tienlen_sim.experiments.effects.measures import (
    Measure,
    Topic,
    strategy_measures,
    table_measures,
)
from tienlen_sim.experiments.effects.own_error import with_own_error
from tienlen_sim.experiments.effects.ratios import VariantSums
from tienlen_sim.rules import SETTINGS, Affects, Role, Seated
from tienlen_sim.rules.writing import differences
from tienlen_sim.stats.combining import pooled, weighted, with_training_luck
from tienlen_sim.stats.estimate import Estimate, Ratio
from tienlen_sim.stats.intervals import bounded, difference, estimate

BASE = "base"
MAIN, MIXED = "main", "mixed"  # the tables

# Turns are left out: a rule that only adds forced passes has not come into play.
_OUTCOMES = ("place", "points", "shots", "courtesy_shots", "cheats", "frozen", "paid")
# These built-ins never read the settings that say only what is paid.
BLIND_TO_PAY = ("random@1", "greedy@1", "planner@1")
_OF_PLAY = (Topic.LENGTH, Topic.CHOICES, Topic.CHOPS, Topic.HABITS)
_SLIGHT, _SLIGHT_POINTS, _SLIGHT_OF_A_SHARE = 0.1, 0.035, 0.25


class Pairing(NamedTuple):
    """One rule set, played by the players of one rule set. Both are numbered, and 0 is the base."""

    rules: int
    players: int = 0


@dataclass(frozen=True)
class Contrast:
    """A measure at one table, before and after something."""

    table: str
    variant: str
    measure: Measure
    paired: bool
    base: float
    change: Estimate
    one_sided: bool = False  # the measure exists under only one of the rule sets, as shots do
    real: bool = False  # whether it stands once all the comparisons are allowed for

    @property
    def value(self) -> float:
        """Under the variant."""
        return self.base + (self.change.mean or 0)

    @property
    def scale(self) -> float:
        """The larger of the two values."""
        return max(abs(self.base), abs(self.value)) or 1.0

    @property
    def noticeable(self) -> float:
        """The least change that a player would notice."""
        return self.measure.noticeable_between(self.base, self.value)

    @property
    def size(self) -> float:
        """In noticeable changes, which puts measures of any unit in one order."""
        return abs(self.change.mean or 0) / self.noticeable

    @property
    def is_slight(self) -> bool:
        """Under a tenth of the value; for a share, a few points that are no large part of it."""
        change = abs(self.change.mean or 0)
        if self.measure.is_share:
            return change < min(_SLIGHT_POINTS, _SLIGHT_OF_A_SHARE * self.scale)
        return change < _SLIGHT * self.scale


def points_comparable(base: Seated, other: Seated) -> bool:
    by_the_card = [table.rules.scoring == "cards_left" for table in (base, other)]
    return base.place_points == other.place_points and by_the_card[0] == by_the_card[1]


class TableEffects:
    """One table's games. A pairing has totals for each training, or just one if nobody trained."""

    def __init__(
        self,
        name: str,
        pairings: Mapping[Pairing, Sequence[VariantSums]],
        variants: Sequence[str],
        strategies: Sequence[str],
        own: Sequence[Metric],
        counters: Collection[str],
        *,
        blind_to_pay: bool,
        has_own_error: bool,
    ) -> None:
        self.name = name
        self._sums, self._variants, self._strategies = pairings, variants, strategies
        self._metrics, self._counters = own, counters
        self._blind_to_pay, self._has_own_error = blind_to_pay, has_own_error
        self._ratios: dict[tuple[Pairing, str], list[Ratio]] = {}

    @cached_property
    def measures(self) -> list[Measure]:
        """Those that were counted, and mean something under at least one of the rule sets."""
        tables = [played[0].table for played in self._sums.values()]
        follow = all(table.points_follow_places for table in tables)
        by_places = follow or "opener_outscored" not in self._counters
        measures = table_measures(by_places, self._metrics)
        if len(ranked := self.ranked(0)) > 1:
            names = {entrant: self._strategies[entrant] for entrant in ranked}
            measures = [*strategy_measures(names, by_places, self._metrics), *measures]
        if any(each.table.place_points[0] < max(each.table.place_points) for each in tables):
            measures = [each.taken_literally() for each in measures]
        counted = (each for each in measures if each.counter in self._counters)
        return [each for each in counted if any(each.applies(t.table.rules) for t in tables)]

    @property
    def knows_who_outscored(self) -> bool:
        return all(played[0].table.knows_who_outscored for played in self._sums.values())

    def seated(self, number: int) -> Seated:
        return self._sums[self._adapted(number)][0].table.table

    def paired(self, number: int) -> bool:
        return self.seated(number).players == self.seated(0).players

    def same_cards(self, number: int) -> bool:
        """Whether the base's players played the same cards in the same order as under the base."""
        return self.paired(number) and self._same(number, "play_digest")

    def came_into_play(self, number: int) -> bool:
        return not (self.same_cards(number) and all(self._same(number, c) for c in _OUTCOMES))

    def effects(self) -> Iterator[Contrast]:
        """Each variant against the base, both with their own players."""
        for number in range(1, len(self._variants)):
            yield from self._contrasts(number, [self._adapted(number)], [Pairing(0)])

    def by_itself(self) -> Iterator[Contrast]:
        """Each variant against the base, both with the base's players."""
        for number in range(1, len(self._variants)):
            yield from self._contrasts(number, [Pairing(number)], [Pairing(0)])

    def adaptation(self) -> Iterator[Contrast]:
        """Each variant's own players against the base's, both under that variant."""
        for number in range(1, len(self._variants)):
            yield from self._contrasts(number, [self._adapted(number)], [Pairing(number)])

    def interaction(self, number: int, parts: Sequence[int]) -> Iterator[Contrast]:
        """A combination against what the separate effects of its parts add up to."""
        bases = [Pairing(0)] * (len(parts) - 1)
        return self._contrasts(number, [self._adapted(number)], [*map(self._adapted, parts)], bases)

    def gap(self, measure: Measure, number: int, other: int) -> Estimate:
        plus, minus = self._adapted(number), self._adapted(other)
        found = self._difference(measure, [plus], [minus], span=1.0)
        before = pooled(self._read(minus, measure)).mean
        return self._with_own_error(found, before, measure, [number, other])

    def levels(self, *, adapted: bool = True) -> Iterator[tuple[str, Measure, Estimate]]:
        for number, name in enumerate(self._variants):
            for measure in self.measures:
                ratios = self._read(self._adapted(number) if adapted else Pairing(number), measure)
                if all(each.buckets for each in ratios):
                    level = estimate(pooled(ratios), share=measure.is_share)
                    level = with_training_luck(level, [ratios])
                    yield name, measure, bounded(level, pooled(ratios), share=measure.is_share)

    def _adapted(self, number: int) -> Pairing:
        return Pairing(number, number) if Pairing(number, number) in self._sums else Pairing(number)

    def _unadapted(self, number: int) -> Pairing:
        return Pairing(number) if Pairing(number) in self._sums else Pairing(number, number)

    def _contrasts(
        self,
        number: int,
        after: list[Pairing],
        before: list[Pairing],
        counted_twice: Sequence[Pairing] = (),
    ) -> Iterator[Contrast]:
        """`after` against `before`, where that is a sum of pairings less those `counted_twice`."""
        pairings = [*after, *before, *counted_twice]
        rule_sets = {pairing.rules for pairing in pairings}
        others = rule_sets - {0}
        same_play = not any(pairing.players for pairing in pairings) and all(
            map(self.same_cards, others)
        )
        same_hands = len(rule_sets) == 1 or all(map(self._same_hands, others))
        changed = {key for number in others for key in self._changed(number)}
        paired = len({self.seated(each).players for each in rule_sets}) == 1
        for measure in self.measures:
            exists = {bool(measure.applies(self.seated(each).rules)) for each in rule_sets}
            comparable = len(rule_sets) == 1 or all(self._comparable(n, measure) for n in others)
            known = all(
                ratio.buckets for pairing in pairings for ratio in self._read(pairing, measure)
            )
            if any(exists) and comparable and known:
                exact = (same_hands and measure.settled_by_the_deal) or (
                    same_play and self._cannot_differ(measure, changed, bool(counted_twice))
                )
                span = 0.0 if exact else 1.0
                change = self._difference(measure, [*after, *counted_twice], before, span)
                means = [
                    pooled(self._read(pairing, measure)).mean
                    for pairing in (*before, *counted_twice)
                ]
                base = sum(means[: len(before)]) - sum(means[len(before) :])
                change = self._with_own_error(change, base, measure, [*rule_sets])
                name = self._variants[number]
                yield Contrast(self.name, name, measure, paired, base, change, not all(exists))

    def _with_own_error(
        self, change: Estimate, before: float, measure: Measure, rule_sets: Sequence[int]
    ) -> Estimate:
        if not self._has_own_error or measure.settled_by_the_deal:
            return change
        first, *others = map(self.seated, rule_sets)
        if not any(calls_for_other_play(first, each) for each in others):
            return change
        after = before + (change.mean or 0)
        return with_own_error(change, measure.noticeable_between(before, after))

    def _changed(self, number: int) -> set[str]:
        """The settings that differ from the base's in a way that a simulation could meet."""
        base, other = self.seated(0), self.seated(number)
        changed = {key for key in differences(base.rules, other.rules) if SETTINGS[key].affects}
        return changed - {"scoring"} if points_comparable(base, other) else changed

    def _cannot_differ(self, measure: Measure, changed: set[str], is_interaction: bool) -> bool:
        """Whether no longer run could show a difference. Equal play so far does not prove that."""
        if not changed:
            return True
        if not (self._blind_to_pay and all(SETTINGS[k].affects == Affects.PAY for k in changed)):
            return False
        only_prices = all(SETTINGS[key].role is Role.STAKE for key in changed)
        # With only prices changed, every table has the base's caps.
        caps = (each for each in SETTINGS.values() if each.role is Role.CAP)
        no_cap = all(each.is_off(getattr(self.seated(0).rules, each.key)) for each in caps)
        prices_add = is_interaction and only_prices and no_cap
        return measure.topic in _OF_PLAY or (prices_add and measure.name == "paid_per_deal")

    def _difference(
        self, measure: Measure, plus: Sequence[Pairing], minus: Sequence[Pairing], span: float
    ) -> Estimate:
        def total(pairings: Sequence[Pairing]) -> Ratio:
            ratios = [pooled(self._read(pairing, measure)) for pairing in pairings]
            return ratios[0] if len(ratios) == 1 else weighted([(1, each) for each in ratios])

        # Sums over several table sizes go bucket by bucket too, which is sound if not as tight.
        paired = len(plus) > 1 or len({self.seated(a.rules).players for a in (*plus, *minus)}) == 1
        found = difference(total(plus), total(minus), paired=paired, span=span)
        games = (self._sums[each][0].table.sum("games").sum() for each in (*plus, *minus))
        if measure.fewest_games and min(games) < measure.fewest_games:
            return Estimate(found.mean)
        by_players: dict[int, list[list[tuple[float, Ratio]]]] = defaultdict(list)
        for sign, pairings in ((1.0, plus), (-1.0, minus)):
            for pairing in pairings:
                by_players[pairing.players].append(
                    [(sign, r) for r in self._read(pairing, measure)]
                )
        groups = ([*map(weighted, zip(*terms, strict=True))] for terms in by_players.values())
        return with_training_luck(found, groups)

    def _read(self, pairing: Pairing, measure: Measure) -> list[Ratio]:
        if (pairing, measure.name) not in self._ratios:
            self._ratios[pairing, measure.name] = [
                measure.ratio(each) for each in self._sums[pairing]
            ]
        return self._ratios[pairing, measure.name]

    def ranked(self, number: int) -> list[int]:
        """The strategies under this rule set, the best first."""
        return self._sums[self._adapted(number)][0].ranked

    def _same_hands(self, number: int) -> bool:
        """Whether the same shuffle deals the same hands, with the same bombs, as under the base."""

        def dealing(seated: Seated) -> tuple[object, ...]:
            rules = seated.rules
            sizes = seated.players, seated.decks, seated.hand_size, rules.deals_per_game
            return *sizes, rules.twos_in_pair_runs

        tables = (self._sums[self._unadapted(each)][0].table for each in (0, number))
        pocketed = any(table.sum("cheats").any() for table in tables)
        return not pocketed and dealing(self.seated(0)) == dealing(self.seated(number))

    def _comparable(self, number: int, measure: Measure) -> bool:
        if measure.needs_same == "scoring":
            return points_comparable(self.seated(0), self.seated(number))
        if measure.needs_same == "seats":
            ours, theirs = (self._sums[self._adapted(n)][0].best_seats for n in (0, number))
            return self.paired(number) and math.isclose(ours, theirs)
        return measure.needs_same is None or self.paired(number)

    def _same(self, number: int, counter: str) -> bool:
        """Whether each of the base's players has the base's count in every bucket."""
        played = self._sums[self._unadapted(number)]
        counts = (
            (base.entrants[entrant].by_key(counter), other.entrants[entrant].by_key(counter))
            for base, other in zip(self._sums[Pairing(0)], played, strict=False)
            for entrant in base.entrants
        )
        return all(
            ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)
            for ours, theirs in counts
        )

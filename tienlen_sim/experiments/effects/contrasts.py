"""Each variant against the base, at one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.effects.measures import (
    Measure,
    VariantSums,
    mean_standing,
    strategy_measures,
    table_measures,
)
from tienlen_sim.rules import Seated
from tienlen_sim.stats.estimate import Estimate, Ratio
from tienlen_sim.stats.intervals import difference, estimate

BASE = "base"

# Turns are left out: a rule that only adds forced passes has not come into play.
_OUTCOMES = ("place", "points", "shots", "courtesy_shots", "cheats", "frozen", "paid")


@dataclass(frozen=True)
class Contrast:
    """What one variant does to one measure at one table."""

    table: str
    variant: str
    measure: Measure
    paired: bool
    base: float
    change: Estimate
    # The measure exists under only one of the two rule sets, as shots do. It then changes by
    # 100% however little it matters.
    one_sided: bool
    real: bool = False  # whether it stands once all the comparisons are allowed for

    @property
    def value(self) -> float:
        """Under the variant."""
        return self.base + (self.change.mean or 0)

    @property
    def scale(self) -> float:
        """The larger of the two values. It puts measures of any unit on one axis."""
        return max(abs(self.base), abs(self.value)) or 1.0

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Sorts the largest first, and the real before those that may be luck."""
        return not self.real, self.one_sided, -abs(self.value - self.base) / self.scale


def points_comparable(base: Seated, other: Seated) -> bool:
    by_the_card = [table.rules.scoring == "cards_left" for table in (base, other)]
    return base.place_points == other.place_points and by_the_card[0] == by_the_card[1]


class TableEffects:
    """One table's games. Its rule sets are numbered from 0, which is the base."""

    def __init__(
        self, name: str, totals: Totals, variants: Sequence[int], strategies: Sequence[str]
    ) -> None:
        self.name = name
        self._totals, self._variants, self._strategies = totals, variants, strategies
        plan = totals.run.plan
        self._names = [variant.name for variant in plan.variants[: len(variants)]]
        self.entrants = plan.variants[variants[0]].entrants
        self._played = [
            VariantSums(
                totals.of(None, [n]), {each: totals.of([each], [n]) for each in self.entrants}
            )
            for n in variants
        ]

    def seated(self, number: int) -> Seated:
        return self._played[number].table.table

    def paired(self, number: int) -> bool:
        return self.seated(number).players == self.seated(0).players

    def same_cards(self, number: int) -> bool:
        """Whether every seat played the same cards in the same order as under the base rules."""
        return self.paired(number) and self._same(number, "play_digest")

    def came_into_play(self, number: int) -> bool:
        return not (self.same_cards(number) and all(self._same(number, c) for c in _OUTCOMES))

    def contrasts(self) -> Iterator[Contrast]:
        for number, name in enumerate(self._names[1:], 1):
            paired = self.paired(number)
            same_play, same_hands = self.same_cards(number), self._same_hands(number)
            for measure, ratios in self._ratios:
                # The same cards give the same counts, so a difference of zero is then exact.
                span = 0.0 if same_play or (same_hands and measure.settled_by_the_deal) else 1.0
                change = difference(ratios[number], ratios[0], paired=paired, span=span)
                if change.mean is not None and self._comparable(number, measure):
                    exists = {bool(measure.applies(self.seated(n).rules)) for n in (0, number)}
                    if any(exists):
                        base, one_sided = ratios[0].mean, not all(exists)
                        yield Contrast(self.name, name, measure, paired, base, change, one_sided)

    def levels(self) -> Iterator[tuple[str, Measure, Estimate]]:
        for number, name in enumerate(self._names):
            for measure, ratios in self._ratios:
                if ratios[number].buckets:
                    yield name, measure, estimate(ratios[number], share=measure.is_share)

    @cached_property
    def _ratios(self) -> list[tuple[Measure, list[Ratio]]]:
        measures = table_measures(played.table.table.rules for played in self._played)
        if len(self.entrants) > 1 and self._totals.buckets:
            measures += strategy_measures({n: self._strategies[n] for n in self._ranked()})
        return [(each, [each.ratio(played) for played in self._played]) for each in measures]

    def _ranked(self) -> list[int]:
        """By all the rule sets together: the base's luck alone would bias every difference."""

        def strength(entrant: int) -> float:
            return sum(mean_standing(played.entrants[entrant]).mean for played in self._played)

        return sorted(self.entrants, key=strength, reverse=True)

    def _same_hands(self, number: int) -> bool:
        """Whether the same shuffle deals the same hands, with the same bombs, as under the base."""

        def dealing(seated: Seated) -> tuple[object, ...]:
            rules = seated.rules
            sizes = seated.players, seated.decks, seated.hand_size, rules.deals_per_game
            return *sizes, rules.twos_in_pair_runs

        pocketed = any(self._played[n].table.sum("cheats").any() for n in (0, number))
        return not pocketed and dealing(self.seated(0)) == dealing(self.seated(number))

    def _comparable(self, number: int, measure: Measure) -> bool:
        if measure.needs_same == "scoring":
            return points_comparable(self.seated(0), self.seated(number))
        return measure.needs_same is None or self.paired(number)

    def _same(self, number: int, counter: str) -> bool:
        """Whether each entrant has the base's count in every bucket."""

        def same(entrant: int) -> bool:
            ours, theirs = (self._played[n].entrants[entrant].by_key(counter) for n in (0, number))
            return ours.keys() == theirs.keys() and all(
                np.array_equal(ours[key], theirs[key]) for key in ours
            )

        return all(map(same, self.entrants))

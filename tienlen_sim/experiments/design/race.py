"""The search. It sees only figures, which a function plays for it.

Single changes race first, then pairs, and so on. A race is a few heats, each on its own shuffles
and as long as all those before it, and only candidates that might still win go on. What the
changes did so far decides which combinations race next. Last, an audit on other shuffles strips
the leaders of every change that does not earn its place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from tienlen_sim.experiments.design.budget import BEST_SINGLES, HEATS, Budget, runners
from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.experiments.design.ranking import Scales, by_promise
from tienlen_sim.experiments.design.space import Candidate, Space
from tienlen_sim.experiments.effects.own_error import with_own_error
from tienlen_sim.stats.estimate import Estimate, Floats, Ratio
from tienlen_sim.stats.intervals import difference

# Plays these candidates on the shuffles of a heat, for so many blocks. For each of them it gives
# a ratio for each of the goal's measures, in at most BUCKETS buckets.
PlayHeat = Callable[[Sequence[Candidate], int, int], Sequence[Sequence[Ratio]]]

BUCKETS = 32

_BASE: Candidate = ()
_AUDIT = len(HEATS)  # the number of its shuffles
_DRAWS = 200
_HOPELESS = 0.02  # a smaller chance of being among the leaders ends a candidate's race
_UNKNOWN_EFFECT = 2  # in noticeable changes: the doubt about a change that cannot be played alone


class Shortlist(NamedTuple):
    leaders: list[Candidate]
    singles: list[Candidate]  # the best single changes
    raced: int  # how many rule sets


class Race:
    def __init__(self, space: Space, goal: Goal, budget: Budget, play: PlayHeat, seed: int) -> None:
        self._space, self._goal, self._budget, self._play = space, goal, budget, play
        self._ratios: dict[Candidate, dict[int, Sequence[Ratio]]] = defaultdict(dict)
        # Unlike NumPy's newer generators, this one never changes, and a resumed run must agree.
        self._chance = np.random.RandomState(divmod(seed, 2**32))
        # Every candidate takes the same, so what they owe to the same shuffles cancels out.
        self._luck = self._chance.standard_normal((BUCKETS * len(HEATS), _DRAWS))
        self._weights = self._chance.dirichlet(np.ones(len(goal.aims)), _DRAWS).T

    def search(self, changes: int) -> Shortlist:
        leaders = self._race(self._space.alone(), [])
        singles = leaders[:BEST_SINGLES]
        for size in range(2, changes + 1):
            leaders = self._race(self._combinations(size, leaders), leaders)
        raced = len(self._ratios) - 1
        return Shortlist(self._audited(leaders)[: self._budget.finalists], singles, raced)

    def _race(self, field: list[Candidate], leaders: list[Candidate]) -> list[Candidate]:
        """The new leaders, the best first. The old ones have played every heat already."""
        running, most = field, self._budget.leaders
        for heat in range(len(HEATS)):
            running = running[: runners(len(field), heat, most)]
            self._run_heat([_BASE, *running], heat)
            hopeful = self._hopeful([*leaders, *running], range(heat + 1))
            running = [each for each in hopeful if each not in leaders]
        return hopeful[:most]

    def _hopeful(self, field: Sequence[Candidate], heats: Sequence[int]) -> list[Candidate]:
        """Those that might be among the leaders, the most promising first.

        In a draw where a rival does better with the same settings or fewer, a candidate is out.
        """
        draws = np.array([self._draws(each, heats) for each in field])
        changes = np.array([len(each) for each in field])
        scales = self._scales(heats)
        ranks = scales.ranks(draws, changes)
        keys = [self._space.keys(each) for each in field]
        rivals = ([n for n, theirs in enumerate(keys) if theirs <= ours] for ours in keys)
        out = ranks > np.array([ranks[each].min(axis=0) for each in rivals])
        ranks = scales.ranks(draws, changes, out)
        chances = np.mean(~out & (ranks < self._budget.leaders), axis=1)
        first, *rest = by_promise(ranks, ~out)
        return [field[first], *(field[n] for n in rest if chances[n] >= _HOPELESS)]

    def _combinations(self, size: int, leaders: Sequence[Candidate]) -> list[Candidate]:
        """Half add a change to the leader, and the rest promise most if effects add up.

        A change may do nothing alone and much beside others, as a bad night has many causes.
        """
        space, scales = self._space, self._scales(range(len(HEATS)))
        effects = {each: self._effect(each) for each in self._ratios}
        alone = [
            effects[(number,)] if (number,) in effects else self._unknown_effect(scales)
            for number in range(len(space.singles))
        ]
        sums: dict[Candidate, list[tuple[Candidate, int]]] = defaultdict(list)
        for parent in (each for each in effects if len(each) == size - 1):
            taken = space.keys(parent)
            for number in (n for n, (key, _) in enumerate(space.singles) if key not in taken):
                sums[tuple(sorted((*parent, number)))].append((parent, number))
        if not sums:
            return []
        draws = np.array(
            [
                scales.base + sum(effects[parent] + alone[n] for parent, n in ways) / len(ways)
                for ways in sums.values()
            ]
        )
        found = list(sums)
        order = [found[n] for n in by_promise(scales.ranks(draws, np.full(len(found), size)))]
        leader, width = next((e for e in leaders if len(e) == size - 1), _BASE), self._budget.width
        grown = islice((e for e in order if {*leader} < {*e} and space.allows(e)), width // 2)
        return list(dict.fromkeys([*grown, *islice(filter(space.allows, order), width)]))[:width]

    def _effect(self, candidate: Candidate) -> Floats:
        heats = list(self._ratios[candidate])
        return np.asarray(self._draws(candidate, heats) - self._scales(heats).base)

    def _unknown_effect(self, scales: Scales) -> Floats:
        units = np.array([*map(scales.noticeable, range(len(scales.base)))])
        doubt = self._chance.standard_normal(scales.base.shape)
        return np.asarray(_UNKNOWN_EFFECT * units[:, None] * doubt)

    def _scales(self, heats: Iterable[int]) -> Scales:
        return Scales(self._goal, np.nan_to_num(self._draws(_BASE, heats)), self._weights)

    def _audited(self, leaders: Sequence[Candidate]) -> list[Candidate]:
        """The leaders, each without its spare changes. Luck may have won them the race."""
        blocks = 0
        while True:
            combined = (each for each in leaders if len(each) > 1)
            needed = {one: None for each in combined for one in (each, *self._space.simpler(each))}
            blocks = blocks or self._budget.audit_blocks(1 + len(needed))
            self._run_heat([_BASE, *needed] if needed else [], _AUDIT, blocks)
            simpler = list(dict.fromkeys(map(self._without_a_spare_change, leaders)))
            if simpler == leaders:
                return simpler
            leaders = simpler

    def _without_a_spare_change(self, candidate: Candidate) -> Candidate:
        as_good = [e for e in self._space.simpler(candidate) if not self._is_better(candidate, e)]
        return self._hopeful(as_good, [_AUDIT])[0] if as_good else candidate

    def _is_better(self, candidate: Candidate, simpler: Candidate) -> bool:
        """Clearly so in the audit: on an aim, or on a requirement that the simpler one fails."""
        ours, theirs = (self._ratios[each][_AUDIT] for each in (candidate, simpler))
        gaps: dict[str, Estimate] = {}
        levels: dict[str, float | None] = {}
        for measure, a, b in zip(self._goal.measures, ours, theirs, strict=True):
            gap, levels[measure.name] = difference(a, b), b.mean if b.buckets else None
            if gap.mean is not None:
                gap = with_own_error(gap, measure.noticeable_between(a.mean, b.mean))
            gaps[measure.name] = gap
        failed = (e for e in self._goal.requirements if not e.is_met_by(levels[e.measure.name]))
        return any(gaps[aim.measure.name].sign == aim.sign for aim in self._goal.aims) or any(
            gaps[each.measure.name].sign == each.sign for each in failed
        )

    def _run_heat(self, field: Iterable[Candidate], heat: int, blocks: int | None = None) -> None:
        if new := [each for each in field if heat not in self._ratios[each]]:
            played = self._play(new, heat, blocks or self._budget.first_heat * HEATS[heat])
            for candidate, ratios in zip(new, played, strict=True):
                self._ratios[candidate][heat] = ratios

    def _draws(self, candidate: Candidate, heats: Iterable[int]) -> Floats:
        """[measure, draw], by a multiplier bootstrap over the buckets of these heats."""
        draws = np.full((len(self._goal.measures), _DRAWS), np.nan)
        played = (self._ratios[candidate][heat] for heat in heats)
        for number, parts in enumerate(zip(*played, strict=True)):
            amounts = np.concatenate([each.amounts for each in parts])
            whole = Ratio(amounts, np.concatenate([each.bases for each in parts]), 0)
            if whole.buckets:
                pulls = whole.residuals[:, None] * self._luck[: len(amounts)]
                draws[number] = whole.mean + pulls.sum(axis=0)
        return draws

"""Plays a race's heats as rounds, and reads the goal's measures from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.design.budget import games_at_tables
from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.experiments.design.plans import at_both_tables
from tienlen_sim.experiments.design.race import BUCKETS
from tienlen_sim.experiments.design.space import Candidate, Space
from tienlen_sim.experiments.effects.ratios import VariantSums
from tienlen_sim.runs.costs import block_cost
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Run
from tienlen_sim.stats.estimate import Ratio

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

MOST_IN_A_ROUND = 12  # rule sets. Each holds some megabytes while it is played
_SHARD_SECONDS = 0.3  # with so many variants, a shorter shard would be mostly overhead


class Heats:
    def __init__(self, rounds: "Rounds", space: Space, goal: Goal) -> None:
        self._rounds, self._space, self._goal = rounds, space, goal
        # The first round counts all that `effects` does, and the others only what the goal read
        # from that. Every round's totals stay in memory, and some counters slow the games.
        self._counters = rounds.plan.counters or ()

    def play(self, field: Sequence[Candidate], heat: int, blocks: int) -> list[list[Ratio]]:
        ratios: list[list[Ratio]] = []
        for start in range(0, len(field), MOST_IN_A_ROUND):
            some = field[start : start + MOST_IN_A_ROUND]
            totals = _NotedTotals(self._rounds.play(self._plan(some, heat, blocks)))
            ratios += self._measured(totals, len(some))
            self._counters = tuple(each for each in self._counters if each in totals.read)
        return ratios

    def _plan(self, field: Sequence[Candidate], heat: int, blocks: int) -> Plan:
        """Every rule set at the main table, and then at the mixed one, as far as the goal needs."""
        whole, (main, mixed) = self._rounds.plan, games_at_tables(self._goal)
        variants = at_both_tables(whole, [*map(self._space.change, field)])
        needed = variants[: len(field)] * bool(main) + variants[len(field) :] * bool(mixed)
        plan = replace(
            whole,
            kind="design heat",
            # Shuffles 0 are those of the final, and of `effects` with this seed.
            variants=tuple(replace(each, shuffles=1 + heat) for each in needed),
            blocks=blocks,
            options={},
            counters=self._counters,
            buckets=BUCKETS,
        )
        return replace(plan, shard_blocks=max(round(_SHARD_SECONDS / block_cost(plan)), 1))

    def _measured(self, totals: Totals, rule_sets: int) -> Iterator[list[Ratio]]:
        variants, measures = totals.run.plan.variants, self._goal.measures

        def played(variant: int) -> VariantSums:
            sides = {each: totals.of([each], [variant]) for each in variants[variant].entrants}
            return VariantSums(totals.of(None, [variant]), sides)

        for number in range(rule_sets):
            main, mixed = played(number), played(len(variants) - rule_sets + number)
            yield [each.ratio(mixed if each.needs_unlike_players else main) for each in measures]


class _NotedTotals(Totals):
    """Notes which counters are read."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.read = {"deals", "play_digest"}  # every run needs these

    def rows(self, counter: str) -> pl.DataFrame:
        self.read.add(counter)
        return super().rows(counter)

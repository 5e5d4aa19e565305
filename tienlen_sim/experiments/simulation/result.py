"""What a simulation found."""

from collections import Counter
from functools import cached_property
from typing import Any, ClassVar

import polars as pl

from tienlen_sim.drivers.counting.counters import score_step
from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.given_hands import first_hand
from tienlen_sim.experiments.common.own_metrics import metric_options, own_metrics
from tienlen_sim.experiments.common.result import Result, play_alike
from tienlen_sim.experiments.common.tables import LazyTables
from tienlen_sim.experiments.common.totals import Sums
from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.simulation import figures
from tienlen_sim.experiments.simulation.findings import findings
from tienlen_sim.experiments.simulation.positions import opener_makers, position_makers

ALL_SEATS = "all seats"
_MOST_NAMES_IN_A_TITLE = 4


class Simulation(Result):
    """The result of `simulate`."""

    kind = "simulate"
    _CAPTIONS: ClassVar = figures.CAPTIONS
    _SHOWN_IN_NOTEBOOKS = ("points", "positions", "bombs_dealt")

    @property
    def title(self) -> str:
        if len(self.strategies) > _MOST_NAMES_IN_A_TITLE:
            return f"A table of {len(self.strategies)} strategies"
        seats = [name if n == 1 else f"{n} × {name}" for name, n in self._seats.items()]
        return f"A table of {series(seats)}"

    @property
    def par(self) -> float:
        """The table's mean points per deal."""
        return self._everyone.par

    @property
    def alike(self) -> bool:
        """Whether all seats play alike, so that only position and cards tell them apart."""
        return play_alike(self._plan.entrants)

    def lazy_tables(self) -> LazyTables:
        """As `tables`, for a reader who needs only some."""
        return self._lazy

    def pooled_tables(self) -> LazyTables:
        """The tables that go by strategy, over all the seats together."""
        return self._pooled

    def rows_left_out(self) -> dict[str, dict[str, float]]:
        """By own metric and strategy, the share of rows that are null or not finite, if any are."""
        shares = {
            metric.name: {
                name: 1 - tally.sum(metric.stored_as, 1).sum() / tally.sum("deals").sum()
                for name, tally in self._sides.items()
            }
            for metric in own_metrics(self._plan)
            if self.blocks
        }
        return {name: share for name, share in shares.items() if any(share.values())}

    def captions(self) -> dict[str, str]:
        captions = super().captions()
        if not self.alike and self.rules.later_leader == "winner":
            for name in ("opener_edge", "opener_wins"):
                captions[name] += " Winners open, so at a mixed table this measures skill too."
        step = score_step(self.rules, self.players)
        captions["game_scores"] += f" Totals are rounded to the nearest {step:g}."
        return captions

    @cached_property
    def _lazy(self) -> LazyTables:
        makers = figures.by_strategy(self._sides, self._seats)
        by_position = position_makers(self._everyone) if self.alike else {}
        return LazyTables(makers | by_position | opener_makers(self._everyone))

    @cached_property
    def _pooled(self) -> LazyTables:
        everyone = {ALL_SEATS: self._everyone}
        return LazyTables(figures.by_strategy(everyone, {ALL_SEATS: self.players}))

    @cached_property
    def _everyone(self) -> Sums:
        return self._totals.of()

    @property
    def _seats(self) -> dict[str, int]:
        taken = Counter(self._lineup)
        return {name: taken[index] for index, name in enumerate(self.strategies)}

    def _arguments(self) -> list[str]:
        return [*self._lineup_as_typed(), *metric_options(self._plan)]

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        return dict(self._lazy)

    def _summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "strategies": [
                {"name": entry.name, "seats": seats} | figures.json_of(self._lazy, name)
                for entry, (name, seats) in zip(
                    self._plan.entrants, self._seats.items(), strict=True
                )
            ]
        }
        if left_out := self.rows_left_out():
            summary["rows_left_out"] = left_out
        if self.alike:
            summary["position_places"] = [
                tables.as_json(self._lazy["position_places"], position=position)
                for position in range(self.players)
            ]
        return summary

    def _findings(self) -> list[str]:
        found = findings(self._sides, self._everyone, alike=self.alike)
        if about_a_hand := [*first_hand(self.given_hands)]:
            # What an opener, a 2 or a bomb seems to be worth would only be these hands' worth.
            return about_a_hand + found[: not self.alike]
        return found

    def _method(self) -> list[str]:
        if self._plan.games_per_block == 1:
            return []
        paragraph = (
            "Within a block the strategies change seats, so each plays every seat's cards "
            "equally often."
        )
        gains = [
            f"{gain:.1f} for {name}"
            for name, tally in self._sides.items()
            if self._seats[name] == 1 and (gain := figures.rotation_gain(tally))
        ]
        if gains:
            paragraph += (
                " Against as many separately shuffled games, that divided the variance of "
                f"points per deal by {series(gains)}."
            )
        return [paragraph]

"""Reads a run's totals as arrays with one sum for each bucket of blocks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import polars as pl

from tienlen_sim.rules import Rules, Seated, has_payments
from tienlen_sim.runs.run import Run
from tienlen_sim.stats.estimate import Floats, Ratio

_CHECKPOINTS = 40
_COLUMNS = ("entrant", "variant", "key", "bucket", "value")


def seats_can_tie(rules: Rules) -> bool:
    """If not, every deal gives out each place and its points exactly once."""
    cut_short = rules.deal_ends == "first_out" or rules.finish_on_twos == "forbidden"
    return cut_short or rules.frozen or bool(rules.instant_wins)


class Totals:
    """Everything that a run counted."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.buckets = -(-run.blocks // run.bucket_width)
        frame = run.totals()
        self._nothing = frame.clear()
        self._counters = {
            name: rows for (name,), rows in frame.partition_by("counter", as_dict=True).items()
        }

    def of(
        self, entrants: Iterable[int] | None = None, variants: Iterable[int] | None = None
    ) -> Sums:
        """The totals of some entrants in some variants; by default, of all."""
        plan = self.run.plan
        chosen = tuple(range(len(plan.variants)) if variants is None else variants)
        seated = {entrant for index in chosen for entrant in plan.variants[index].entrants}
        counted = seated if entrants is None else set(entrants)
        first = plan.variants[chosen[0]]
        table = first.rules.for_table(first.players)
        return Sums(self, tuple(sorted(counted)), chosen, table, whole_table=counted >= seated)

    def rows(self, counter: str) -> pl.DataFrame:
        return self._counters.get(counter, self._nothing)

    def checkpoints(self) -> list[tuple[int, int]]:
        """(buckets, blocks) at points of the run that are evenly spaced on a log scale."""
        if not self.buckets:
            return []
        spaced = np.geomspace(1, self.buckets, _CHECKPOINTS).round().astype(int)
        counts = sorted(set(spaced.tolist()))  # `np.unique` would import all of `numpy.ma`
        return [(n, min(n * self.run.bucket_width, self.run.blocks)) for n in counts]


@dataclass(frozen=True, eq=False)
class Sums:
    """The totals of some seats, added up. `counters.py` says what each counter counts."""

    totals: Totals
    entrants: tuple[int, ...]
    variants: tuple[int, ...]
    table: Seated
    whole_table: bool
    _read: dict[str, dict[int, Floats]] = field(default_factory=dict, repr=False)

    @property
    def par(self) -> float:
        return self.table.par

    @property
    def can_lose_points(self) -> bool:
        rules = self.table.rules
        paying = rules.scoring == "cards_left" or has_payments(rules)
        return paying or min(self.table.place_points) < 0

    @property
    def points_span(self) -> float:
        """From the worst place's points to the best's."""
        points = self.table.place_points
        return max(points) - min(points) or self.table.hand_size

    @property
    def points_follow_places(self) -> bool:
        """Whether a better place always scores more, and an equal place the same."""
        falling = all(a > b for a, b in pairwise(self.table.place_points))
        return falling and not has_payments(self.table.rules)

    @property
    def knows_who_outscored(self) -> bool:
        """Release 1.0.0 counted who finished ahead, which only some rules pay for."""
        return self.points_follow_places or self.totals.rows("ahead_of").is_empty()

    def outscored(self, other: int) -> Floats:
        """How often a seat of these scored more in a deal than a seat of the entrant `other`.

        Equal points count a half. All zeros where that is not known.
        """
        if not self.knows_who_outscored:
            return np.zeros(self.totals.buckets)
        return self.sum("outscored", other) + self.sum("ahead_of", other)

    def at_par(self) -> Sums:
        """The points and places of a strategy among its own kind, over as many deals as these.

        They follow from symmetry, provided that seats cannot tie.
        """
        deals, players = self.sum("deals"), self.table.players
        places = dict.fromkeys(range(players), deals / players)
        known = {"deals": {0: deals}, "points": {0: self.par * deals}, "place": places}
        return Sums(self.totals, (), self.variants, self.table, True, known)

    def by_key(self, counter: str) -> dict[int, Floats]:
        """The sums for each key that occurred, in the order of the keys."""
        if counter not in self._read:
            # In NumPy: `effects` makes thousands of these, and a query costs a millisecond.
            rows = {each.name: each for each in self.totals.rows(counter).iter_columns()}
            entrant, variant, key, bucket, value = (rows[name].to_numpy() for name in _COLUMNS)
            ours = np.isin(entrant, self.entrants) & np.isin(variant, self.variants)
            keys, slots = np.unique(key[ours], return_inverse=True)
            sums = np.zeros((len(keys), self.totals.buckets))
            np.add.at(sums, (slots, bucket[ours]), value[ours])
            self._read[counter] = dict(zip(keys.tolist(), sums, strict=True))
        return self._read[counter]

    def sum(self, counter: str, keys: int | Iterable[int] | None = None) -> Floats:
        """A counter in each bucket, over one key, several, or all."""
        sums = self.by_key(counter)
        wanted = sums if keys is None else [keys] if isinstance(keys, int) else keys
        return sum((sums[key] for key in wanted if key in sums), np.zeros(self.totals.buckets))

    def ratio(self, amounts: Floats, bases: Floats, *, signed: bool = False) -> Ratio:
        """It is `signed` if an amount could be negative, as a lead over par can."""
        return Ratio(amounts, bases, self.totals.run.blocks, signed)

    def per(self, counter: str, base: str, keys: int | Iterable[int] | None = None) -> Ratio:
        """`counter` for each one of `base`: `tally.per("chops", "deals")`."""
        signed = counter == "points" and self.can_lose_points
        return self.ratio(self.sum(counter, keys), self.sum(base), signed=signed)

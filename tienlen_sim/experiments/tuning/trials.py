"""The games that judge a candidate: alone among each opponent, and each opponent alone among it.

Judged in one direction only, a search finds strategies that exploit a table of the opponent and
lose to a single one.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tienlen_sim.experiments.common.totals import Sums, Totals
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant
from tienlen_sim.runs.seating import Listed
from tienlen_sim.stats.estimate import Ratio

Table = tuple[int, ...]

_BUCKETS = 32  # enough for a generation's interval, and cheap to store


class Trial(NamedTuple):
    """One direction against one opponent. The pool's entrants come first in every round."""

    opponent: int
    alone: bool  # whether the lone seat is the candidate's

    def tables(self, candidate: int, players: int) -> list[Table]:
        lone, rest = (candidate, self.opponent) if self.alone else (self.opponent, candidate)
        seats = range(players)
        return [tuple(lone if seat == chosen else rest for seat in seats) for chosen in seats]


def trials(opponents: int, players: int) -> list[Trial]:
    directions = (True, False) if players > 2 else (True,)
    return [Trial(opponent, alone) for opponent in range(opponents) for alone in directions]


def generation_plan(whole: Plan, number: int, candidates: Sequence[EntrantRecord]) -> Plan:
    """A variant for each candidate, all on the same shuffles."""
    pool, table = whole.entrants[1:], whole.variants[0]
    each = trials(len(pool), table.players)
    variants = (
        Variant(f"candidate {index}", table.rules, _seating(each, len(pool) + index, table.players))
        for index in range(len(candidates))
    )
    return Plan(
        "tune generation",
        round_seed(whole.seed, number),
        (*pool, *candidates),
        tuple(variants),
        whole.options["generation_blocks"],
        keep="totals",
        counters=("points", "deals"),
        buckets=_BUCKETS,
    )


def confirmation_plan(whole: Plan, tuned: EntrantRecord) -> Plan:
    """A variant for each trial of the starting values, then for each of the tuned ones."""
    (start, *pool), table = whole.entrants, whole.variants[0]
    variants = (
        Variant(f"{side} {index}", table.rules, _seating([trial], entrant, table.players))
        for entrant, side in enumerate(("start", "tuned"), len(pool))
        for index, trial in enumerate(trials(len(pool), table.players))
    )
    return Plan(
        "tune confirmation",
        round_seed(whole.seed, whole.options["generations"]),
        (*pool, start, tuned),
        tuple(variants),
        whole.options["confirmation_blocks"],
        keep="totals",
        counters=("points", "deals", "cheats"),
    )


def edge(totals: Totals, variants: Iterable[int], opponents: int) -> Ratio:
    """The points above par that the candidates' seats together take from a deal.

    What three seats gain the fourth loses, so this is the mean of the candidate's lead over par
    when it is alone and the opponent's shortfall when that is alone.
    """
    chosen = list(variants)
    own: Sums = totals.of(range(opponents, len(totals.run.plan.entrants)), chosen)
    deals = totals.of(None, chosen).sum("deals") / own.table.players
    return own.ratio(own.sum("points") - own.par * own.sum("deals"), deals, signed=True)


def round_seed(seed: int, number: int) -> int:
    """Hashed, so that no round shares its shuffles with a run under a seed that someone types."""
    return int.from_bytes(hashlib.sha256(f"tune {seed} {number}".encode()).digest()[:6])


def _seating(chosen: Iterable[Trial], candidate: int, players: int) -> Listed:
    return Listed(tuple(table for trial in chosen for table in trial.tables(candidate, players)))

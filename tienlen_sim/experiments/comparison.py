"""Is A better than B, by how much, and how sure is that?"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from statistics import fmean
from typing import Any, ClassVar

import polars as pl

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common import tables
from tienlen_sim.experiments.common.metrics import FIRST_PLACES, POINTS, Metric
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, enter
from tienlen_sim.experiments.common.result import Result, play_alike
from tienlen_sim.experiments.common.tables import table
from tienlen_sim.experiments.common.totals import Sums, seats_can_tie
from tienlen_sim.experiments.common.wording import figure, series
from tienlen_sim.rules import DEFAULT_PRESET, Rules, Seated
from tienlen_sim.runs.costs import declared_cost
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant
from tienlen_sim.runs.run import Folder, Run
from tienlen_sim.runs.seating import MOST_SEATS_TO_PERMUTE, Lineup
from tienlen_sim.runs.shards import SHORTEST_SHARD, has_unknown_pace
from tienlen_sim.stats import decisions
from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.intervals import difference

DEFAULT_MARGIN = 0.01  # points per deal
A, B, FIELD = range(3)  # the entrants


def compare(
    a: StrategyLike,
    b: StrategyLike,
    *,
    field: StrategyLike | None = None,
    margin: float = DEFAULT_MARGIN,
    until_decided: bool = False,
    deal: str | Path | None = None,
    rules: str | Path | Rules | None = None,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
    keep: str = "rows",
    on_fault: str = "stop",
) -> "Comparison":
    """Play `a` against `b`, or each of them in turn against a `field`.

    A difference within `margin` points per deal is called equivalent. With `until_decided` the
    run stops at its verdict, and `games` is the most that it may play. With a `deal` file,
    every game has its hands, and its rules unless others are given.
    """
    asked = Conditions(
        DEFAULT_PRESET if rules is None else rules, players, games, seed, keep, on_fault
    )
    asked = asked.dealing(deal, rules)
    plan = plan_comparison(a, b, asked, field=field, margin=margin, until_decided=until_decided)
    return Comparison.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_comparison(
    a: StrategyLike,
    b: StrategyLike,
    asked: Conditions,
    *,
    field: StrategyLike | None = None,
    margin: float = DEFAULT_MARGIN,
    until_decided: bool = False,
) -> Plan:
    if not isinstance(margin, Real) or not 0 <= margin < math.inf:
        raise BadInput(f"The margin is 0 or more points per deal, not {margin!r:.40}.")
    seated = asked.table()
    entrants = enter([a, b] if field is None else [a, b, field])
    variants = _head_to_head(seated) if field is None else _against_a_field(seated, entrants)
    options = {
        "margin": float(margin),
        "until_decided": bool(until_decided),
        # A slow strategy gets few blocks, so its confidence sequence should be tight early.
        "early": any(entry.slow for entry in entrants),
    }
    plan = asked.plan("compare", entrants, variants, **options)
    if until_decided:
        # A run stops only between shards, and a generous cap should not put off its first look.
        cost = sum(
            each.rows_per_block * fmean(declared_cost(entrants[n]) for n in each.entrants)
            for each in variants
        )
        return replace(
            plan, shard_blocks=math.ceil(SHORTEST_SHARD / cost), shards_grow=has_unknown_pace(plan)
        )
    return plan


def _head_to_head(table: Seated) -> list[Variant]:
    """Luck cancels within each mix, so a second mix learns most from other cards."""
    seats = table.players
    return [
        Variant(f"{n} against {seats - n}", table.rules, Lineup((A,) * n + (B,) * (seats - n)), mix)
        for mix, n in enumerate(_mixes(seats))
    ]


def _against_a_field(table: Seated, entrants: Sequence[EntrantRecord]) -> list[Variant]:
    """A side that is the field itself scores par, and plays only if ties leave its places open."""
    lineups = {side: (side, *[FIELD] * (table.players - 1)) for side in (A, B)}
    for side in (B, A):
        if play_alike([entrants[side], entrants[FIELD]]):
            lineups[side] = (side,) * table.players  # one game, where every seat counts
            if not seats_can_tie(table.rules):
                del lineups[side]
            break
    return [
        Variant(f"{'AB'[side]} against the field", table.rules, Lineup(lineup))
        for side, lineup in lineups.items()
    ]


def _mixes(players: int) -> list[int]:
    """How many seats A takes at each table. Each has its mirror image, so neither side gains."""
    return sorted({1, players // 2, players - players // 2, players - 1})


class Comparison(Result):
    """The result of `compare`. Every difference is A minus B."""

    kind = "compare"
    _CAPTIONS: ClassVar = {
        **tables.CAPTIONS,
        "differences": "A minus B, over all tables.",
        "mixes": "A minus B in points per deal, by how many seats each side held.",
        "convergence": "A minus B in points per deal, as estimated after the first so many games.",
    }
    _SHOWN_IN_NOTEBOOKS = ("differences", "mixes", "points")

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.margin: float = run.plan.options["margin"]
        self._watched: bool = run.plan.options["until_decided"]
        self._early: bool = run.plan.options.get("early", False)  # release 1.0.0 had no such thing
        self.a, self.b, *field = self.strategies
        self.field: str | None = field[0] if field else None

    @classmethod
    def stop_rule(cls, plan: Plan) -> Callable[[Run], bool] | None:
        if plan.options["until_decided"]:
            return lambda so_far: cls(so_far).verdict != "undecided"
        return None

    @property
    def strategies(self) -> list[str]:
        names = [entry.name for entry in self._plan.entrants]
        roles = zip(names, ("A", "B", "field"), strict=False)
        return [name if names.count(name) == 1 else f"{name} ({role})" for name, role in roles]

    @property
    def title(self) -> str:
        field = f", each in a field of {self._plan.entrants[FIELD].name}" if self.field else ""
        return f"{self.a} compared with {self.b}{field}"

    @property
    def verdict(self) -> decisions.Conclusion:
        """`a`, `b`, `equivalent` or `undecided`."""
        return decisions.verdict(self._lead, self.margin)

    @cached_property
    def _unplayed(self) -> int | None:
        """The side that has no games, because it is the field itself."""
        seated = {entrant for variant in self._plan.variants for entrant in variant.entrants}
        return next((side for side in (A, B) if side not in seated), None)

    @cached_property
    def _sides(self) -> dict[str, Sums]:
        sums = [self._totals.of([entrant]) for entrant in range(len(self.strategies))]
        if self._unplayed is not None:
            sums[self._unplayed] = sums[B if self._unplayed == A else A].at_par()
        return dict(zip(self.strategies, sums, strict=True))

    @cached_property
    def _lead(self) -> Estimate:
        return self._difference(POINTS)

    def _difference(
        self,
        metric: Metric,
        *,
        mix: int | None = None,
        upto: tuple[int, int] | None = None,
        alpha: float = ALPHA,
    ) -> Estimate:
        """Over all tables or one `mix`; over the whole run or `upto` a checkpoint."""
        tallies = [self._sides[self.a], self._sides[self.b]]
        if mix is not None:
            tallies = [self._totals.of([side], [mix]) for side in (A, B)]
        buckets, blocks = upto or (self._totals.buckets, self.blocks)
        a, b = (metric.ratio(tally).first(buckets, blocks) for tally in tallies)
        span = 0.0 if play_alike(self._plan.entrants[:FIELD]) else max(map(metric.span, tallies))
        found = difference(a, b, span=span, alpha=alpha)
        if self._watched:
            return decisions.at_any_time(found, blocks, alpha, early=self._early)
        return found

    @property
    def _tables_of_both(self) -> list[tuple[int, Variant, int]]:
        """Each mix's index, its variant and A's seats. With a field the two never meet."""
        mixes = [] if self.field else _mixes(self.players)
        return [(index, self._plan.variants[index], seats) for index, seats in enumerate(mixes)]

    def _arguments(self) -> list[str]:
        a, b, *field = (entry.as_typed for entry in self._plan.entrants)
        words = [a, b, *(["--field", *field] if field else [])]
        if self.margin != DEFAULT_MARGIN:
            words += ["--margin", str(self.margin)]
        return words + ["--until-decided"] * self._watched

    def _make_tables(self) -> dict[str, pl.DataFrame]:
        overall = ((m.name, m.label, self._difference(m)) for m in (POINTS, FIRST_PLACES))
        made = {"differences": table(overall, metric=str, label=str)}
        if not self.field:
            mixes = (
                (variant.name, seats, self.players - seats, self._difference(POINTS, mix=index))
                for index, variant, seats in self._tables_of_both
            )
            made["mixes"] = table(mixes, mix=str, a_seats=int, b_seats=int)
        history = (
            (blocks * self._plan.games_per_block, self._difference(POINTS, upto=(buckets, blocks)))
            for buckets, blocks in self._totals.checkpoints()
        )
        return made | {
            "points": tables.points(self._sides),
            "places": tables.places(self._sides),
            "convergence": table(history, games=int),
        }

    def _summary(self) -> dict[str, Any]:
        names = [entry.name for entry in self._plan.entrants]
        mixes = self._tables.get("mixes", table([], a_seats=int, b_seats=int))
        return {
            "a": names[A],
            "b": names[B],
            "field": names[FIELD] if self.field else None,
            "margin": self.margin,
            "until_decided": self._watched,
            "verdict": self.verdict,
            "difference": self._lead.as_json(),
            "first_places_difference": self._difference(FIRST_PLACES).as_json(),
            "games_to_decide": self._games_to_decide(),
            "mixes": mixes.select("a_seats", "b_seats", difference=tables.ESTIMATE).to_dicts(),
            "mixes_disagree": bool(self._disagreement()),
            "strategies": [
                {"name": name} | tables.standing_json(self._tables, label)
                for name, label in zip(names, self.strategies, strict=True)
            ],
        }

    def _games_to_decide(self) -> int | None:
        growth = decisions.growth_to_decide(self._lead, self.margin)
        if self.verdict != "undecided" or growth is None:
            return None
        return int(float(f"{growth * self.games:.2g}"))

    def _findings(self) -> list[str]:
        wins = self._difference(FIRST_PLACES)
        gap = figure(wins, signed=True, scale=100)
        return [
            self._verdict_sentence(),
            f"In the share of deals won, {self.a} minus {self.b} is {gap} percentage points.",
        ]

    def _verdict_sentence(self) -> str:
        gap = f"{figure(self._lead, signed=True)} points per deal"
        if self.verdict == "a":
            return f"{self.a} is better than {self.b}, by {figure(self._lead)} points per deal."
        if self.verdict == "b":
            return f"{self.b} is better than {self.a}, by {figure(-self._lead)} points per deal."
        if self.verdict == "equivalent":
            return (
                f"{self.a} and {self.b} are equivalent: the difference of {gap} "
                f"lies within the margin of {self.margin:g}."
            )
        needed = self._games_to_decide()
        advice = f" If that gap holds, about {needed:,} games would settle it." if needed else ""
        return f"Undecided: {self.a} minus {self.b} is {gap}.{advice}"

    def _disagreement(self) -> list[str]:
        """What each mix decides, if they do not all decide the same."""
        mixes = self._tables_of_both
        said = {"a": f"favours {self.a}", "b": f"favours {self.b}", "equivalent": "is level"}
        decided = {}
        for index, variant, _ in mixes:
            found = self._difference(POINTS, mix=index, alpha=ALPHA / len(mixes))
            if (verdict := decisions.verdict(found, self.margin)) in said:
                decided[variant.name] = said[verdict]
        if len(set(decided.values())) < 2:
            return []
        return [f"{mix} {outcome}" for mix, outcome in decided.items()]

    def _notes(self) -> list[str]:
        if self._lead.mean == self._lead.error == 0 and self._lead.unseen:
            return [
                f"{self.a} and {self.b} never differed: they scored the same in every block. "
                "The interval allows for a difference too rare to have come up yet."
            ]
        if outcomes := series(self._disagreement()):
            return [f"The mixes disagree, so which is better depends on the table: {outcomes}."]
        return []

    def _method(self) -> Iterator[str]:
        if self._unplayed is not None:
            idle, other = ("A", "B") if self._unplayed == A else ("B", "A")
            yield (
                f"{idle} is the field itself, so it scores par and takes each place equally often, "
                f"and need not play. In each block {other} takes every seat, with the same cards."
            )
        elif self.field and any(FIELD not in each.entrants for each in self._plan.variants):
            yield (
                "One side is the field itself, so in each block it plays one game in all the "
                "seats. The other takes every seat in turn, with the same cards."
            )
        elif self.field:
            yield "In each block A and B take turns in every seat, with the same cards and field."
        elif self.players <= MOST_SEATS_TO_PERMUTE:
            yield "Each block plays every seating that holds both A and B."
        else:
            mixes = series([variant.name for variant in self._plan.variants])
            yield f"Each block plays {mixes}, each in every rotation of a random order of seats."
        if any(variant.shuffles for variant in self._plan.variants):
            yield "Each mix of seats has shuffles of its own, which all its seatings share."
        yield (
            "The difference is A's points per deal over all its seats minus B's, paired block by "
            f"block. If its whole interval lies within {self.margin:g} of zero the two are "
            "equivalent. Otherwise a side is better if the interval excludes zero."
        )
        if len(self._tables_of_both) > 1:
            yield (
                "That difference is usually smaller than the gap within any one mix, because most "
                "of a side's seats are at tables where it also plays against itself."
            )
        if self._watched:
            yield (
                "The run could stop at its verdict, so the intervals of differences are "
                "confidence sequences: wider than usual, and valid wherever it stopped."
            )

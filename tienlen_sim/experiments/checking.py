"""Trying a strategy out: is it legal, repeatable, fast and strong?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from tienlen_sim.errors import StrategyFailed
from tienlen_sim.experiments.common.metrics import POINTS
from tienlen_sim.experiments.common.planning import (
    StrategyLike,
    choose_games,
    choose_seed,
    enter,
)
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.rules import DEFAULT_PRESET, PRESETS, Rules, load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant, blocks_for
from tienlen_sim.runs.progress import OverallProgress
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.runner import Runner
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.runs.shards import with_shard_size
from tienlen_sim.shell import command
from tienlen_sim.stats.estimate import MIN_BLOCKS, Estimate

PLAIN_GAMES = 10_000  # by default, so that a check in plain Python takes seconds
TABLE_SIZES = (2, 3, 4, 8)  # two decks and a short hand at the last
RIVALS = ("random", "greedy", "planner")

_SEATS = 4  # of the tables that measure strength and speed
_USUAL_RIVAL = "greedy"


@dataclass(frozen=True)
class Tryout:
    """The strategy and one rival at a table, where one of the two sits alone."""

    rules: str
    players: int
    rival: str
    alone: bool  # whether the lone seat is the strategy's
    par: float
    points: Estimate  # of the lone seat, per deal
    deals_per_second: float | None = None
    repeats: bool | None = None  # None if it was played only once, or failed
    failure: str | None = None

    @property
    def above_par(self) -> Estimate:
        ends = self.points.mean, self.points.low, self.points.high
        mean, low, high = (None if end is None else end - self.par for end in ends)
        return Estimate(mean, low, high)

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules,
            "players": self.players,
            "opponent": self.rival,
            "alone": "strategy" if self.alone else "opponent",
            "par": self.par,
            "points_per_deal": self.points.as_json(),
            "repeatable": self.repeats,
            "failure": self.failure,
        }


@dataclass(frozen=True)
class Check:
    strategy: EntrantRecord
    seed: int
    tables: list[Tryout]  # under each preset, at each size
    matches: list[Tryout]  # against each rival, in both directions

    @property
    def failures(self) -> list[Tryout]:
        return [trial for trial in self.tables + self.matches if trial.failure]

    @property
    def repeatable(self) -> bool | None:
        """None if no table could be played to its end."""
        played = [trial.repeats for trial in self.tables if trial.repeats is not None]
        return all(played) if played else None

    @property
    def passed(self) -> bool:
        return not self.failures and bool(self.repeatable)

    @property
    def deals_per_second(self) -> float | None:
        """With one seat among greedy ones."""
        timed = (each for each in self.matches if each.alone and each.rival == _USUAL_RIVAL)
        return next(timed).deals_per_second

    def beats(self, rival: str) -> bool:
        """Whether it is clearly above par alone, and the rival clearly below par alone."""
        met = (trial for trial in self.matches if trial.rival == rival)
        return all(trial.above_par.sign == (1 if trial.alone else -1) for trial in met)

    def summary(self) -> dict[str, Any]:
        return {
            "strategy": self.strategy.name,
            "seed": self.seed,
            "legal": not self.failures,
            "repeatable": self.repeatable,
            "compiled": self.strategy.compiled,
            "deals_per_second": self.deals_per_second,
            "tables": [trial.as_json() for trial in self.tables],
            "strength": [trial.as_json() for trial in self.matches],
        }


def check_strategy(
    strategy: StrategyLike, games: int | None, seed: int | None, machine: Machine
) -> Check:
    """Half of the games try every preset and table size, each twice; the rest measure strength."""
    entry, *rivals = enter([strategy, *RIVALS])
    if games is None and not (entry.compiled or entry.slow):
        games = PLAIN_GAMES
    games, seed = choose_games(games, [entry]), choose_seed(seed)
    usual = rivals[RIVALS.index(_USUAL_RIVAL)]
    # A slow strategy plays short games: two deals to meet a later lead, and one for its strength.
    short, shortest = ({"deals_per_game": deals} if entry.slow else {} for deals in (2, 1))
    each_table = games // (4 * len(PRESETS) * len(TABLE_SIZES))
    repeats = [
        _plan((entry, usual), load_rules(preset, **short), players, True, each_table, seed)
        for preset in PRESETS
        for players in TABLE_SIZES
    ]
    # Enough for an interval, except where that would take minutes.
    fewest = 1 if entry.slow else MIN_BLOCKS
    tables = [replace(plan, blocks=max(plan.blocks, fewest)) for plan in repeats]
    each_match = max(games // (4 * len(RIVALS)), MIN_BLOCKS * _SEATS)
    matches = [
        _plan(
            (entry, rival), load_rules(DEFAULT_PRESET, **shortest), _SEATS, alone, each_match, seed
        )
        for rival in rivals
        for alone in (True, False)
    ]
    overall = OverallProgress(machine.progress)
    overall.total = sum(plan.games for plan in [*tables, *repeats, *matches])
    with Runner(replace(machine, progress=overall)) as runner:
        return Check(
            entry,
            seed,
            [_trial(runner, overall, *plans) for plans in zip(tables, repeats, strict=True)],
            [_trial(runner, overall, plan) for plan in matches],
        )


def _plan(
    pair: tuple[EntrantRecord, EntrantRecord],
    rules: Rules,
    players: int,
    alone: bool,
    games: int,
    seed: int,
) -> Plan:
    """The very games of `tienlen simulate LONE OTHER`, so that a failure can be seen again."""
    variants = (Variant(rules.name, rules, Lineup((0, *[1] * (players - 1)))),)
    entrants = pair if alone else pair[::-1]
    blocks = blocks_for(max(games, 1), variants)
    return Plan("check", seed, entrants, variants, blocks, "totals", {"alone": alone})


def _runs(runner: Runner, progress: OverallProgress, *plans: Plan) -> Iterator[Run]:
    done = progress.before + sum(plan.games for plan in plans)
    try:
        for plan in plans:
            # Nothing is kept of an interrupted check, and small shards would spoil its timing.
            yield runner.execute(replace(with_shard_size(plan), shards_grow=False))
            progress.before += plan.games
    finally:
        progress.before = done


def _trial(runner: Runner, progress: OverallProgress, plan: Plan, *repeat: Plan) -> Tryout:
    """Play `plan`, and then its first blocks again if there is a `repeat`."""
    (variant,), alone = plan.variants, plan.options["alone"]
    points = variant.rules.for_table(variant.players).place_points
    rival = plan.entrants[alone].name
    table = variant.name, variant.players, rival, alone, sum(points) / len(points)
    try:
        run, *again = _runs(runner, progress, plan, *repeat)
    except StrategyFailed as error:
        return Tryout(*table, Estimate(None), failure=_with_command(str(error), plan))
    deals = run.games * variant.rules.deals_per_game
    return Tryout(
        *table,
        POINTS.estimate(Totals(run).of([0])),
        deals / run.seconds if run.seconds else None,
        _same_cards(run, again[0]) if again else None,
    )


def _same_cards(run: Run, again: Run) -> bool:
    wanted = (pl.col("counter") == "play_digest") & (pl.col("bucket") < again.blocks)
    first, second = (
        each.totals().filter(wanted).sort("bucket", "entrant") for each in (run, again)
    )
    return first.equals(second)


def _with_command(failure: str, plan: Plan) -> str:
    """A check stores no run, so its failure's last line cannot offer a replay. This can."""
    (variant,) = plan.variants
    names = (entry.name for entry in plan.entrants)
    again = command(
        "simulate",
        *names,
        rules=variant.rules,
        players=variant.players,
        games=plan.games,
        seed=plan.seed,
        workers=1,
    )
    cause, _, _ = failure.rpartition("\n")
    return f"{cause}\nTo see it again: {again}"

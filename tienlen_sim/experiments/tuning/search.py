"""Plans a tuning run and drives the optimiser through it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.overall import OverallProgress
from tienlen_sim.experiments.common.planning import (
    StrategyLike,
    choose_games,
    choose_seed,
    enter,
    listed,
    table_size,
    whole,
)
from tienlen_sim.experiments.common.totals import Totals
from tienlen_sim.experiments.registry import Folder, folder_path
from tienlen_sim.experiments.tuning.result import Tuning
from tienlen_sim.experiments.tuning.space import Axis, axes_of, choose_parameters
from tienlen_sim.experiments.tuning.trials import (
    confirmation_plan,
    edge,
    generation_plan,
    round_seed,
    trials,
)
from tienlen_sim.rules import DEFAULT_PRESET, Rules, load_rules
from tienlen_sim.runs.plan import MOST_GAMES, Entry, Plan, Variant
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.rounds import Rounds, resume_rounds, start_rounds
from tienlen_sim.runs.runner import Runner
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.stats.estimate import MIN_BLOCKS

DEFAULT_STEP = 0.15
MOST_GENERATIONS = 1000
MOST_OPPONENTS = 16

_CONFIRMING_SHARE = 0.15  # of all the games
_GAMES_FOR_EACH_GENERATION = 20  # a candidate plays 400 games if there are 20 generations
_AVERAGED_SHARE = 0.25  # of the generations: the search's centre wanders with the luck of each


def tune(
    strategy: StrategyLike,
    *,
    against: StrategyLike | Iterable[StrategyLike] = (),
    only: str | Iterable[str] = (),
    hold: str | Iterable[str] = (),
    free: bool = False,
    generations: int | None = None,
    step: float = DEFAULT_STEP,
    rules: str | Path | Rules = DEFAULT_PRESET,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
) -> Tuning:
    """Search for better values of a strategy's parameters, and confirm them on fresh shuffles.

    The pool is `against`, by default greedy and the strategy as it starts. Parameters set in the
    strategy's name are held, unless `free`. The result's `best` is the strategy to use.
    """
    plan = plan_tuning(
        strategy,
        against,
        rules,
        players,
        only=listed(only),
        hold=listed(hold),
        free=free,
        generations=generations,
        step=step,
        games=games,
        seed=seed,
    )
    return run_tuning(plan, out, workers=workers, scheduler=scheduler, time_limit=time_limit)


def plan_tuning(
    strategy: StrategyLike,
    against: StrategyLike | Iterable[StrategyLike],
    rules: str | Path | Rules,
    players: int | None,
    *,
    only: Sequence[str],
    hold: Sequence[str],
    free: bool,
    generations: int | None,
    step: float,
    games: int | None,
    seed: int | None,
) -> Plan:
    """A plan of no blocks: the strategy, then its pool, and in the options how to search."""
    if not isinstance(step, Real) or not 0 < step <= 1:
        raise BadInput(f"The step is a share of a range, above 0 and up to 1, not {step!r:.40}.")
    pool = listed(against)
    if len(pool) > MOST_OPPONENTS:
        raise BadInput(f"Tune against at most {MOST_OPPONENTS} strategies, not {len(pool)}.")
    seated = load_rules(rules).for_table(table_size(players))
    entrants = enter([strategy, *(pool or ["greedy", strategy])])
    assert entrants[0].loaded is not None
    names = choose_parameters(entrants[0].loaded, only, hold, free)
    games = choose_games(games, entrants)
    games_a_block = len(trials(len(entrants) - 1, seated.players)) * seated.players
    asked = {"only": only, "hold": hold, "free": bool(free), "generations": generations}
    options = {
        "asked": asked | {"games": games},
        "parameters": names,
        "step": float(step),
        **_budget(games, games_a_block, len(names), generations),
    }
    table = Variant("table", seated.rules, Lineup((0,) * seated.players))
    return Plan("tune", choose_seed(seed), entrants, (table,), 0, "totals", options)


def _budget(games: int, games_a_block: int, axes: int, generations: int | None) -> dict[str, int]:
    """Share out the games. More of them buy both more generations and a longer look at each."""
    if games > MOST_GAMES:
        raise BadInput(f"A run plays at most {MOST_GAMES:,} games, over all its rounds.")
    # Half as many again as the usual 4 + 3 ln n, as scores are noisy; even, for mirrored pairs.
    population = 2 * round(3 + 2.25 * math.log(max(axes, 2)))
    confirming = max(round(_CONFIRMING_SHARE * games / (2 * games_a_block)), MIN_BLOCKS)
    each = max(games - 2 * confirming * games_a_block, 1) / population
    if generations is None:
        generations = min(math.ceil((each / _GAMES_FOR_EACH_GENERATION) ** 0.5), MOST_GENERATIONS)
    elif not 1 <= whole("generations", generations) <= MOST_GENERATIONS:
        raise BadInput(f"generations must be from 1 to {MOST_GENERATIONS:,}, not {generations}.")
    blocks = math.ceil(each / (generations * games_a_block))
    return {
        "population": population,
        "generations": int(generations),
        "generation_blocks": blocks,
        "confirmation_blocks": confirming,
        "games": int(generations * population * blocks + 2 * confirming) * games_a_block,
    }


def run_tuning(
    plan: Plan, out: Folder | None, progress: Progress | None = None, **machine: Any
) -> Tuning:
    """`machine` is what a Runner takes: workers, scheduler and time_limit."""
    overall, folder = OverallProgress(progress), None if out is None else folder_path(out)
    with (
        Runner(progress=overall, **machine) as runner,
        start_rounds(runner, plan, folder) as rounds,
    ):
        return _search(rounds, overall)


def resume_tuning(
    folder: Folder, stored_source: bool, progress: Progress | None = None, **machine: Any
) -> Tuning:
    """The optimiser starts over from its seed, and is handed the rounds already played."""
    overall = OverallProgress(progress)
    with (
        Runner(progress=overall, **machine) as runner,
        resume_rounds(runner, folder, stored_source) as rounds,
    ):
        return _search(rounds, overall)


def _search(rounds: Rounds, progress: OverallProgress) -> Tuning:
    from cmaes import CMA

    plan, options = rounds.plan, rounds.plan.options
    start, opponents = plan.entrants[0], len(plan.entrants) - 1
    axes = axes_of(plan.loaded_entrants()[0], options["parameters"], options["step"])
    optimiser = CMA(
        mean=np.zeros(len(axes)),
        sigma=1.0,
        population_size=options["population"],
        seed=round_seed(plan.seed, -1) % 2**32,
    )
    progress.total, centres = options["games"], []
    for number in range(options["generations"]):
        drawn = [optimiser.ask() for _ in range(options["population"] // 2)]
        # Mirrored through the centre, so that what has no effect does not drift as far.
        drawn += [2 * optimiser.mean - point for point in drawn]
        candidates = [_candidate(start, axes, _positions(axes, point)) for point in drawn]
        run = rounds.play(generation_plan(plan, number, candidates))
        progress.before += run.games
        totals = Totals(run)
        optimiser.tell([(x, -edge(totals, [n], opponents).mean) for n, x in enumerate(drawn)])
        centres.append(_positions(axes, optimiser.mean))
    settled = np.mean(centres[-math.ceil(_AVERAGED_SHARE * len(centres)) :], axis=0)
    tuned = _candidate(start, axes, settled.tolist())
    rounds.play(confirmation_plan(plan, tuned))
    return Tuning(rounds.finish({"strategy": tuned.name, "values": dict(tuned.values)}))


def _positions(axes: Sequence[Axis], point: Iterable[float]) -> list[float]:
    return [axis.position(float(x)) for axis, x in zip(axes, point, strict=True)]


def _candidate(start: Entry, axes: Sequence[Axis], positions: Sequence[float]) -> Entry:
    """Not `Entry.of`, which would work out the same fingerprint again for each."""
    assert start.loaded is not None
    values = {axis.name: axis.value(at) for axis, at in zip(axes, positions, strict=True)}
    loaded = start.loaded.with_values(values)
    return replace(start, name=loaded.name, spec=loaded.spec, values=loaded.values, loaded=loaded)

"""Plans a tuning run: what to search, against whom, and with how many games."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import (
    Conditions,
    StrategyLike,
    choose_games,
    choose_seed,
    enter,
    listed,
    whole,
)
from tienlen_sim.experiments.tuning.result import Tuning
from tienlen_sim.experiments.tuning.space import choose_parameters
from tienlen_sim.experiments.tuning.trials import (
    trials,
)
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import MOST_GAMES, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.stats.estimate import MIN_BLOCKS

DEFAULT_STEP = 0.15
MOST_GENERATIONS = 1000
MOST_OPPONENTS = 16

_CONFIRMING_SHARE = 0.15  # of all the games
_GAMES_FOR_EACH_GENERATION = 20  # a candidate plays 400 games if there are 20 generations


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
        Conditions(rules, players, games, seed),
        only=listed(only),
        hold=listed(hold),
        free=free,
        generations=generations,
        step=step,
    )
    return Tuning.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_tuning(
    strategy: StrategyLike,
    against: StrategyLike | Iterable[StrategyLike],
    asked: Conditions,
    *,
    only: Sequence[str],
    hold: Sequence[str],
    free: bool,
    generations: int | None,
    step: float,
) -> Plan:
    """A plan of no blocks: the strategy, then its pool, and in the options how to search."""
    if not isinstance(step, Real) or not 0 < step <= 1:
        raise BadInput(f"The step is a share of a range, above 0 and up to 1, not {step!r:.40}.")
    pool = listed(against)
    if len(pool) > MOST_OPPONENTS:
        raise BadInput(f"Tune against at most {MOST_OPPONENTS} strategies, not {len(pool)}.")
    seated = asked.table()
    entrants = enter([strategy, *(pool or ["greedy", strategy])])
    assert entrants[0].loaded is not None
    names = choose_parameters(entrants[0].loaded, only, hold, free)
    games = choose_games(asked.games, entrants)
    games_a_block = len(trials(len(entrants) - 1, seated.players)) * seated.players
    generations = None if generations is None else whole("generations", generations)
    given = {"only": only, "hold": hold, "free": bool(free), "generations": generations}
    options = {
        "asked": given | {"games": games},
        "parameters": names,
        "step": float(step),
        **_budget(games, games_a_block, len(names), generations),
    }
    table = Variant("table", seated.rules, Lineup((0,) * seated.players))
    return Plan("tune", choose_seed(asked.seed), entrants, (table,), 0, "totals", options)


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
    elif not 1 <= generations <= MOST_GENERATIONS:
        raise BadInput(f"generations must be from 1 to {MOST_GENERATIONS:,}, not {generations}.")
    blocks = math.ceil(each / (generations * games_a_block))
    return {
        "population": population,
        "generations": generations,
        "generation_blocks": blocks,
        "confirmation_blocks": confirming,
        "games": int(generations * population * blocks + 2 * confirming) * games_a_block,
    }

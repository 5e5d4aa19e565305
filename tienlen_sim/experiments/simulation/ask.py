"""Plans the games of one table."""

from collections.abc import Iterable
from pathlib import Path

from tienlen_sim.experiments.common.own_metrics import MetricsLike, with_metrics
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, line_up, listed
from tienlen_sim.experiments.simulation.figures import OTHER_KEYS
from tienlen_sim.experiments.simulation.result import Simulation
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup

DEFAULT_STRATEGY = "greedy"


def simulate(
    strategies: StrategyLike | Iterable[StrategyLike] = DEFAULT_STRATEGY,
    *,
    metric: MetricsLike = (),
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
) -> Simulation:
    """Play games at one table. The last strategy named fills the remaining seats.

    With a `deal` file every game has its hands, and its rules unless others are given.
    """
    asked = Conditions(
        DEFAULT_PRESET if rules is None else rules, players, games, seed, keep, on_fault
    )
    plan = plan_simulation(strategies, asked.dealing(deal, rules), metric)
    return Simulation.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_simulation(
    strategies: StrategyLike | Iterable[StrategyLike], asked: Conditions, metrics: MetricsLike = ()
) -> Plan:
    named = listed(strategies) or [DEFAULT_STRATEGY]
    table = asked.table(len(named))
    entrants, seats = line_up(named, table.players)
    plan = asked.plan("simulate", entrants, [Variant("base", table.rules, Lineup(seats))])
    return with_metrics(plan, metrics, OTHER_KEYS)

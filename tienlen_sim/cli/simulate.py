"""`tienlen simulate`"""

from typing import Annotated

from typer import Argument

from tienlen_sim.cli import options


def simulate(
    strategies: Annotated[
        list[str] | None,
        Argument(metavar="STRATEGY", help=f"{options.STRATEGY_HELP}  [default: greedy]"),
    ] = None,
    rules: options.RulesName = options.DEFAULT_RULES,
    settings: options.Settings = None,
    players: options.Players = None,
    games: options.Games = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = None,
    out: options.Out = None,
    keep: options.Keep = "rows",
    report: options.Report = False,
    as_json: options.Json = False,
) -> None:
    """How does this table do? Places, points and bombs.

    The last strategy named fills the remaining seats.

    Example: tienlen simulate greedy random --games 1M
    """
    from tienlen_sim.cli.results import play_and_show
    from tienlen_sim.experiments.simulation.result import plan_simulation

    chosen = options.chosen_rules(rules, settings)
    plan = plan_simulation(strategies or [], chosen, players, games=games, seed=seed, keep=keep)
    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    play_and_show(plan, out, as_json=as_json, report=report, **machine)

"""`tienlen tournament`"""

from typing import Annotated

from typer import Argument

from tienlen_sim.cli import options


def tournament(
    strategies: Annotated[list[str], Argument(metavar="STRATEGY", help=options.STRATEGY_HELP)],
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
    """Rank any number of strategies.

    They meet at a balanced schedule of tables.

    Example: tienlen tournament planner greedy random
    """
    from tienlen_sim.cli.results import play_and_show
    from tienlen_sim.experiments.tournament import plan_tournament

    chosen = options.chosen_rules(rules, settings)
    plan = plan_tournament(strategies, chosen, players, games=games, seed=seed, keep=keep)
    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    play_and_show(plan, out, as_json=as_json, report=report, **machine)

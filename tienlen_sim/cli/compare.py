"""`tienlen compare`"""

from typing import Annotated

from typer import Argument, Option

from tienlen_sim.cli import options


def compare(
    a: Annotated[str, Argument(metavar="A", help=options.STRATEGY_HELP)],
    b: Annotated[str, Argument(metavar="B", help="The strategy to measure A against.")],
    field: Annotated[
        str | None,
        Option(metavar="C", help="Seat A and B in turn at a table of C, not against each other."),
    ] = None,
    margin: Annotated[
        float | None,
        Option(metavar="POINTS", help="A smaller difference is equivalent.  [default: 0.01]"),
    ] = None,
    until_decided: Annotated[
        bool, Option("--until-decided", help="Stop at the verdict; --games is then the cap.")
    ] = False,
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
    """Is A better than B, by how much, and how sure?

    Both play the same cards in every seat.

    Example: tienlen compare planner greedy --until-decided
    """
    from tienlen_sim.cli.results import play_and_show
    from tienlen_sim.experiments.comparison import DEFAULT_MARGIN, plan_comparison

    plan = plan_comparison(
        [a, b] if field is None else [a, b, field],
        options.chosen_rules(rules, settings),
        players,
        margin=DEFAULT_MARGIN if margin is None else margin,
        until_decided=until_decided,
        games=games,
        seed=seed,
        keep=keep,
    )
    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    play_and_show(plan, out, as_json=as_json, report=report, **machine)

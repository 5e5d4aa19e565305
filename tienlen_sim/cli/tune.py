"""`tienlen tune`"""

from typing import Annotated

from typer import Argument, Option

from tienlen_sim.cli import options


def tune(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=options.STRATEGY_HELP)],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="STRATEGY",
            help="An opponent of the pool. Repeatable.  [default: greedy, and the starting values]",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME,…", help="Search just these parameters, which may be switches."),
    ] = None,
    hold: Annotated[
        list[str] | None, Option(metavar="NAME,…", help="Leave these parameters as they are.")
    ] = None,
    free: Annotated[
        bool, Option("--free", help="Also search the parameters set in STRATEGY, from there.")
    ] = False,
    generations: Annotated[
        int | None,
        Option(metavar="N", help="Steps of the search.  [default: more with more games]"),
    ] = None,
    step: Annotated[
        float | None,
        Option(metavar="SHARE", help="The first steps, as a share of each range.  [default: 0.15]"),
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
    report: options.Report = False,
    as_json: options.Json = False,
) -> None:
    """Find better values for a strategy's parameters.

    Searches, confirms on fresh shuffles, and prints the strategy to use:
    tienlen tune my_bot.py --against greedy --against planner --games 1M
    """
    from tienlen_sim.cli.results import watch_and_show
    from tienlen_sim.experiments.tuning.search import DEFAULT_STEP, plan_tuning, run_tuning
    from tienlen_sim.runs.storage.folder import new_folder

    plan = plan_tuning(
        strategy,
        against or [],
        options.chosen_rules(rules, settings),
        players,
        only=only or [],
        hold=hold or [],
        free=free,
        generations=generations,
        step=DEFAULT_STEP if step is None else step,
        games=games,
        seed=seed,
    )
    folder = out or new_folder(plan.kind)
    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    watch_and_show(
        lambda progress: run_tuning(plan, folder, progress, **machine),
        as_json=as_json,
        report=report,
    )

"""`tienlen effects`"""

from typing import Annotated

from typer import Argument, Option

from tienlen_sim.cli import options


def effects(
    strategies: Annotated[
        list[str] | None,
        Argument(
            metavar="[STRATEGY]...",
            help="Who plays; the last fills the table.  [default: planner]",
            show_default=False,
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY[=A,B]",
            help="Try each other value of a setting or of players, or those named. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="RULES", help="Try another rule set whole, then each difference alone."),
    ] = None,
    mixed: Annotated[
        bool, Option(help="Check the effects at a second table, of planner and greedy.")
    ] = True,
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
    """What does this house rule change?

    Plays the rules and each variant on the same shuffles; --games is shared among them:
    tienlen effects --vary chops --vary players=2,6
    """
    from tienlen_sim.cli.results import play_and_show
    from tienlen_sim.experiments.effects.ask import plan_effects

    plan = plan_effects(
        strategies or [],
        vary or [],
        against or [],
        options.chosen_rules(rules, settings),
        players,
        mixed=mixed,
        games=games,
        seed=seed,
        keep=keep,
    )
    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    play_and_show(plan, out, as_json=as_json, report=report, **machine)

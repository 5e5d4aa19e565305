"""`tienlen strategies`: which there are, and help with writing your own."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tienlen_sim.cli import options
from tienlen_sim.cli.app import FAILED
from tienlen_sim.cli.output import print_json, safe
from tienlen_sim.runs.machine import Machine

strategies = typer.Typer(help="List the strategies, or write your own.", no_args_is_help=True)


@strategies.command("list")
def list_strategies(
    named: Annotated[
        list[str] | None,
        Argument(
            metavar="[STRATEGY]...", help="Names or files.  [default: all that are installed]"
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Describe the strategies and their parameters."""
    from tienlen_sim.cli.screens.strategies import show_strategies
    from tienlen_sim.experiments.starter import describe_strategies

    described = describe_strategies(named or [])
    if as_json:
        print_json(described)
    else:
        show_strategies(described)


@strategies.command()
def new(
    file: Annotated[
        Path, Argument(metavar="FILE", help="The file to write: my_bot.py, or bot.js.")
    ],
    as_json: options.Json = False,
) -> None:
    """Write a working, commented strategy to start from."""
    from tienlen_sim.experiments.starter import check_command, write_starter

    written = write_starter(file)
    if as_json:
        print_json({"file": str(written)})
    else:
        print(safe(f"Wrote {written}. Try it: {check_command(written)}"))


@strategies.command()
def check(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=options.STRATEGY_HELP)],
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            parser=options.parse_count,
            help="Games, over all the tables.  [default: 100k; 10k if plain; fewer if slow]",
        ),
    ] = None,
    seed: options.Seed = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Processes to play in.  [default: 1]")
    ] = None,
    time_limit: options.TimeLimit = None,
    as_json: options.Json = False,
) -> None:
    """Play a strategy under every preset and at several table sizes.

    Reports legality, repeatability, speed and strength, and fails unless the first two hold.
    """
    from tienlen_sim.cli.progress import show_progress
    from tienlen_sim.cli.screens.strategies import show_check
    from tienlen_sim.experiments.checking import check_strategy

    with show_progress() as progress:
        machine = Machine(1 if workers is None else workers, None, time_limit, progress)
        found = check_strategy(strategy, games, seed, machine)
    if as_json:
        print_json(found.summary())
    else:
        show_check(found)
    if not found.passed:
        raise typer.Exit(FAILED)

"""`tienlen leaderboard`: the daily games' scores, and pooling them with friends."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tienlen_sim.cli.options import Json
from tienlen_sim.cli.output import note, print_json, safe
from tienlen_sim.errors import BadInput

leaderboard = typer.Typer()


@leaderboard.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    day: Annotated[
        str | None,
        Option("--date", metavar="YYYY-MM-DD", help="The day.  [default: the last with a score]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the daily and all-time tables of `tienlen play --daily`."""
    if context.invoked_subcommand:
        if day is not None or as_json:
            raise BadInput(f"--date and --json do not go with {context.invoked_subcommand}.")
        return
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.cli.screens.leaderboard import show_standings
    from tienlen_sim.play.daily.days import read_day
    from tienlen_sim.play.daily.standings import standings

    say_when_compiling()
    found = standings(None if day is None else read_day(day))
    if as_json:
        print_json(found.summary())
    else:
        show_standings(found)


@leaderboard.command()
def export(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Where to write.  [default: standard output]")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Only this player's scores.")
    ] = None,
    since: Annotated[
        str | None, Option("--since", metavar="YYYY-MM-DD", help="Only this day and later.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write the scores, with their moves, for a friend to import."""
    from tienlen_sim.experiments.common.wording import counted
    from tienlen_sim.play.daily.days import read_day
    from tienlen_sim.play.daily.exchange import export_file, export_text, scores_to_export
    from tienlen_sim.play.daily.scores import read_name

    scores = scores_to_export(
        None if name is None else read_name(name), None if since is None else read_day(since)
    )
    if file is None:
        sys.stdout.write(export_text(scores))
    else:
        export_file(scores, file, overwrite=force)
        note(f"Wrote {counted(len(scores), 'score')} to {file}.")


@leaderboard.command("import")
def import_(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Files that export wrote.")],
) -> None:
    """Add friends' scores, each checked by replaying every seat's moves."""
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.experiments.common.wording import counted
    from tienlen_sim.play.daily.exchange import import_files

    say_when_compiling()
    outcome = import_files(files)
    known = f"; {len(outcome.known):,} already here" if outcome.known else ""
    print(f"Added {counted(len(outcome.added), 'score')}{known}.")
    for score in outcome.later_attempts:
        print(safe(f"Left out: {score.player} already has a different score for {score.day}."))


@leaderboard.command()
def free(name: Annotated[str, Argument(metavar="NAME", help="A player's name.")]) -> None:
    """Let the next player who gives a name have it, with its scores."""
    from tienlen_sim.play.web.owners import free_name

    print(safe(f"{free_name(name)} is free. The next player to give that name gets its scores."))

"""`tienlen replay`"""

from contextlib import closing
from typing import Annotated

from typer import Option

from tienlen_sim.cli.options import GameRange, Json, RunFolder, StoredSource, parse_games
from tienlen_sim.cli.output import note
from tienlen_sim.errors import BadInput


def replay(
    run: RunFolder,
    game: GameRange = None,
    worst: Annotated[
        str | None,
        Option("--worst", metavar="STRATEGY", help="The games that this strategy did worst in."),
    ] = None,
    count: Annotated[
        int, Option("--count", metavar="N", min=1, max=10_000, help="How many of the worst games.")
    ] = 3,
    variant: Annotated[
        str | None,
        Option("--variant", metavar="NAME", help="The same cards, as this variant played them."),
    ] = None,
    stored_source: StoredSource = False,
    as_json: Json = False,
) -> None:
    """Show games of a run, move by move."""
    if (game is None) == (worst is None):
        raise BadInput("Choose the games with either --game K, --game K-L or --worst STRATEGY.")
    span = None if game is None else parse_games(game)
    from tienlen_sim.cli.compiling import say_compiling
    from tienlen_sim.cli.screens.replay import describe_bad_game, show_game
    from tienlen_sim.runs.progress import announcing_compilation
    from tienlen_sim.runs.replay import Replay

    stored = Replay(run, stored_source)
    chosen = None if variant is None else stored.variant_named(variant)
    if span and chosen is not None and any(each.shuffles for each in stored.plan.variants):
        note("Each mix of this comparison has its own cards. This is the same block, in that mix.")
    remarks = {}
    if worst is not None:
        remarks = {b.game: describe_bad_game(worst, b) for b in stored.worst(worst, count, chosen)}
    with announcing_compilation(say_compiling), closing(stored):
        games = stored.games(span[0], span[-1], chosen) if span else map(stored.game, remarks)
        for replayed in games:
            show_game(stored.plan, replayed, remarks.get(replayed.number, ""), as_json=as_json)
            if replayed.failure:
                raise replayed.failure

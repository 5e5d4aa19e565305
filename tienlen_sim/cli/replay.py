"""`tienlen replay`"""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tienlen_sim.cli.options import GameRange, Json, RunFolder, StoredSource, parse_games
from tienlen_sim.cli.output import note
from tienlen_sim.errors import BadInput

if TYPE_CHECKING:
    from tienlen_sim.runs.replay import Replay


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
    out: Annotated[
        Path | None,
        Option("--out", metavar="FILE", help="Write one game as a deal file instead."),
    ] = None,
    stored_source: StoredSource = False,
    as_json: Json = False,
) -> None:
    """Show games of a run, move by move."""
    if (game is None) == (worst is None):
        raise BadInput("Choose the games with either --game K, --game K-L or --worst STRATEGY.")
    span = None if game is None else parse_games(game)
    if out and span and len(span) > 1:
        raise BadInput("--out writes one game. Choose it with --game K.")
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
        bad_games = stored.worst(worst, 1 if out else count, chosen)
        remarks = {b.game: describe_bad_game(worst, b) for b in bad_games}
    with announcing_compilation(say_compiling), closing(stored):
        if out:
            _write(stored, span[0] if span else min(remarks), chosen if span else None, out)
            if not as_json:
                return
        games = stored.games(span[0], span[-1], chosen) if span else map(stored.game, remarks)
        for replayed in games:
            show_game(stored.plan, replayed, remarks.get(replayed.number, ""), as_json=as_json)
            if replayed.failure:
                raise replayed.failure


def _write(stored: "Replay", game: int, variant: int | None, out: Path) -> None:
    from tienlen_sim.experiments.game_text import game_text
    from tienlen_sim.files import write_new
    from tienlen_sim.shell import command

    written = game_text(stored, game, variant)
    write_new(out, written.text)
    for sentence in written.left_out:
        note(sentence)
    note(f"Wrote {out}. To review it: {command('review', out)}")

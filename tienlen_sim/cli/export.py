"""`tienlen export`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from tienlen_sim.cli.options import GameRange, Json, RunFolder, StoredSource, parse_games
from tienlen_sim.cli.output import print_json, safe


def export(
    run: RunFolder,
    kind: Annotated[
        Literal["hands", "moves"],
        Argument(metavar="hands|moves", help="A row for each hand dealt, or each play and pass."),
    ],
    out: Annotated[Path, Option("--out", metavar="DIR", help="A new or empty folder.")],
    game: GameRange = None,
    stored_source: StoredSource = False,
    as_json: Json = False,
) -> None:
    """Write a run's hands or moves as Parquet files."""
    games = None if game is None else parse_games(game)
    from tienlen_sim.cli.progress import show_progress
    from tienlen_sim.runs.progress import announcing_compilation
    from tienlen_sim.runs.records import export as records

    with show_progress() as progress, announcing_compilation(progress.compiling):
        written = records.export(run, kind, out, games, stored_source, progress)
    if as_json:
        print_json({"kind": kind, "folder": str(out), **written._asdict()})
    else:
        of_games = f"{written.games:,} game{'s' * (written.games != 1)}"
        print(safe(f"Wrote {written.rows:,} {kind} of {of_games} to {out}"))

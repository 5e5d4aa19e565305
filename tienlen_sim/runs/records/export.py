"""Writing hands or moves to a folder of Parquet files."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.records.frames import SCHEMAS, frames
from tienlen_sim.runs.records.tracing import Tracer
from tienlen_sim.runs.run import open_store


class Exported(NamedTuple):
    games: int
    rows: int
    files: int


def export(
    run: Path, kind: str, out: Path, games: range | None, stored_source: bool, progress: Progress
) -> Exported:
    """`out` is a new or empty folder. It gets the files only once they are all written."""
    tracer = Tracer(open_store(run), games, stored_source, moves=kind == "moves")
    if not tracer.games:
        raise BadInput(f"{run} holds no games yet.")
    draft, is_new = out / f".{os.urandom(6).hex()}.writing", not out.exists()
    try:
        if not is_new and any(out.iterdir()):
            raise BadInput(f"{out} is not empty. Choose a new or empty folder for --out.")
        draft.mkdir(parents=True)
    except OSError as error:
        raise BadInput(f"Cannot write to the folder {out}: {error.strerror}.") from None
    try:
        counts = list(_write(tracer, kind, draft, progress))
        for file in sorted(draft.iterdir()):
            file.replace(out / file.name)
    except (OSError, pl.exceptions.ComputeError) as error:
        raise RunFailed(f"Cannot write to the folder {out}: {error}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new and not any(out.iterdir()):
            out.rmdir()
    return Exported(len(tracer.games), sum(counts), len(counts))


def _write(tracer: Tracer, kind: str, folder: Path, progress: Progress) -> Iterator[int]:
    """A file for each piece, named by its first game. Yields their numbers of rows."""
    games, rows = tracer.games, 0
    progress.start(0, len(games), None)

    def write(frame: pl.DataFrame, first: int) -> None:
        with (folder / f"{kind}-{first:0{len(str(games[-1]))}}.parquet").open("wb") as file:
            frame.write_parquet(file, compression_level=1, statistics=False)

    for frame in frames(tracer, kind):
        if frame.height:
            write(frame, frame["game"][0])
            progress.advance(frame["game"][-1] - games[0] + 1)
            rows += frame.height
            yield frame.height
    if not rows:  # every deal was won on the cards
        write(pl.DataFrame(schema=SCHEMAS[kind]), games[0])
        yield 0
    progress.advance(len(games))

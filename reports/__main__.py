"""`python -m reports [NAME…]`"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reports.lab import open_lab
from reports.publishing import publish, update_summaries
from reports.studies import STUDIES
from tienlen_sim.errors import unknown


def main(
    names: Annotated[list[str] | None, Argument(help=f"Any of: {', '.join(STUDIES)}.")] = None,
    scale: Annotated[float, Option(min=1e-4, max=100, help="Multiplies every run's games.")] = 1,
    workers: Annotated[int | None, Option(min=1, help="Default: one a core.")] = None,
    out: Annotated[Path, Option(help="Where the pages go.")] = Path(__file__).parent,
    cache: Annotated[Path | None, Option(help="Keeps the runs, and reuses those there.")] = None,
) -> None:
    """Play the studies, by default all, and write their pages and charts."""
    chosen = list(dict.fromkeys(names or STUDIES))
    for name in chosen:
        if name not in STUDIES:
            raise typer.BadParameter(str(unknown("study", name, STUDIES)))
    started = time.monotonic()
    print(f"Playing {', '.join(chosen)}.", file=sys.stderr)
    # Each study waits for its games in a thread, so that all of them keep the cores busy.
    with ThreadPoolExecutor(len(chosen)) as threads, open_lab(scale, workers, cache) as lab:
        studies = {threads.submit(STUDIES[name], lab): name for name in chosen}
        for done in as_completed(studies):
            page = publish(studies[done], done.result(), out, scale)
            print(done.result().headline)
            print(f"{page} after {time.monotonic() - started:.0f} s", file=sys.stderr)
    update_summaries(out, list(STUDIES))


if __name__ == "__main__":
    typer.run(main)

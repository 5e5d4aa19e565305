"""`tienlen review`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from tienlen_sim.cli import options
from tienlen_sim.cli.output import note, print_json
from tienlen_sim.errors import BadInput


def review(
    run: options.RunFolder,
    strategy: Annotated[
        str, Option("--strategy", metavar="STRATEGY", help="One of the run's, as it was named.")
    ],
    deals: Annotated[
        int,
        Option("--deals", metavar="N", parser=options.parse_count, help="How many to judge."),
    ] = 1000,
    variant: Annotated[
        str | None,
        Option(
            "--variant", metavar="NAME", help="Judge this variant's games.  [default: the first]"
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            "--seed", metavar="N", help="For the guesses at hidden hands.  [default: the run's]"
        ),
    ] = None,
    chart: Annotated[
        Path | None, Option("--chart", metavar="FILE", help="Also draw a new .png or .svg file.")
    ] = None,
    stored_source: options.StoredSource = False,
    as_json: options.Json = False,
) -> None:
    """Find where a strategy loses its points, and show its worst decisions."""
    if chart:
        _check_chart(chart)
    from tienlen_sim.cli.progress import show_progress
    from tienlen_sim.cli.screens.review import show_review
    from tienlen_sim.experiments.review.ask import review_replay
    from tienlen_sim.runs.progress import announcing_compilation
    from tienlen_sim.runs.replay import Replay

    with show_progress() as progress, announcing_compilation(progress.compiling):
        found = review_replay(Replay(run, stored_source), strategy, deals, variant, seed, progress)
    if as_json:
        print_json(found.summary())
    else:
        show_review(found)
    if chart:
        from tienlen_sim.report.review import write_chart

        write_chart(found, chart)
        note(f"Chart: {chart}")


def _check_chart(path: Path) -> None:
    """Before the work, not after it."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise BadInput(f"A chart's file ends in .png or .svg; {path} does not.")
    if path.exists():
        raise BadInput(f"{path} already exists. Choose another name, or delete it first.")
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent} for the chart.")

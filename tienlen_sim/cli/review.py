"""`tienlen review`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tienlen_sim.cli import options
from tienlen_sim.cli.new_files import check_new_file
from tienlen_sim.cli.output import note, print_json


def review(
    source: Annotated[
        Path,
        Argument(metavar="FILE|RUN", help="A deal as text, or a run's folder.", show_default=False),
    ],
    player: Annotated[
        str | None,
        Option("--player", metavar="NAME", help="One of the file's.  [default: every known hand]"),
    ] = None,
    rules: Annotated[
        str | None,
        Option("--rules", metavar="NAME|FILE", help="A preset or rules file, in place of FILE's."),
    ] = None,
    settings: options.Settings = None,
    strategy: Annotated[
        str | None,
        Option("--strategy", metavar="STRATEGY", help="One of the run's, as it was named."),
    ] = None,
    deals: Annotated[
        int | None,
        Option(
            "--deals",
            metavar="N",
            parser=options.parse_count,
            help="How many of the run's to judge.  [default: 1000]",
        ),
    ] = None,
    variant: Annotated[
        str | None,
        Option(
            "--variant", metavar="NAME", help="Judge this variant's games.  [default: the first]"
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            "--seed",
            metavar="N",
            help="For the guesses at hidden hands.  [default: the run's, or 0 for a file]",
        ),
    ] = None,
    chart: Annotated[
        Path | None, Option("--chart", metavar="FILE", help="Also draw a new .png or .svg file.")
    ] = None,
    stored_source: options.StoredSource = False,
    as_json: options.Json = False,
) -> None:
    """Find the decisions that cost points: a player's in a deal, or a strategy's in a run."""
    check_new_file(chart, "chart", ".png", ".svg")
    from tienlen_sim.cli.progress import show_progress
    from tienlen_sim.cli.screens.review import show_review
    from tienlen_sim.deals.reading import read_deals
    from tienlen_sim.experiments.review.ask import review_replay
    from tienlen_sim.experiments.review.deal_result import DealReview
    from tienlen_sim.experiments.review.deal_review import is_deal_file, review_deals
    from tienlen_sim.experiments.review.result import StrategyReview
    from tienlen_sim.rules import parse_override
    from tienlen_sim.runs.progress import announcing_compilation
    from tienlen_sim.runs.replay import Replay

    is_file = is_deal_file(
        source,
        {"strategy": strategy, "deals": deals, "variant": variant, "stored-source": stored_source},
        {"player": player, "rules": rules, "set": settings},
    )
    found: DealReview | StrategyReview
    with (
        show_progress("hands" if is_file else "games") as progress,
        announcing_compilation(progress.compiling),
    ):
        if is_file:
            file = read_deals(source, rules, dict(map(parse_override, settings or [])))
            found = review_deals(file, source.name, player, seed, progress)
        else:
            stored = Replay(source, stored_source)
            found = review_replay(stored, strategy, deals, variant, seed, progress)
    if as_json:
        print_json(found.summary())
    else:
        show_review(found)
    if chart:
        from tienlen_sim.report.review import write_chart

        write_chart(found, chart)
        note(f"Chart: {chart}")

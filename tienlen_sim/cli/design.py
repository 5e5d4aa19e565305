"""`tienlen design`"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tienlen_sim.cli import options
from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment(without=["games", "keep", "on_fault"])
def design(
    asked: "Conditions",
    less: Annotated[
        list[str] | None,
        Option(metavar="MEASURE", help="What should fall, such as bad_night_loss. Repeatable."),
    ] = None,
    more: Annotated[
        list[str] | None,
        Option(metavar="MEASURE", help="What should rise, such as comebacks_share. Repeatable."),
    ] = None,
    require: Annotated[
        list[str] | None,
        Option(metavar='"MEASURE >= X"', help="What must hold, with >= or <=. Repeatable."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY[=A,B|=A..B[:STEP]]",
            help="What may change. Repeatable.  [default: every switch, factor and cap]",
        ),
    ] = None,
    changes: Annotated[
        int, Option(metavar="N", help="The most settings that a proposal may change.")
    ] = 3,
    metric: options.Metrics = None,
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            parser=options.parse_count,
            help="About how many games it may play in all, such as 200k.  [default: 1M]",
        ),
    ] = None,
) -> "Plan":
    """Search for the house rules that a table wants.

    Proposes a few changes, each as a rules file. With no aim, it lists the measures.

    \b
    tienlen design --rules dem-la --less bad_night_loss --require "better_player_wins >= 0.72"
    """
    from tienlen_sim.experiments.design.ask import plan_design

    return plan_design(
        replace(asked, games=games),
        less=less or [],
        more=more or [],
        require=require or [],
        vary=vary or [],
        changes=changes,
        metrics=metric or [],
    )

"""`tienlen effects`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment()
def effects(
    asked: "Conditions",
    strategies: Annotated[
        list[str] | None,
        Argument(
            metavar="[STRATEGY]...",
            help="Who plays; the last fills the table.  [default: planner]",
            show_default=False,
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY[=A,B]",
            help="Try each other value of a setting or of players, or those named. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="RULES", help="Try another rule set whole, then each difference alone."),
    ] = None,
    mixed: Annotated[
        bool, Option(help="Check the effects at a second table, of planner and greedy.")
    ] = True,
) -> "Plan":
    """What does this house rule change?

    Plays the rules and each variant on the same shuffles; --games is shared among them:
    tienlen effects --vary chops --vary players=2,6
    """
    from tienlen_sim.experiments.effects.ask import plan_effects

    return plan_effects(strategies or [], vary or [], against or [], asked, mixed=mixed)

"""`tienlen effects`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tienlen_sim.cli import options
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
            help="Who plays; the last fills the table.  [default: champion]",
            show_default=False,
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY[=A,B|=A..B[:STEP]]",
            help="Try a setting's other values, those named, or a range. Or players. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="RULES", help="Try another rule set whole, then each difference alone."),
    ] = None,
    cross: Annotated[
        bool, Option("--cross", help="Try every combination of the --vary values.")
    ] = False,
    whole: Annotated[
        bool, Option("--whole", help="Set the rule sets side by side, only as wholes.")
    ] = False,
    metric: options.Metrics = None,
    adapt: Annotated[
        bool, Option("--adapt", help="Train further for each rule set, and part rule from habit.")
    ] = False,
    trainings: Annotated[
        int | None,
        Option(metavar="N", help="Trainings for a rule set, if champion trains.  [default: 4]"),
    ] = None,
    train_games: Annotated[
        int | None,
        Option(
            metavar="N",
            parser=options.parse_count,
            help="Games in each of those trainings.  [default: 20k]",
        ),
    ] = None,
    mixed: Annotated[
        bool, Option(help="Measure skill at a second table, where greedy has every other seat.")
    ] = True,
) -> "Plan":
    """What does this house rule change?

    Plays the rules and each variant on the same shuffles; --games is shared among them:
    tienlen effects --vary chops --vary players=2..6
    """
    from tienlen_sim.experiments.effects.adapting import asked_for
    from tienlen_sim.experiments.effects.ask import plan_effects
    from tienlen_sim.experiments.effects.changes import Request

    request = Request(vary or [], against or [], cross, whole)
    training = asked_for(adapt, trainings, train_games)
    return plan_effects(strategies or [], request, asked, metric or [], training, mixed=mixed)

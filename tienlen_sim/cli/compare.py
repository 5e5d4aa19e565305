"""`tienlen compare`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tienlen_sim.cli import options
from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment(takes_a_deal=True)
def compare(
    asked: "Conditions",
    a: Annotated[str, Argument(metavar="A", help=options.STRATEGY_HELP)],
    b: Annotated[str, Argument(metavar="B", help="The strategy to measure A against.")],
    field: Annotated[
        str | None,
        Option(metavar="C", help="Seat A and B in turn at a table of C, not against each other."),
    ] = None,
    margin: Annotated[
        float | None,
        Option(metavar="POINTS", help="A smaller difference is equivalent.  [default: 0.01]"),
    ] = None,
    until_decided: Annotated[
        bool, Option("--until-decided", help="Stop at the verdict; --games is then the cap.")
    ] = False,
) -> "Plan":
    """Is A better than B, by how much, and how sure?

    Both play the same cards in every seat.

    Example: tienlen compare planner greedy --until-decided
    """
    from tienlen_sim.experiments.comparison import DEFAULT_MARGIN, plan_comparison

    margin = DEFAULT_MARGIN if margin is None else margin
    return plan_comparison(a, b, asked, field=field, margin=margin, until_decided=until_decided)

"""`tienlen tournament`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from tienlen_sim.cli import options
from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment()
def tournament(
    asked: "Conditions",
    strategies: Annotated[list[str], Argument(metavar="STRATEGY", help=options.STRATEGY_HELP)],
) -> "Plan":
    """Rank any number of strategies.

    They meet at a balanced schedule of tables.

    Example: tienlen tournament planner greedy random
    """
    from tienlen_sim.experiments.tournament import plan_tournament

    return plan_tournament(strategies, asked)

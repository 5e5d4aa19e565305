"""`tienlen simulate`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from tienlen_sim.cli import options
from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment(takes_a_deal=True)
def simulate(
    asked: "Conditions",
    strategies: Annotated[
        list[str] | None,
        Argument(metavar="STRATEGY", help=f"{options.STRATEGY_HELP}  [default: greedy]"),
    ] = None,
    metric: options.Metrics = None,
) -> "Plan":
    """How does this table do? Places, points and bombs.

    The last strategy named fills the remaining seats.

    Example: tienlen simulate greedy random --games 1M
    """
    from tienlen_sim.experiments.simulation.ask import plan_simulation

    return plan_simulation(strategies or [], asked, metric or [])

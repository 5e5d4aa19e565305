"""`tienlen train`"""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment(without=["keep", "on_fault"])
def train(
    asked: "Conditions",
    start: Annotated[
        str,
        Option("--from", metavar="STRATEGY", help="champion, scratch, or an earlier result."),
    ] = "champion",
) -> "Plan":
    """Teach champion a rule set by self-play.

    Without --games it trains for about a minute. It confirms the gain on fresh shuffles, and
    prints the strategy to use:

    tienlen train --set scoring=1+3+0+0
    """
    from tienlen_sim.experiments.training.ask import plan_training

    return plan_training(start, asked)

"""`tienlen tune`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tienlen_sim.cli import options
from tienlen_sim.cli.experiment import experiment

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@experiment(without=["keep", "on_fault"])
def tune(
    asked: "Conditions",
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=options.STRATEGY_HELP)],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="STRATEGY",
            help="An opponent of the pool. Repeatable.  [default: greedy, and the starting values]",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME,…", help="Search just these parameters, which may be switches."),
    ] = None,
    hold: Annotated[
        list[str] | None, Option(metavar="NAME,…", help="Leave these parameters as they are.")
    ] = None,
    free: Annotated[
        bool, Option("--free", help="Also search the parameters set in STRATEGY, from there.")
    ] = False,
    generations: Annotated[
        int | None,
        Option(metavar="N", help="Steps of the search.  [default: more with more games]"),
    ] = None,
    step: Annotated[
        float | None,
        Option(metavar="SHARE", help="The first steps, as a share of each range.  [default: 0.15]"),
    ] = None,
) -> "Plan":
    """Find better values for a strategy's parameters.

    Searches, confirms on fresh shuffles, and prints the strategy to use:
    tienlen tune my_bot.py --against greedy --against planner --games 1M
    """
    from tienlen_sim.experiments.tuning.ask import DEFAULT_STEP, plan_tuning

    return plan_tuning(
        strategy,
        against or [],
        asked,
        only=only or [],
        hold=hold or [],
        free=free,
        generations=generations,
        step=DEFAULT_STEP if step is None else step,
    )

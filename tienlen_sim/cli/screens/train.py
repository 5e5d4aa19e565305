"""A training on the screen: its curve, how it did, and the strategy to use."""

from collections.abc import Iterator

from rich.console import RenderableType

from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.cli.screens.tune import strategy_to_use
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.training.result import Training


def draw(result: Training, width: int) -> Iterator[RenderableType]:
    made = result.tables()
    games = [f"{count:,}" for count in made["curve"]["games"]]
    curve = zip(games, figures(estimates(made["curve"])), strict=True)
    yield from grids(["Games of self-play", "Alone among planner"], list(curve), width)
    if "trials" in made and result.best:
        tables = [f"{alone} among {rest}" for alone, rest in made["trials"][:, :2].rows()]
        trials = zip(tables, figures(estimates(made["trials"])), strict=True)
        yield from grids(
            ["On fresh shuffles", f"Points per deal (par {result.par:g})"], list(trials), width
        )
        yield strategy_to_use(result.best)

"""A comparison on the screen: the difference overall and by mix, then each side."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.cli.screens.standings import by_strategy, place_grids
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.experiments.comparison import Comparison

_WHY_SMALLER = "Overall the gap is usually smaller: most seats also face their own side."


def draw(result: Comparison, width: int) -> Iterator[RenderableType]:
    made = result.tables()
    points, wins = estimates(made["differences"])
    labels, leads = ["Points per deal"], [points]
    if "mixes" in made:
        labels += [f"  {mix}" for mix in made["mixes"]["mix"]]
        leads += estimates(made["mixes"])
    rows = [
        *zip(labels, figures(leads, signed=True), strict=True),
        ("Deals won", figure(wins, percent=True, signed=True)),
    ]
    yield from grids([f"{result.a} − {result.b}", "Difference"], rows, width)
    if len(leads) > 2 and points.mean is not None:
        yield Text(_WHY_SMALLER, "dim")
    scores = list(zip(result.strategies, figures(estimates(made["points"])), strict=True))
    yield from grids(["Strategy", "Points per deal"], scores, width)
    yield from place_grids("Places per deal", by_strategy(made["places"]), width)

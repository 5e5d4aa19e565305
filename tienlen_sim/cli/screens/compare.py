"""A comparison on the screen: the difference overall and by mix, then each side."""

from collections.abc import Iterator

from rich.table import Table

from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.cli.screens.standings import by_strategy, place_grids
from tienlen_sim.experiments.comparison import Comparison
from tienlen_sim.experiments.tables import estimates
from tienlen_sim.experiments.wording import figure


def draw(result: Comparison, width: int) -> Iterator[Table]:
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
    scores = list(zip(result.strategies, figures(estimates(made["points"])), strict=True))
    yield from grids(["Strategy", "Points per deal"], scores, width)
    yield from place_grids("Places per deal", by_strategy(made["places"]), width)

"""A tuning run on the screen: the values, how they did, and the strategy to use."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.style import Style

from tienlen_sim.cli.output import safe
from tienlen_sim.cli.screens.grid import figures, grids
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.tuning.result import Tuning


def draw(result: Tuning, width: int) -> Iterator[RenderableType]:
    made = result.tables()
    if "trials" not in made:
        return
    values = [(name, *(str(v).lower() for v in pair)) for name, pair in result.searched.items()]
    yield from grids(["Parameter", "Start", "Tuned"], values, width)

    points = figures(estimates(made["trials"]))
    trials = made["trials"].filter(side="start").select("opponent", "alone").rows()
    rows: list[tuple[str, ...]] = []
    for (opponent, alone), start, tuned in zip(trials, points[::2], points[1::2], strict=True):
        if alone == "strategy":
            rows += [(f"Against {opponent}",), ("  alone (more is better)", start, tuned)]
        else:
            rows += [("  the opponent alone (less)", start, tuned)]
    rows.append(("Edge over the pool", *figures(estimates(made["edges"])[:2], signed=True)))
    yield from grids(["Points per deal", "Start", "Tuned"], rows, width)

    yield strategy_to_use(result.best)


def strategy_to_use(best: str) -> Segments:
    """Segments are not wrapped, so the strategy can be copied in one piece however long it is."""
    return Segments([Segment("Use "), Segment(safe(best), Style(bold=True)), Segment.line()])

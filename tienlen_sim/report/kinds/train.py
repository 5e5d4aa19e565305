"""The charts of a training."""

from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.training.result import Training
from tienlen_sim.report.charts import Across, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import points_of
from tienlen_sim.report.palette import FAINT, colours_of


def sections(result: Training) -> list[Section]:
    tables, captions = result.tables(), result.captions()
    colour, scale = colours_of(["champion"])["champion"], Scale("Points per deal", mark=result.par)
    curve = Plot(
        "curve",
        "The learning curve",
        captions["curve"],
        [Series("", points_of(tables["curve"], "games"), colour)],
        Across("Games of self-play"),
        scale,
    )
    learning = Section("While it learned", [curve])
    if "trials" not in tables:
        return [learning]
    among_start, before, after = estimates(tables["trials"])
    groups = [
        Group([Row("Trained", among_start, colour)], scale, "Alone among its start"),
        Group(
            [Row("Start", before, FAINT), Row("Trained", after, colour)],
            scale,
            "Alone among planner",
        ),
    ]
    trials = Rows("trials", "What training gained", captions["trials"], groups)
    return [Section("On fresh shuffles", [trials]), learning]

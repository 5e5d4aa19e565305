"""The charts of a tuning run."""

from collections.abc import Iterator

from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.tuning.result import SIDES, Tuning
from tienlen_sim.report.charts import Across, Chart, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import points_of, points_scale
from tienlen_sim.report.palette import FAINT, colours_of

_LABELS = {"start": "Starting values", "tuned": "Tuned values"}


def sections(result: Tuning) -> list[Section]:
    colour, *pool_colours = colours_of(result.strategies).values()
    history = Plot(
        "generations",
        "Generation by generation",
        result.captions()["generations"],
        [Series("", points_of(result.tables()["generations"], "generation"), colour)],
        Across("Generation"),
        Scale("Edge in points per deal", signed=True),
    )
    confirmation = _confirmation(result, colour, pool_colours) if result.finished else []
    return [Section("On fresh shuffles", list(confirmation)), Section("The search", [history])]


def _confirmation(result: Tuning, colour: str, pool_colours: list[str]) -> Iterator[Chart]:
    tables, captions = result.tables(), result.captions()
    start, tuned, gain = estimates(tables["edges"])
    edges = [Row(_LABELS["start"], start, FAINT), Row(_LABELS["tuned"], tuned, colour)]
    groups = [
        Group([Row("Tuned minus starting", gain, colour)], Scale("Gain", signed=True, mark=0)),
        Group(edges, Scale("Edge", signed=True, mark=0)),
    ]
    yield Rows("edges", "What tuning gained", captions["edges"], groups)

    groups = []
    trials = list(tables["trials"].iter_slices(len(SIDES)))
    for number, trial in enumerate(trials):
        opponent, title, lone = trial["opponent"][0], "Alone against {}", colour
        if trial["alone"][0] == "opponent":
            title, lone = "With {} alone", pool_colours[number * len(pool_colours) // len(trials)]
        before, after = estimates(trial)
        rows = [Row(_LABELS["start"], before, FAINT), Row(_LABELS["tuned"], after, lone)]
        groups.append(Group(rows, points_scale(result), title.format(opponent)))
    yield Rows("trials", "Against each opponent", captions["trials"], groups)

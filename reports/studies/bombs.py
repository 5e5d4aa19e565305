"""How often do bombs come, what becomes of them, and what are they worth?"""

from dataclasses import replace

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import STRATEGIES, Figure, Page, found_in, from_report, mean_of, table
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.experiments.simulation.bombs import ANY_KIND, HOLDINGS
from tienlen_sim.experiments.simulation.result import Simulation
from tienlen_sim.stats.estimate import Estimate

PLANNERS_GAMES = 300_000
MIXED_GAMES = 1_000_000  # the table of `make demo`


def study(lab: Lab) -> Page:
    runs = (
        lab.start(tl.simulate, "planner", games=PLANNERS_GAMES),
        lab.start(tl.simulate, STRATEGIES[:3], games=MIXED_GAMES),
    )
    planners, mixed = (run.result for run in runs)
    chopped = found_in(planners, "metrics", metric="twos_chopped_share")
    places = from_report(mixed, "places")
    chopping = _fate(planners, "planner", "chopped_with")
    return Page(
        "What is a bomb worth?",
        f"Among planners, {figure(chopping, percent=True)} of the "
        f"bombs dealt chop something, and {figure(chopped, percent=True)} of the 2s played are "
        "chopped.",
        [
            "A bomb here is four or more of a kind, or three or more pairs in a row, as dealt. "
            "The first figures are from a table where every seat is `planner`.",
            from_report(planners, "bomb_fates_by_kind"),
            from_report(planners, "chops"),
            "## A bomb or a 2?",
            _worth(planners),
            "These compare hands as they come. A run of pairs is also many cards that leave in one "
            "play, so not all of its worth is in chopping.",
            "## Who keeps them?",
            _keeping(mixed),
            from_report(mixed, "bomb_fates"),
        ],
        [planners.command, mixed.command],
        cover=Figure(replace(places.chart, title=mixed.title), places.source),
    )


def _fate(result: Simulation, strategy: str, fate: str) -> Estimate:
    return found_in(result, "bomb_fates", strategy=strategy, kind=ANY_KIND, fate=fate)


def _worth(result: Simulation) -> str:
    def row(label: str, source: str, **where: object) -> list[str]:
        frame = result.tables()[source]
        share = frame.filter(**where)["deals"].item() / frame["deals"].sum()
        return [label, f"{share:.1%}", figure(found_in(result, source, **where))]

    bombs = [row(holding, "bomb_worth", holding=holding) for holding in HOLDINGS[:-1]]
    twos = [row(name, "twos_worth", twos=n) for n, name in enumerate(("no 2", "one 2", "two 2s"))]
    head = ["Dealt", "Share of hands", f"Points per deal (par is {result.par:g})"]
    return table(head, bombs + twos)


def _keeping(result: Simulation) -> str:
    broken = {name: _fate(result, name, "broken") for name in result.strategies}
    fewest, *_, most = sorted(broken, key=lambda name: mean_of(broken[name]))
    return (
        f"At a mixed table `{fewest}` breaks up {figure(broken[fewest], percent=True)} of its "
        f"bombs, and `{most}` breaks up {figure(broken[most], percent=True)}."
    )

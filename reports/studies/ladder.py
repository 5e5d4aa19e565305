"""How far apart are the built-in strategies?"""

from itertools import pairwise

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import (
    Figure,
    Page,
    bullets,
    found_in,
    from_report,
    minus,
    source_of_all,
)
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.experiments.simulation.result import Simulation
from tienlen_sim.report.charts import Group, Row, Rows
from tienlen_sim.report.kinds.shared import points_scale
from tienlen_sim.report.palette import colours_of
from tienlen_sim.stats.estimate import Estimate

RUNGS = ("master", "champion", "search", "planner", "greedy", "random")
FEWEST_GAMES = 32  # with intervals
TOURNAMENT_GAMES = 360
# By (the one alone, the other three). A game costs about as much as it has seats that search.
DUEL_GAMES = {
    ("master", "champion"): 400,
    ("champion", "master"): 200,
    ("champion", "search"): 140,
    ("search", "champion"): 200,
    ("search", "planner"): 200,
    ("planner", "search"): 140,
    ("planner", "greedy"): 40_000,
    ("greedy", "planner"): 40_000,
    ("greedy", "random"): 40_000,
    ("random", "greedy"): 40_000,
}

Duels = dict[tuple[str, str], Simulation]


def study(lab: Lab) -> Page:
    playing = lab.start(tl.tournament, RUNGS, games=TOURNAMENT_GAMES, least=FEWEST_GAMES)
    started = {
        pair: lab.start(tl.simulate, pair, games=games, least=FEWEST_GAMES)
        for pair, games in DUEL_GAMES.items()
    }
    tournament, duels = playing.result, {pair: run.result for pair, run in started.items()}
    return Page(
        "How strong is each strategy?",
        " ".join(tournament.findings()),
        [
            "`random` makes any legal move, `greedy` sheds its cheapest play, `planner` splits its "
            "hand and counts cards, and `search` plays out guesses at the hidden hands. `champion` "
            "taught itself by self-play, and `master` searches on top of it. Here they take turns "
            "at a table of four.",
            from_report(tournament, "places"),
            from_report(tournament, "head_to_head"),
            "## Each step, in both directions",
            "A strategy can exploit a table of another and still lose to a single one. So a step "
            "counts only if the higher rung scores above par alone, and the lower rung below it.",
            bullets(_step(duels, *step) for step in pairwise(RUNGS)),
            _chart(duels),
        ],
        [run.command for run in (tournament, *duels.values())],
        command=tournament.command,
    )


def _alone(duels: Duels, lone: str, others: str) -> Estimate:
    return found_in(duels[lone, others], "points", strategy=lone)


def _step(duels: Duels, higher: str, lower: str) -> str:
    up, down = _alone(duels, higher, lower), _alone(duels, lower, higher)
    par = duels[higher, lower].par
    signs = minus(up, par).sign, -minus(down, par).sign
    if -1 in signs:
        verdict = "does not hold"
    else:
        verdict = ("is not shown", "is shown in one direction", "holds both ways")[sum(signs)]
    return (
        f"`{higher}` over `{lower}` {verdict}: alone it scores {figure(up)} points per deal, and "
        f"`{lower}` alone scores {figure(down)}, where par is {par:g}."
    )


def _chart(duels: Duels) -> Figure:
    runs, colours = list(duels.values()), colours_of(RUNGS)  # as in the tournament's charts
    rows = [
        Row(f"{lone} against three {others}", _alone(duels, lone, others), colours[lone])
        for lone, others in duels
    ]
    caption = (
        "The lone seat's points per deal. search and master are slow, and played far fewer games."
    )
    chart = Rows("alone", "One against three", caption, [Group(rows, points_scale(runs[0]))])
    return Figure(chart, source_of_all(runs[0].rules.name, runs))

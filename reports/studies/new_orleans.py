"""Who drinks under the New Orleans rules, and when does cheating stop paying?"""

from collections.abc import Mapping
from itertools import pairwise

import tienlen_sim as tl
from reports.lab import Lab, Pending
from reports.page import (
    COLOURS,
    STRATEGIES,
    Figure,
    Page,
    found_in,
    from_report,
    mean_of,
    minus,
    source_of_all,
    table,
)
from tienlen_sim.experiments.common.wording import figure
from tienlen_sim.experiments.simulation.result import Simulation
from tienlen_sim.report.charts import Across, Plot, Scale, Series
from tienlen_sim.stats.estimate import Estimate

RULES = "new-orleans"
CHEATER, HONEST = "cheater", "planner"  # the same player, but for the cheats
TABLE_GAMES = 100_000
POINT_GAMES = 12_000  # for each point of a curve
CATCH_CHANCES = (0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1)
SMALL_CATCH_CHANCES = (0, 0.01, 0.02, 0.03, 0.05, 0.1)
HARMFUL = 0.1  # the blunder chance in the headline
BLUNDER_CHANCES = (0, 0.05, HARMFUL, 0.2)
SHADES = ("#cc79a7", "#ad5586", "#7f3560", "#4d1a38")  # of the cheater's colour
CAUGHT = Across("Chance that a cheat is caught", percent=True)

Curve = Mapping[float, Estimate]


def study(lab: Lab) -> Page:
    def lone_cheater(catch: float, blunder: float) -> Pending[Simulation]:
        rules = tl.load_rules(RULES, catch_chance=catch, blunder_chance=blunder)
        return lab.start(tl.simulate, [CHEATER, HONEST], rules=rules, games=POINT_GAMES)

    party = lab.start(tl.simulate, [*STRATEGIES[:3], CHEATER], rules=RULES, games=TABLE_GAMES)
    honest = lab.start(tl.simulate, HONEST, rules=RULES, games=TABLE_GAMES)
    grid = [(catch, blunder) for blunder in BLUNDER_CHANCES for catch in CATCH_CHANCES]
    grid += [(catch, 0) for catch in SMALL_CATCH_CHANCES]
    started = {chances: lone_cheater(*chances) for chances in dict.fromkeys(grid)}
    runs = {chances: run.result for chances, run in started.items()}

    gains = {b: {c: _gain(runs[c, b]) for c in CATCH_CHANCES} for b in BLUNDER_CHANCES}
    shots = {catch: _shots(runs[catch, 0], CHEATER) for catch in SMALL_CATCH_CHANCES}
    sober = _shots(honest.result, HONEST)
    saved = {catch: _excess(sober, drunk) for catch, drunk in shots.items()}
    source = source_of_all(RULES, list(runs.values()))
    return Page(
        "Does cheating pay in New Orleans?",
        f"Cheating stops saving drinks once {break_even(saved)} of cheats are caught. It wins "
        f"points until {break_even(gains[0])} are, or until {break_even(gains[HARMFUL])} if each "
        f"shot adds a {HARMFUL:.0%} chance to miss a turn, in our model of the cheats.",
        [
            "## Who drinks",
            "A seat drinks for coming last twice running, and for being caught cheating. "
            f"{_drinkers(party.result)} {' '.join(party.result.notes())}",
            from_report(party.result, "shots"),
            "## Cheating for points",
            f"`{CHEATER}` is `{HONEST}` with a peek, a sneak and a pocket in each deal. Here one "
            "sits with three honest players. A caught cheat costs only a shot, so it matters "
            "whether drink does harm: `blunder_chance` is how likely each shot makes a seat to "
            "miss a turn.",
            Figure(_gains_chart(gains), source),
            table(
                ["`blunder_chance`", "Gain if never caught", "Pays until caught this often"],
                ([f"{b:g}", figure(g[0], signed=True), break_even(g)] for b, g in gains.items()),
            ),
            "## Cheating to stay sober",
            f"At an honest table a seat drinks {figure(sober)} shots per game, courtesy aside. A "
            f"cheat that is never caught drinks {figure(shots[0])}.",
            Figure(_shots_chart(shots, sober), source),
            "Each break-even point is interpolated between the chances that were played. Its range "
            "is where the ends of the intervals cross zero.",
        ],
        [result.command for result in (party.result, honest.result, *runs.values())],
    )


def break_even(benefit: Curve) -> str:
    """The catch chance at which a benefit falls to nothing, with the range that the games allow."""
    mean, low, high = (
        first_zero({x: getattr(found, end) for x, found in benefit.items()})
        for end in ("mean", "low", "high")
    )
    last = max(benefit)
    if mean is None and last < 1:
        return f"more than {last:.0%}"
    # A cheat that is always caught has no effect, so no benefit outlasts a chance of 1.
    mean, low, high = (last if x is None else x for x in (mean, low, high))
    decimals = int(mean < 0.1)
    return f"{mean:.{decimals}%} ({low * 100:.{decimals}f}–{high * 100:.{decimals}f})"


def first_zero(curve: Mapping[float, float]) -> float | None:
    """Where the line through these points first comes down to zero."""
    points = sorted(curve.items())
    if points[0][1] <= 0:
        return points[0][0]
    for (x0, y0), (x1, y1) in pairwise(points):
        if y1 <= 0:
            return x0 + (x1 - x0) * y0 / (y0 - y1)
    return None


def _gain(run: Simulation) -> Estimate:
    """An honest seat among three of its like scores par."""
    return minus(found_in(run, "points", strategy=CHEATER), run.par)


def _shots(run: Simulation, strategy: str) -> Estimate:
    return found_in(run, "metrics", strategy=strategy, metric="shots_per_game")


def _excess(a: Estimate, b: Estimate) -> Estimate:
    """`a` minus `b`, from the far ends of both intervals: wide enough however the two covary."""
    ends = zip((a.mean, a.low, a.high), (b.mean, b.high, b.low), strict=True)
    mean, low, high = (None if x is None or y is None else x - y for x, y in ends)
    return Estimate(mean, low, high)


def _drinkers(run: Simulation) -> str:
    shots = {name: _shots(run, name) for name in run.strategies}
    least, *_, most = sorted(shots, key=lambda name: mean_of(shots[name]))
    return (
        f"`{most}` drinks most, {figure(shots[most])} shots per game, and `{least}` least, "
        f"{figure(shots[least])}, before the courtesy shots that keep the others company."
    )


def _gains_chart(gains: Mapping[float, Curve]) -> Plot:
    series = [
        Series(f"blunder_chance {chance:g}", curve, shade)
        for (chance, curve), shade in zip(gains.items(), SHADES, strict=True)
    ]
    scale = Scale("Points per deal above an honest player's", signed=True, mark=0)
    caption = "One cheater against three honest planners."
    return Plot("points", "What cheating wins", caption, series, CAUGHT, scale)


def _shots_chart(shots: Curve, sober: Estimate) -> Plot:
    series = [
        Series(CHEATER, shots, SHADES[0]),
        Series(f"{HONEST}, at an honest table", dict.fromkeys(shots, sober), COLOURS[HONEST]),
    ]
    caption = "For losing twice running or for being caught; courtesy shots are left out."
    return Plot("drink", "What cheating costs", caption, series, CAUGHT, Scale("Shots per game"))

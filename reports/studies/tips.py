"""Which of the published tips win points?"""

from dataclasses import dataclass
from typing import Any

from scipy.special import ndtri

import tienlen_sim as tl
from reports.lab import SEED, Lab, Pending
from reports.page import COLOURS, Figure, Page, found_in, mean_of, source_of_all, table
from tienlen_sim.experiments.common.wording import counted, figure, series
from tienlen_sim.experiments.comparison import DEFAULT_MARGIN, Comparison
from tienlen_sim.experiments.tuning.result import Tuning
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.palette import FAINT
from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.multiplicity import holm

PLANNER = "planner"
POOL = ("greedy", PLANNER)
TUNING_GAMES = 160_000
GENERATIONS = 12
STEP = 0.06  # small, as the shipped weights are a good start
COMPARISON_GAMES = 32_000


@dataclass(frozen=True)
class Tip:
    advice: str
    worth: Estimate  # planner with it minus planner without, both retuned
    untuned: Estimate  # the same with the shipped weights
    real: bool
    least: float = DEFAULT_MARGIN  # an effect must be this large to count

    @property
    def wins(self) -> bool:
        return self.real and mean_of(self.worth) >= self.least

    @property
    def verdict(self) -> str:
        if self.real and abs(mean_of(self.worth)) >= self.least:
            return "wins" if self.wins else "loses"
        if self.worth.within(DEFAULT_MARGIN):
            return "hardly matters"
        return "too small to call" if self.real else "undecided"


def study(lab: Lab) -> Page:
    advice = {p.name: p.help for p in load_entrant(PLANNER).parameters if p.kind is bool}
    without = [f"{PLANNER}:{switch}=false" for switch in advice]
    generations = max(2, round(GENERATIONS * lab.scale**0.5))

    def retune(start: str, seed: int = SEED) -> Pending[Tuning]:
        search: dict[str, Any] = {
            "against": POOL,
            "generations": generations,
            "step": STEP,
            "seed": seed,
        }
        return lab.start(tl.tune, start, games=TUNING_GAMES, **search)

    def versus(a: str, b: str) -> Pending[Comparison]:
        return lab.start(tl.compare, a, b, field=PLANNER, games=COMPARISON_GAMES)

    whole = retune(PLANNER)
    rivals = [retune(PLANNER, seed=SEED + 1), *(retune(each) for each in without)]
    shipped = [versus(PLANNER, each) for each in without]
    retuned = [versus(whole.result.best, each.result.best) for each in rivals]
    luck, *worths = (_lead(run.result) for run in retuned)
    least = max(DEFAULT_MARGIN, abs(mean_of(luck)))
    facts = zip(advice.values(), worths, shipped, _real(worths), strict=True)
    tips = [Tip(text, worth, _lead(run.result), real, least) for text, worth, run, real in facts]
    tips.sort(key=lambda tip: -mean_of(tip.worth))
    tunings = [run.result for run in (whole, *rivals)]
    return _page(tips, luck, [*tunings, *(run.result for run in shipped + retuned)])


def _lead(comparison: tl.Result) -> Estimate:
    return found_in(comparison, "differences", metric="points_per_deal")


def _page(tips: list[Tip], luck: Estimate, results: list[tl.Result]) -> Page:
    rows = (
        [tip.advice, tip.verdict, *(figure(x, signed=True) for x in (tip.worth, tip.untuned))]
        for tip in tips
    )
    return Page(
        "Which tips really win?",
        _headline(tips),
        [
            "The PlayPendium and Fayetteville rules both come with advice, and `planner` has a "
            "switch for each piece. Just turning one off would flatter that tip, because the "
            "weights were tuned to rely on it. So `planner` is retuned without each tip, and with "
            f"them all, on {results[0].games:,} games each. The two then take turns in one seat, "
            "on fresh shuffles, against three of the shipped `planner`.",
            Figure(_chart(tips), source_of_all(results[0].rules.name, results)),
            table(["Tip", "Verdict", "Points per deal", "Before retuning"], rows),
            "The intervals cover the luck of the cards, not that of the tuning. To gauge that, the "
            f"whole `planner` was retuned twice: the two differ by {figure(luck, signed=True)}. A "
            f"tip wins or loses if its effect passes Holm's method over all {len(tips)}, and is at "
            f"least that large and at least {DEFAULT_MARGIN:g} points per deal.",
            "A longer retuning might close a gap further. A tip that hardly matters to `planner`, "
            "whose other weights can stand in for it, may still help a person.",
        ],
        [result.command for result in results],
    )


def _real(worths: list[Estimate]) -> list[bool]:
    """A table keeps an interval and no standard error, so that is read back from the width."""

    def with_error(found: Estimate) -> Estimate:
        assert found.low is not None
        assert found.high is not None
        error = (found.high - found.low) / 2 / float(ndtri(1 - ALPHA / 2))
        return Estimate(found.mean, found.low, found.high, error)

    return holm([with_error(found) for found in worths])


def _headline(tips: list[Tip]) -> str:
    winners = [tip for tip in tips if tip.wins]
    if not winners:
        return f"None of the {len(tips)} published tips is shown to win points."
    best = winners[0]
    line = (
        f"Of {counted(len(tips), 'published tip')}, {len(winners)} clearly "
        f"win{'s' * (len(winners) == 1)} points. “{best.advice}” leads, with "
        f"{figure(best.worth, signed=True)} points per deal."
    )
    if losers := [f"“{tip.advice}”" for tip in tips if tip.verdict == "loses"]:
        line += f" The planner did better without {series(losers)}."
    return line


def _chart(tips: list[Tip]) -> Rows:
    rows = [
        Row(tip.advice, tip.worth, COLOURS[PLANNER] if tip.real else FAINT, second=tip.untuned)
        for tip in tips
    ]
    scale = Scale("Points per deal with the tip, minus without", signed=True, mark=0)
    caption = "A dot is after retuning, and pale if it could be chance. A diamond is before."
    return Rows("worth", "What each tip is worth", caption, [Group(rows, scale)])

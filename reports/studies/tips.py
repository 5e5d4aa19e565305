"""Which of the published tips win points?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scipy.special import ndtri

import tienlen_sim as tl
from reports.lab import SEED, Lab, Pending
from reports.page import COLOURS, Figure, Page, found_in, mean_of, minus, source_of_all, table
from reports.studies import tips_bot
from tienlen_sim.experiments.common.wording import counted, figure, series
from tienlen_sim.experiments.comparison import DEFAULT_MARGIN, Comparison
from tienlen_sim.experiments.tuning.result import Tuning
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.palette import FAINT, STRATEGY_COLOURS
from tienlen_sim.runs.run import open_folder
from tienlen_sim.stats.estimate import ALPHA, Estimate
from tienlen_sim.stats.multiplicity import holm

PLANNER = "planner"
POOL = ("greedy", PLANNER)
TUNING_GAMES = 160_000
GENERATIONS = 12
STEP = 0.06  # small, as the shipped weights are a good start
COMPARISON_GAMES = 32_000
LEAST_WORTH = 0.02  # other tunings have moved a tip's worth by 0.015 points a deal
CHAMPION = "champion"
OBEDIENT_GAMES = 12_000
_BOT = Path(tips_bot.__file__)


@dataclass(frozen=True)
class Tip:
    advice: str
    worth: Estimate  # planner with it minus planner without, both retuned
    untuned: Estimate  # the same with the shipped weights
    real: bool
    least: float = DEFAULT_MARGIN  # an effect must be this large to count

    @property
    def counts(self) -> bool:
        return self.real and abs(mean_of(self.worth)) >= self.least

    @property
    def wins(self) -> bool:
        return self.counts and mean_of(self.worth) > 0

    @property
    def verdict(self) -> str:
        if self.counts:
            return "wins" if self.wins else "loses"
        return _short_of_a_verdict(self.worth, self.real)


@dataclass(frozen=True)
class Imposed:
    advice: str
    rule: str
    gain: Estimate  # champion with the tip imposed, minus par
    real: bool

    @property
    def verdict(self) -> str:
        if self.real and abs(mean_of(self.gain)) >= DEFAULT_MARGIN:
            return "gains" if mean_of(self.gain) > 0 else "costs"
        return _short_of_a_verdict(self.gain, self.real)


def _short_of_a_verdict(effect: Estimate, is_real: bool) -> str:
    if effect.within(DEFAULT_MARGIN):
        return "hardly matters"
    return "too small to call" if is_real else "undecided"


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

    obedient = [
        lab.start(tl.simulate, [f"{_BOT}:tip={number}", CHAMPION], games=OBEDIENT_GAMES)
        for number in range(len(tips_bot.IMPOSED))
    ]
    whole = retune(PLANNER)
    rivals = [retune(PLANNER, seed=SEED + 1), *(retune(each) for each in without)]
    shipped = [versus(PLANNER, each) for each in without]
    retuned = [versus(_tuned(whole.result), _tuned(each.result)) for each in rivals]
    luck, *worths = (_lead(run.result) for run in retuned)
    least = max(LEAST_WORTH, abs(mean_of(luck)))
    facts = zip(advice.values(), worths, shipped, _real(worths), strict=True)
    tips = [Tip(text, worth, _lead(run.result), real, least) for text, worth, run, real in facts]
    tips.sort(key=lambda tip: -mean_of(tip.worth))
    tunings = [run.result for run in (whole, *rivals)]
    tables = [run.result for run in obedient]
    gains = [minus(found_in(t, "points", strategy=t.strategies[0]), t.par) for t in tables]
    tried = zip(tips_bot.IMPOSED.items(), gains, _real(gains), strict=True)
    imposed = [Imposed(advice[switch], rule, gain, real) for (switch, rule), gain, real in tried]
    imposed.sort(key=lambda each: -mean_of(each.gain))
    planners = [*tunings, *(run.result for run in shipped + retuned)]
    return _page(tips, luck, planners, imposed, tables)


def _tuned(tuning: Tuning) -> str:
    """Not `best`, which may be the start again: that would hide the luck of the tuning."""
    assert tuning.folder
    return str((open_folder(tuning.folder).outcome or {})["strategy"])


def _lead(comparison: tl.Result) -> Estimate:
    return found_in(comparison, "differences", metric="points_per_deal")


def _page(
    tips: list[Tip],
    luck: Estimate,
    results: list[tl.Result],
    imposed: list[Imposed],
    tables: Sequence[tl.Result],
) -> Page:
    rows = (
        [tip.advice, tip.verdict, *(figure(x, signed=True) for x in (tip.worth, tip.untuned))]
        for tip in tips
    )
    return Page(
        "Which tips really win?",
        _headline(tips),
        [
            "## For a player built on them",
            "The PlayPendium and Fayetteville rules both come with advice, and `planner` has a "
            "switch for each piece. Just turning one off could flatter that tip, because the "
            "weights were tuned to rely on it. So `planner` is retuned without each tip, and with "
            f"them all, on {results[0].games:,} games each. The two then take turns in one seat, "
            "on fresh shuffles, against three of the shipped `planner`.",
            Figure(_chart(tips), source_of_all(results[0].rules.name, results)),
            table(["Tip", "Verdict", "Points per deal", "Before retuning"], rows),
            "The intervals cover the luck of the cards, not that of the tuning. To gauge that, the "
            f"whole `planner` was retuned twice: the two differ by {figure(luck, signed=True)}. A "
            f"tip wins or loses if its effect passes Holm's method over all {len(tips)}, and is at "
            f"least that large and at least {LEAST_WORTH:g} points per deal.",
            "A longer retuning might close a gap further. A tip that hardly matters to `planner`, "
            "whose other weights can stand in for it, may still help a person.",
            "## For a player that taught itself",
            f"`{CHAMPION}` never heard these tips. Here one seat is made to follow one of them "
            f"always, against three free `{CHAMPION}`: it takes its best move among those that the "
            "tip allows. Counting cards and planning a finish forbid no move, and are left out.",
            Figure(_imposed_chart(imposed), source_of_all(tables[0].rules.name, tables)),
            table(
                ["Tip", "As imposed", "Verdict", "Points per deal"],
                ([e.advice, e.rule, e.verdict, figure(e.gain, signed=True)] for e in imposed),
            ),
            "A cost does not make a tip wrong. It is what the exceptions are worth to a player "
            "that knows when to make them.",
        ],
        [
            *(result.command for result in results),
            *(t.command.replace(str(_BOT), f"reports/studies/{_BOT.name}") for t in tables),
        ],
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
    winners = [f"“{tip.advice.lower()}”" for tip in tips if tip.wins]
    if not winners:
        return f"None of the {len(tips)} published tips is shown to win points."
    wins = "wins" if len(winners) == 1 else "win"
    return (
        f"Of {counted(len(tips), 'published tip')}, {len(winners)} clearly {wins} points for a "
        f"player built on them: {series(winners)}."
    )


def _chart(tips: list[Tip]) -> Rows:
    rows = [
        Row(tip.advice, tip.worth, COLOURS[PLANNER] if tip.counts else FAINT, second=tip.untuned)
        for tip in tips
    ]
    least = tips[0].least
    scale = Scale("Points per deal with the tip, minus without", signed=True, mark=0, margin=least)
    caption = (
        "A dot is after retuning, and a diamond before. Luck in the tuning could explain what lies "
        "in the grey band. A dot is pale unless it is clear of that, and of chance."
    )
    title = f"{sum(tip.wins for tip in tips)} of {len(tips)} tips clearly win points for {PLANNER}"
    return Rows("worth", title, caption, [Group(rows, scale)])


def _imposed_chart(imposed: list[Imposed]) -> Rows:
    verdicts = [each.verdict for each in imposed]
    rows = [
        Row(each.advice, each.gain, STRATEGY_COLOURS[4] if clear else FAINT)
        for each in imposed
        for clear in [each.verdict in ("gains", "costs")]
    ]
    title = (
        f"Followed always, {verdicts.count('costs')} of {len(imposed)} tips cost {CHAMPION} "
        f"points, and {verdicts.count('gains') or 'none'} gain"
    )
    scale = Scale(
        "Points per deal, against playing freely", signed=True, mark=0, margin=DEFAULT_MARGIN
    )
    caption = "A dot is pale if it could be chance, or is in the grey band: too small to matter."
    return Rows("imposed", title, caption, [Group(rows, scale)])

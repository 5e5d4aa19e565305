"""What does each house rule change, alone?"""

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import Figure, Page, bullets, table
from tienlen_sim.experiments.effects.result import MAIN, MIXED, Effects
from tienlen_sim.experiments.effects.sentences import before_and_after, change_of
from tienlen_sim.experiments.effects.verdicts import Outcome
from tienlen_sim.report.kinds.effects import forest
from tienlen_sim.report.writing import source_of

GAMES = 1_200_000
VARY = (
    "twos_in_sequences",
    "pair_runs",
    "twos_in_pair_runs",
    "follow_suit",
    "chops",
    "pass_locks_out",
    "chop_after_pass",
    "opening_includes_lowest",
    "later_leader",
    "after_going_out",
    "deal_ends",
    "finish_on_twos",
    "instant_wins=dragon+four_twos+six_pairs+five_pair_run",
    "scoring=winner",
    "chop_payments",
    "rotten_payments",
    "frozen",
    "players=2,3,6",
)
_MOST_EFFECTS_A_RULE = 2


def study(lab: Lab) -> Page:
    result = lab.start(tl.effects, vary=VARY, games=GAMES, least=2000).result
    chart = forest(result)
    return Page(
        "What does each house rule change?",
        _headline(result),
        [
            f"Each rule is changed alone from `{result.rules.name}`, on the same shuffles, at a "
            f"table of {result.tables_played[MAIN]}. A second table, "
            f"{result.tables_played[MIXED]}, shows whether the effect depends on who plays. "
            "Neither was retuned for a rule, so a change in"
            " skill is partly how well `planner` suits it. "
            "Cheating and shots have [a study of their own](new-orleans.md).",
            Figure(chart, source_of(chart, result)),
            table(
                ["Rule", "Its largest effects", "Second table"],
                (
                    [f"`{each.name}`", _effects_of(result, each), each.agreement or "–"]
                    for each in result.variants
                ),
            ),
            bullets(result.notes()),
        ],
        [result.command],
    )


def _headline(result: Effects) -> str:
    rules = [each for each in result.variants if each.paired]
    changing = {each.variant for each in result.headlines if each.real and each.paired}
    line = f"Of {len(rules)} house rules, {len(changing)} measurably change the game."
    skill = (c for c in result.headlines if c.real and c.paired and c.measure.name == "skill")
    if most := next(skill, None):
        share = abs(most.value / most.base - 1)
        way = "widens" if most.change.sign > 0 else "narrows"
        line += (
            f" `{most.variant}` does most to skill: it {way} the better player's head-to-head lead "
            f"by {share:.0%}."
        )
    return line


def _effects_of(result: Effects, rule: Outcome) -> str:
    real = [each for each in result.headlines if each.real and each.variant == rule.name]
    if not real:
        return "none beyond chance" if rule.came_into_play else "never came into play"
    return "<br>".join(
        f"{each.measure.label} {' → '.join(before_and_after(each))} ({change_of(each)})"
        for each in real[:_MOST_EFFECTS_A_RULE]
    )

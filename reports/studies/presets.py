"""Which preset is the fairest, the wildest, the shortest and the most skilful?"""

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import Page, bullets, from_report, table
from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.effects.contrasts import MAIN
from tienlen_sim.experiments.effects.listings import listings
from tienlen_sim.experiments.effects.sentences import findings, leaders
from tienlen_sim.experiments.effects.story import QUESTIONS, Story
from tienlen_sim.rules import DEFAULT_PRESET, PRESETS

GAMES = 200_000
_TITLES = ("the most skilful", "the wildest", "the shortest", "the fairest")  # of QUESTIONS


def study(lab: Lab) -> Page:
    others = [name for name in PRESETS if name != DEFAULT_PRESET]
    asked = {"against": others, "whole": True}
    result = lab.start(tl.effects, "champion", games=GAMES, least=4000, **asked).result
    everything = listings(result.story)[0]
    return Page(
        "How do the presets compare?",
        _headline(result.story),
        [
            bullets(findings(result.story, most=len(QUESTIONS))),
            f"Every preset is played on the same shuffles at a table of "
            f"{result.tables_played[MAIN]}, and skill is measured with `champion` and `greedy` in "
            "alternate seats. `champion` knows each preset's rules, but does not cheat. The "
            "table's ± is the widest in its row, and covers the luck of the cards. Who gets a "
            "title also allows for "
            "[`champion`'s own error](own-error.md).",
            "The most skilful gives the better player the most games. "
            "The fairest gives the opener the least advantage. The wildest has the worst bad "
            "nights, measured in its own usual swings so that the stakes do not matter. Presets "
            "that these games cannot tell apart share a title.",
            *(from_report(result, name) for name in QUESTIONS),
            table(["", *everything.columns], everything.rows),
            "[Effects](../docs/effects.md#measures) defines each measure.",
        ],
        [result.command],
        command=result.command,
    )


def _headline(story: Story) -> str:
    measures = {each.name: each for each in story.measures}
    answers = [
        f"{title} {'are' if best[1:] else 'is'} {series([*map(story.words, best)])}"
        for name, title in zip(QUESTIONS, _TITLES, strict=True)
        if (best := leaders(story, measures[name]))
    ]
    if not answers:
        return "These games cannot tell the presets apart."
    return f"Of the {len(story.outcomes) + 1} presets, {'; '.join(answers)}."

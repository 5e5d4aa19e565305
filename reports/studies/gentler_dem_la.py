"""Which few changes make a bad night of đếm lá cheaper, while skill still counts?"""

from collections.abc import Iterator

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import Page, bullets, from_report, mean_of, table
from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.design import telling
from tienlen_sim.experiments.design.budget import DEFAULT_GAMES
from tienlen_sim.experiments.design.result import Design
from tienlen_sim.experiments.effects.changes import name_of
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.story import Story

RULES, AIM, REQUIREMENT = "dem-la", "bad_night_loss", "better_player_wins >= 0.72"
BESIDE = ("score_spread", "wildness", "turns_per_deal", "chops_per_deal")
ALONE = (AIM, "wildness", "paid_per_deal")  # for each change by itself
GAMES_ALONE = 10_000  # for each change
# Measured alone whether or not they are proposed, as the page speaks of them.
ALSO = ("later_leader=lowest_card", "three_spades_loss_factor=1", "deal_ends=last_player")


def study(lab: Lab) -> Page:
    search = lab.start(tl.design, rules=RULES, less=AIM, require=REQUIREMENT, games=DEFAULT_GAMES)
    found = search.result
    proposed = (name_of(*change) for each in found.shown for change in each.changes.items())
    vary = list(dict.fromkeys([*proposed, *ALSO]))
    games = GAMES_ALONE * (1 + len(vary))
    alone = lab.start(tl.effects, rules=RULES, vary=vary, mixed=False, games=games).result
    proposals = (
        f"**{found.heading(each)}** {' '.join(telling.outcome(found.final, each.name))}"
        for each in found.shown
    )
    return Page(
        "A gentler đếm lá",
        _headline(found),
        [
            "A table plays đếm lá, and wants smaller losses while skill still counts. `design` "
            f"raced {counted(found.summary()['rule_sets'], 'rule set')} of up to three changes "
            f"each, and had to keep `{REQUIREMENT}`. It left the prices and the scoring alone, as "
            f"lower stakes would shrink every loss and change nothing. {found.who_plays()}",
            "## The proposals",
            bullets([*proposals, *found.remarks()]),
            from_report(found, "measure_1"),
            from_report(found, "measure_2"),
            "## Where the gain comes from",
            " ".join(_against_lower_stakes(found)),
            "A card left in the hand costs 1 point under every proposal. The table has each change "
            "by itself, with what is paid besides those cards: for chops, rotten cards, instant "
            "wins, factors and failing to block.",
            _each_alone(alone.story),
            bullets(
                [
                    "When the lowest card opens every deal, the 3♠ is always played first. So "
                    "nobody wins on it or is left with it, and its two factors never apply. Four "
                    "3s, which win at once only where the lowest card opens, can then win any "
                    "deal.",
                    "Playing on to the last player was no part of the search. Only the last seat "
                    "then has cards to pay for, which lowers the stakes.",
                ]
            ),
            "## Side by side",
            _side_by_side(found),
            "Wildness is a bad night's loss over the usual swing of a score. The better player's "
            "wins are measured against greedy, which takes no notice of any rule.",
            " ".join(found.notes()),
        ],
        [found.command, alone.command],
        command=found.command,
    )


def _headline(found: Design) -> str:
    if not found.proposals:  # as in a draft from few games
        return found.findings()[0]
    final, best, skill = found.final, found.proposals[0].name, found.goal.requirements[0].measure
    told = telling.headline(final, best), telling.on_measure(final, best, skill)
    return " ".join([*told, *telling.stakes(final, best)])


def _against_lower_stakes(found: Design) -> Iterator[str]:
    final, loss = found.final, found.goal.aims[0].measure
    for each in found.proposals[:1]:
        part = final.usual_swing(each.name) / final.usual_swing(BASE)
        before, after = (mean_of(final.level(name, loss)) for name in (BASE, each.name))
        yield (
            f"Under {each.label.lower()}, the usual swing of a score is {part:.0%} of the base's. "
            f"A table that kept its rules and played for {part:.0%} of the stakes would lose "
            f"{part * before:.0f} points on a bad night, against {after:.0f} under the proposal."
        )
    yield "To shrink the bad nights against the ordinary ones, ask for `--less wildness`."


def _each_alone(story: Story) -> str:
    labels = {each.name: each.label for each in story.measures}
    rows = (
        [telling.capital(story.words(name)), *(figure(story.levels[name, e]) for e in ALONE)]
        for name in (BASE, *story.outcomes)
    )
    return table(["", *(labels[each] for each in ALONE)], rows)


def _side_by_side(found: Design) -> str:
    others = [each for each in found.final.story.measures if each.name in BESIDE]
    listing = found.listing(others)
    rows = (
        [row[0].strip(), *row[1:]] if row[1:] else [f"*{row[0]}*", *[""] * len(listing.columns)]
        for row in listing.rows
    )
    return table(["", *listing.columns], rows)

"""Which few changes make a bad night of đếm lá cheaper, while skill still counts?"""

from reports.lab import Lab
from reports.page import Page, bullets, from_report, table
from tienlen_sim.experiments.common.wording import counted
from tienlen_sim.experiments.design import telling
from tienlen_sim.experiments.design.ask import design
from tienlen_sim.experiments.design.budget import DEFAULT_GAMES
from tienlen_sim.experiments.design.result import Design

RULES, AIM, REQUIREMENT = "dem-la", "bad_night_loss", "better_player_wins >= 0.72"
BESIDE = ("score_spread", "wildness", "turns_per_deal", "chops_per_deal")


def study(lab: Lab) -> Page:
    found = lab.start(
        design, rules=RULES, less=AIM, require=REQUIREMENT, games=DEFAULT_GAMES
    ).result
    proposals = (
        f"**{found.heading(each)}** {' '.join(telling.outcome(found.final, each.name))}"
        for each in found.shown
    )
    return Page(
        "A gentler đếm lá",
        _headline(found),
        [
            "A table plays đếm lá, and wants smaller losses without skill counting for less. "
            f"`design` raced {counted(found.summary()['rule_sets'], 'rule set')} of up to three "
            "changes each. It left the prices and the scoring alone, as lower stakes would shrink "
            f"every loss and change nothing. {found.who_plays()}",
            f"The search had to keep `{REQUIREMENT}`, which lets skill count for less than it "
            "does under the base. So the proposals are in order of the loss, and the finding above "
            "is the one under which skill counts most.",
            "## The proposals",
            bullets([*proposals, *found.remarks()]),
            from_report(found, "measure_1"),
            from_report(found, "measure_2"),
            "## Side by side",
            _side_by_side(found),
            "Wildness is a bad night's loss over the usual swing of a score. Where it rises, "
            "ordinary nights shrink more than bad ones do. The better player's wins are measured "
            "against greedy, which takes no notice of any rule.",
            " ".join(found.notes()),
        ],
        [found.command],
        command=found.command,
    )


def _headline(found: Design) -> str:
    if not found.proposals:  # as in a draft from few games
        return found.findings()[0]
    final, skill = found.final, found.goal.requirements[0].measure
    best = max(found.proposals, key=lambda each: final.level(each.name, skill).mean or 0)
    _, on_skill, _ = telling.outcome(final, best.name)
    return f"{telling.headline(final, best.name)} {on_skill}"


def _side_by_side(found: Design) -> str:
    others = [each for each in found.final.story.measures if each.name in BESIDE]
    listing = found.listing(others)
    rows = (
        [row[0].strip(), *row[1:]] if row[1:] else [f"*{row[0]}*", *[""] * len(listing.columns)]
        for row in listing.rows
    )
    return table(["", *listing.columns], rows)

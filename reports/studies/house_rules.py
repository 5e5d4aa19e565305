"""What does each house rule change, alone, once the players have learned it?"""

from collections.abc import Iterator
from typing import NamedTuple

import tienlen_sim as tl
from reports.lab import Lab
from reports.page import COLOURS, Figure, Page, bullets, from_report, table
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.listings import change_of, value_like
from tienlen_sim.experiments.effects.measures import Topic
from tienlen_sim.experiments.effects.result import MAIN, MIXED
from tienlen_sim.experiments.effects.story import Story
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.report.writing import source_of

GAMES, PLANNER_GAMES = 280_000, 300_000
TRAININGS, TRAIN_GAMES = 4, 8_000
VARY = (
    "follow_suit",
    "chops=none",
    "pass_locks_out",
    "later_leader",
    "deal_ends",
    "finish_on_twos=last_place",
    "scoring=winner,cards_left",
    "chop_payments",
    "rotten_payments",
    "frozen",
)
SKILL = "better_player_wins"
_MOST_EFFECTS_A_RULE = 2
_MOST_MISLEADING = 10


class Misled(NamedTuple):
    old: Contrast  # with planner
    new: Contrast  # with players who adapt

    @property
    def gap(self) -> float:
        """In changes that a player would notice."""
        return abs(_signed_size(self.old) - _signed_size(self.new))


def study(lab: Lab) -> Page:
    training = lab.training(TRAININGS, TRAIN_GAMES)
    runs = (
        lab.start(tl.effects, vary=VARY, games=GAMES, least=4000, **training),
        lab.start(tl.effects, vary=VARY, games=PLANNER_GAMES, least=2000),
    )
    adapted, planner = (run.result for run in runs)
    story, (headline, *findings) = adapted.story, adapted.findings()
    misled = sorted(misleading(planner.story, story), key=lambda each: -each.gap)
    skill = _skill_chart(planner.story, story)
    return Page(
        "What does each house rule change?",
        headline,
        [
            bullets(findings),
            f"Each rule is changed alone from `{adapted.rules.name}`, on the same shuffles, at a "
            f"table of {adapted.tables_played[MAIN]}. Skill is measured with "
            f"{adapted.tables_played[MIXED]}. First `champion` trains for each rule, and for the "
            f"base, {training['trainings']} times over for {training['train_games']:,} games, "
            "and the intervals cover the luck of that. A longer training might change its play "
            "further. Cheating and shots have [a study of their own](new-orleans.md).",
            from_report(adapted, "effects"),
            table(
                ["Rule", "Its largest effects", "What players learn"],
                (
                    [f"{each.words} (`{name}`)", _effects_of(story, name), _habits(story, name)]
                    for name, each in story.outcomes.items()
                ),
            ),
            "## Where players who do not adapt mislead",
            "`planner` was tuned for the base rules, and plays every variant the same way. On "
            f"{len({each.new.variant for each in misled})} of the {len(story.outcomes)} rules it "
            "gives another answer: one of the two effects is at least twice the other, or they are "
            "opposite, and their intervals do not overlap. Part of that is adapting, and part is "
            "that `champion` is another, better player. The third column, `champion` trained only "
            "for the base, tells the two apart.",
            Figure(skill, source_of(skill, adapted)),
            table(
                ["Rule and measure", "`planner`", "`champion`, old habits", "`champion`, adapted"],
                (_misled_row(story, each) for each in misled[:_MOST_MISLEADING]),
            ),
        ],
        [adapted.command, planner.command],
    )


def misleading(old: Story, new: Story) -> Iterator[Misled]:
    """Of each rule and topic, the measure on which the two kinds of player differ most."""
    worst: dict[tuple[str, Topic], Misled] = {}
    for key, effect in new.effects.items():
        measure = effect.measure
        if key in old.effects and measure.words and measure.topic is not Topic.HABITS:
            pair, subject = Misled(old.effects[key], effect), (effect.variant, measure.topic)
            if tell_different_tales(*pair):
                worst[subject] = max(pair, worst.get(subject, pair), key=lambda each: each.gap)
    yield from worst.values()


def tell_different_tales(a: Contrast, b: Contrast) -> bool:
    smaller, larger = sorted((a, b), key=lambda each: each.size)
    reach = sum(
        ((each.change.high or 0) - (each.change.low or 0)) / 2 / each.noticeable for each in (a, b)
    )
    is_unlike = _signed_size(a) * _signed_size(b) < 0 or larger.size >= 2 * smaller.size
    return larger.real and is_unlike and Misled(a, b).gap > max(reach, 1)


def _signed_size(effect: Contrast) -> float:
    return (effect.change.mean or 0) / effect.noticeable


def _written(effect: Contrast) -> str:
    before, after = (value_like(effect, each) for each in (effect.base, effect.value))
    return f"{before} → {after} ({change_of(effect)})"


def _misled_row(story: Story, pair: Misled) -> list[str]:
    variant, measure = pair.new.variant, pair.new.measure
    effects = pair.old, story.by_itself[variant, measure.name], pair.new
    return [f"{story.words(variant)}:<br>{measure.label}", *map(_written, effects)]


def _effects_of(story: Story, variant: str) -> str:
    facts = [each for each in story.facts if each.variant == variant][:_MOST_EFFECTS_A_RULE]
    return "<br>".join(f"{e.measure.label}: {_written(e)}" for e in facts) or "none beyond luck"


def _habits(story: Story, variant: str) -> str:
    changes = (each for each in story.adaptation.values() if each.variant == variant and each.real)
    habits = (each for each in changes if each.measure.topic is Topic.HABITS)
    return "<br>".join(f"{e.measure.label}: {_written(e)}" for e in habits) or "nothing clear"


def _skill_chart(old: Story, new: Story) -> Rows:
    pairs = [Misled(old.effects[key], new.effects[key]) for key in new.effects if key[1] == SKILL]
    pairs.sort(key=lambda each: -each.gap)
    rows = [
        Row(new.words(b.variant), b.change, COLOURS["planner"], change_of(b), a.change)
        for a, b in pairs[:_MOST_MISLEADING]
    ]
    wrong = sum(tell_different_tales(*each) for each in pairs)
    title = f"On {wrong} of {len(pairs)} rules, planner misjudges what happens to skill"
    caption = (
        "A dot is for players who adapt, and a diamond for planner. The widest gaps are first."
    )
    label = "Change in the share of games that the better player wins"
    return Rows("skill", title, caption, [Group(rows, Scale(label, True, signed=True, mark=0))])

"""What does each house rule change, alone, among players who know it?"""

from collections.abc import Iterator, Mapping

from reports.lab import Lab
from reports.page import Page, bullets, from_report, table
from reports.rule_changes import BASES, each_alone
from tienlen_sim.experiments.effects.changes import rules_in_words
from tienlen_sim.experiments.effects.contrasts import MAIN, MIXED, Contrast
from tienlen_sim.experiments.effects.listings import change_of, value_like
from tienlen_sim.experiments.effects.measures import Topic
from tienlen_sim.experiments.effects.result import Effects

_MOST_EFFECTS_A_RULE = 3
_MOST_FINDINGS = 5


def study(lab: Lab) -> Page:
    results = [run.result for run in [base.start(lab) for base in BASES]]
    alone = [each_alone(result) for result in results]
    first = results[0]
    most_surprising = dict.fromkeys(each.variant for each in first.story.best_facts(_MOST_FINDINGS))
    lead, *others = [alone[0][name] for name in most_surprising] or [first]
    return Page(
        "What does each house rule change?",
        lead.findings()[0],
        [
            bullets(each.findings()[0] for each in others),
            "Every setting is changed alone, on the same shuffles, from a preset in which it is in "
            f"force. The table is {first.tables_played[MAIN]}, who have learned all but "
            "[a few rare rules](../docs/training.md#one-set-of-weights-for-all-rules). The "
            "intervals allow for [their own error](own-error.md), yet a few clear effects have the "
            "wrong sign: that study lists those that it found. Skill is measured with "
            f"{first.tables_played[MIXED]}. `greedy` takes no notice of any rule, so a rule that "
            "is a trap for a careless player makes skill count for more.",
            f"Each row has up to {_MOST_EFFECTS_A_RULE} of the effects that `tienlen effects "
            f"--rules PRESET --vary CHANGE --seed {first.seed}` prints. A dagger (†) marks one "
            "that rests on a choice of ours, which that command names.",
            "“Altered no deal” is a fact about these players. The rule may not have come up, or "
            "they may have made no use of it: `champion` overlooks a run of triples when it holds "
            "one, so this study cannot say what that rule is worth.",
            *(from_report(first, "effects") for _ in first.story.facts[:1]),
            *(part for pair in zip(results, alone, strict=True) for part in _section(*pair)),
        ],
        [each.command for results in alone for each in results.values()],
        command=lead.command,
    )


def _section(result: Effects, alone: Mapping[str, Effects]) -> Iterator[str]:
    yield f"## From {rules_in_words(result.rules.name)}"
    if result.story.blind:
        yield (
            f"`champion` never cheats, so this table is {result.tables_played[MAIN]}, who do not "
            f"adapt. To seat them, add `{' '.join(result.summary()['lineup'])}` to the command. "
            "The better player is the cheat. Cheating has "
            "[a study of its own](new-orleans.md)."
        )
    rows = (_row(name, each) for name, each in alone.items())
    yield table(["Change", "Its clear effects, the surprising first", "How play changes"], rows)


def _row(name: str, result: Effects) -> list[str]:
    story = result.story
    outcome = story.outcomes[name]
    habits = [each for each in story.clear if each.measure.topic is Topic.HABITS]
    others = story.facts or [each for each in story.clear if each not in habits]
    nothing = "none" if outcome.came_into_play else "altered no deal"
    return [
        f"{outcome.words}{'†' * bool(outcome.rulings)}<br>`{name}`",
        "<br>".join(map(_written, others[:_MOST_EFFECTS_A_RULE])) or nothing,
        "<br>".join(map(_written, habits)),
    ]


def _written(effect: Contrast) -> str:
    before, after = (value_like(effect, each) for each in (effect.base, effect.value))
    return f"{effect.measure.label}: {before} → {after} ({change_of(effect)})"

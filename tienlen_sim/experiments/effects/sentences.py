"""The effects of rules, in a card player's words."""

import math
import re
from collections.abc import Iterator, Sequence

from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.effects.contrasts import BASE, MAIN, Contrast
from tienlen_sim.experiments.effects.measures import Measure, Topic
from tienlen_sim.experiments.effects.significance import Outcome
from tienlen_sim.experiments.effects.story import QUESTIONS, Story
from tienlen_sim.stats.estimate import ALPHA
from tienlen_sim.stats.multiplicity import p_value

_MOST_NAMED = 3
_TELLING = (Topic.SKILL, Topic.SWINGS, Topic.LENGTH)  # that these stay put is news too
# Whether the answer is the largest value, and what it is then called.
_SUPERLATIVES = {
    "better_player_wins": (True, "skill counts most"),
    "wildness": (True, "the game is wildest"),
    "turns_per_deal": (False, "deals are shortest"),
    "opener_wins_share": (False, "the game is fairest, in that opening helps least,"),
}
# Where "slightly" goes: before one of these verbs, or else before the comparative.
_DEGREE = re.compile(r"^(?=helps|hurts|raises|lowers)|\b(?=(?:more|less|[a-z]+er)\b)")


def findings(story: Story, most: int) -> list[str]:
    if story.side_by_side and len(story.outcomes) > 1:
        asked = (each for name in QUESTIONS for each in story.measures if each.name == name)
        if answers := [line for each in asked if (line := superlative(story, each))]:
            return answers[:most]
    crossed = list(_interaction(story))
    surprises = any(story.rank(each)[0] < 2 for each in story.real_interactions)
    opening = crossed * surprises
    closing = [*crossed * (not surprises), *_no_effect(story), *_habits(story)]
    room, unmoved = most - len(opening) - len(closing), _unmoved(story)
    facts = facts_told(story, room)
    told = [_fact(story, fact, before) for fact, before in zip(facts, [None, *facts], strict=False)]
    if unmoved and len(told) < room:
        (outcome,) = story.outcomes.values()
        still = f"{'it' if told else outcome.words} hardly changes {unmoved}."
        told.append(attributed(story.whose(MAIN), still))
    return [*opening, *told, *closing] or [_nothing_to_tell(story)]


def facts_told(story: Story, most: int) -> list[Contrast]:
    facts = story.best_facts(most)
    if _unmoved(story):  # that says more than a slight effect would
        return [each for each in facts if each.size >= 1 or each.measure.topic is Topic.OWN]
    return facts


def _nothing_to_tell(story: Story) -> str:
    if any(each.real for each in story.effects.values()):
        return attributed(story.whose(MAIN), "little changes beyond what follows from the rules.")
    return attributed(story.whose(MAIN), "no change is clear.")


def attributed(whose: str, clause: str) -> str:
    """The clause as a sentence, which first names the players if it is only their result."""
    return f"With {whose} playing, {clause}" if whose else clause[:1].upper() + clause[1:]


def claim(story: Story, effect: Contrast) -> str:
    """`Ending at the first player out makes deals shorter`"""
    makes = "makes players " * (effect.measure.topic is Topic.HABITS)
    clause = f"{story.outcomes[effect.variant].words} {makes}{direction(effect)}"
    return attributed(story.whose(effect.table, effect.variant), clause)


def learning_claim(story: Story, change: Contrast) -> str:
    """What players' adapting to a variant does to a measure."""
    if not change.real:
        return f"Learning makes no clear difference to “{change.measure.label}”"
    rule = "" if len(story.outcomes) == 1 else f" to {story.words(change.variant)}"
    if change.measure.topic is Topic.HABITS:
        return f"Players who adapt{rule} {direction(change)}"
    return f"Adapting{rule} {direction(change)}"


def leaders(story: Story, measure: Measure) -> list[str]:
    """The rule set that wins on this, with those that cannot be told from it; none if all tie."""
    best, *rest = _best_first(story, measure) or [""]
    strict = ALPHA / max(math.comb(len(rest) + 1, 2), 1)  # any pair might have come out on top
    gaps = {each: story.gap(measure, best, each) for each in rest}
    level = [each for each, gap in gaps.items() if p_value(gap) >= strict or not gap.sign]
    return [best, *level] if rest and rest[-1] not in level else []


def superlative(story: Story, measure: Measure, *, figures: bool = True) -> str | None:
    has_title = measure.name in _SUPERLATIVES and not measure.is_literal
    if not (has_title and measure.words and (best := leaders(story, measure))):
        return None
    line = f"{_SUPERLATIVES[measure.name][1]} under {series([*map(story.words, best)])}"
    line = attributed(story.whose(story.table_of(measure)), line)
    last = _best_first(story, measure)[-1]
    means = (story.levels[each, measure.name].mean or 0 for each in (last, best[0]))
    worst, top = values_written(measure, *means)
    value = measure.words.value.format(f"about {top}" if best[1:] else top)
    return f"{line}: {value}, against {worst} under {story.words(last)}." if figures else line


def interaction_claim(story: Story, found: Contrast) -> str:
    """Whether the parts together go further than their sum, judged from the base."""
    expected = found.base - (story.levels[BASE, found.measure.name].mean or 0)
    more = "more" if expected * (found.change.mean or 0) >= 0 else "less"
    parts = series([story.words(part) for part in story.combinations[found.variant]])
    clause = f"{parts} together do {more} than the sum of their parts"
    return attributed(story.whose(found.table, found.variant), clause)


def _best_first(story: Story, measure: Measure) -> list[str]:
    means = {
        v: level.mean or 0 for (v, name), level in story.levels.items() if name == measure.name
    }
    return sorted(means, key=means.__getitem__, reverse=_SUPERLATIVES[measure.name][0])


def direction(effect: Contrast) -> str:
    assert effect.measure.words
    words = effect.measure.words.more if effect.value > effect.base else effect.measure.words.less
    return _DEGREE.sub("slightly ", words, count=1) if effect.is_slight else words


def values_written(measure: Measure, *values: float) -> list[str]:
    """With two digits, or as many as it takes to tell them apart."""
    times = 100 if measure.is_share else measure.words.times if measure.words else 1
    scaled = [value * times for value in values]
    least = max(1 - math.floor(math.log10(max(map(abs, scaled)) or 10)), 0)
    for decimals in range(least, least + 4):
        written = [f"{value:z,.{decimals}f}" if abs(value) > 1e-9 else "0" for value in scaled]
        if len(set(written)) == len(written):
            break
    return [each + "%" * measure.is_share for each in written]


def before_and_after(effect: Contrast) -> str:
    assert effect.measure.words
    before, after = values_written(effect.measure, effect.base, effect.value)
    way = "up" if effect.value > effect.base else "down"
    return f"{effect.measure.words.value.format(after)}, {way} from {before}"


def _fact(story: Story, effect: Contrast, before: Contrast | None) -> str:
    opening = claim(story, effect)
    if before and before.variant == effect.variant:
        whose, theirs = (story.whose(each.table, each.variant) for each in (effect, before))
        if whose or not theirs:  # after "With planner playing", a bare "It" would seem planner's
            opening = attributed(whose, f"it {direction(effect)}")
    response = story.adaptation.get((effect.variant, effect.measure.name))
    if response and response.real:
        _, after = values_written(effect.measure, effect.base, effect.value)
        unadapted, _ = values_written(effect.measure, response.base, effect.value)
        otherwise = f"if nobody adapted, that {after} would be {unadapted}"
        return f"{opening}: {before_and_after(effect)}; {otherwise}."
    return f"{opening}: {before_and_after(effect)}."


def _interaction(story: Story) -> Iterator[str]:
    if story.real_interactions:
        found = story.real_interactions[0]
        assert found.measure.words
        added, together = values_written(found.measure, found.base, found.value)
        value = found.measure.words.value.format(together)
        parts = (
            f"where the parts add up to {added}"
            if found.base >= 0
            else "where adding would go below 0"
        )
        yield f"{interaction_claim(story, found)}: {value}, {parts}."
    elif any(each.real for each in story.interactions.values()):
        yield "The changes do not simply add up on every measure, but none of that is a surprise."
    elif any(each.change.low is not None for each in story.interactions.values()):
        yield "As far as these games can tell, the changes simply add up."


def _habits(story: Story) -> Iterator[str]:
    changes = [each for each in story.adaptation.values() if each.measure.topic is Topic.HABITS]
    if real := [each for each in changes if each.real]:
        change = max(real, key=lambda each: each.size)
        assert change.measure.words
        before, after = values_written(change.measure, change.base, change.value)
        value = change.measure.words.value.format(after)
        yield f"{learning_claim(story, change)}: {value}, against {before} with the old habits."
    elif changes:
        yield "Training made no clear change to when players pass, spend 2s or keep bombs."


def _unmoved(story: Story) -> str:
    """For a lone variant, the big questions on which every measure surely moves too little."""
    if len(story.outcomes) != 1 or not next(iter(story.outcomes.values())).came_into_play:
        return ""
    theirs = (e for e in story.effects.values() if story.whose(e.table) == story.whose(MAIN))
    worded = [each for each in theirs if story.has_words(each)]
    still = [
        topic.value
        for topic in _TELLING
        if (effects := [each for each in worded if each.measure.topic is topic])
        and all(each.change.within(each.noticeable) for each in effects)
    ]
    return " or ".join(filter(None, [", ".join(still[:-1]), *still[-1:]]))


def _no_effect(story: Story) -> Iterator[str]:
    """One sentence on the variants that get no other."""
    moved = {each.variant for each in story.effects.values() if each.real}
    quiet = [each for each in story.outcomes.values() if each.name not in moved]
    if len(story.outcomes) > 1:  # a note tells of those that altered no deal
        quiet = [each for each in quiet if each.came_into_play] or quiet * (not moved)
    if not quiet or _unmoved(story):
        return
    if all(each.is_the_base for each in quiet):
        yield f"Nothing differs from the base rules under {series([e.name for e in quiet])}."
    elif not any(each.came_into_play for each in quiet):
        yield attributed(story.players, f"{_some(quiet)} altered no deal.")
    else:
        whose = story.whose(MAIN, *(each.name for each in quiet))
        yield attributed(whose, f"no effect of {_some(quiet)} is clear.")


def _some(outcomes: Sequence[Outcome]) -> str:
    if len(outcomes) > _MOST_NAMED:
        return f"{len(outcomes)} of the changes"
    return series([each.words for each in outcomes])

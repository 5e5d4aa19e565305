"""A search's answer, in a card player's words."""

from collections.abc import Iterator, Sequence

from tienlen_sim.experiments.common.wording import figure, series
from tienlen_sim.experiments.design.finals import Final
from tienlen_sim.experiments.design.goal import MORE, Aim, Goal, Requirement
from tienlen_sim.experiments.effects.contrasts import BASE, Contrast
from tienlen_sim.experiments.effects.measures import Measure, Topic
from tienlen_sim.experiments.effects.sentences import before_and_after, direction, values_written
from tienlen_sim.rules.phrases import change_in_words

_MOST_SIDE_EFFECTS = 3


def title(goal: Goal) -> str:
    return f"What {series([*map(wish, goal.aims)])}?"


def wish(aim: Aim) -> str:
    """`makes a bad night cheaper`"""
    measure, words = aim.measure, aim.measure.words
    if not words:
        return f"{'raises' if aim.sign == MORE else 'lowers'} “{measure.label}”"
    return _of_players(measure, words.more if aim.sign == MORE else words.less)


def limit(requirement: Requirement) -> str:
    """`at least 72%`"""
    is_share = requirement.measure.is_share
    value = f"{requirement.limit * (100 if is_share else 1):g}{'%' * is_share}"
    return f"at {'least' if requirement.sign == MORE else 'most'} {value}"


def changes(final: Final, name: str) -> str:
    """`letting only 2s rot and freezing nobody`, or `a; b; and c`, as a part may have an "and"."""
    changed = final.story.outcomes[name].changes
    *first, last = (change_in_words(key, *values) for key, values in changed.items())
    is_plain = not any(" and " in each or "," in each for each in (*first, last))
    return series([*first, last]) if is_plain or not first else f"{'; '.join(first)}; and {last}"


def claim(final: Final, name: str) -> str:
    """`Letting only 2s rot makes a bad night cheaper`"""
    return capital(f"{changes(final, name)} {series([*map(wish, final.gains(name))])}")


def headline(final: Final, name: str) -> str:
    figures = (_figures(final, name, aim.measure) for aim in final.gains(name))
    return f"{claim(final, name)}: {'; '.join(figures)}."


def outcome(final: Final, name: str) -> list[str]:
    """A sentence on each of the goal's measures, and on what else a player would notice."""
    told = [*(on_measure(final, name, each) for each in final.goal.measures), *stakes(final, name)]
    if others := side_effects(final, name):
        ways = (f"{_of_players(e.measure, direction(e))} ({before_and_after(e)})" for e in others)
        return [*told, f"It also {series(list(ways))}."]
    return [*told, "These games show nothing else that a player would notice."]


def on_measure(final: Final, name: str, measure: Measure) -> str:
    return f"{capital(_figures(final, name, measure))}."


def stakes(final: Final, name: str) -> Iterator[str]:
    """A gain in points may come only from playing for fewer of them, so say when that changes."""
    spread = final.story.effects.get((name, "score_spread"))
    if not (spread and spread.change.sign and any(e.measure.in_points for e in final.goal.aims)):
        return
    before, after = final.usual_swing(BASE), final.usual_swing(name)
    if abs(after - before) > spread.measure.noticeable_between(before, after):
        was, now = values_written(spread.measure, before, after)
        amount, way = ("More", "up") if after > before else ("Less", "down")
        yield (
            f"{amount} is at stake on an ordinary night: a score's usual swing is {now} points, "
            f"{way} from {was}."
        )


def side_effects(final: Final, name: str) -> list[Contrast]:
    """The largest clear ones, the plainest on each topic, less those that echo the goal."""
    story = final.story
    asked = [effect for each in final.goal.measures if (effect := final.effect(name, each))]
    told = {(each.measure.topic, each.change.sign) for each in asked}
    best: dict[Topic, Contrast] = {}
    for each in filter(None, (final.effect(name, measure) for measure in story.measures)):
        topic = each.measure.topic
        is_echo = topic not in (Topic.EXTRAS, Topic.OWN) and (topic, each.change.sign) in told
        is_news = not (each in asked or is_echo or story.is_truism(each))
        if is_news and each.real and each.size >= 1 and story.has_words(each):
            best.setdefault(topic, each)
    return sorted(best.values(), key=lambda each: -each.size)[:_MOST_SIDE_EFFECTS]


def no_proposal(final: Final) -> str:
    goal = final.goal
    if not any(not final.unmet(name) for name in (BASE, *final.finalists)):
        needs = series([f"“{each.measure.label}” to {limit(each)}" for each in goal.requirements])
        which = "requirements" if goal.requirements[1:] else "requirement"
        return f"The {which} could not be met: nothing that was tried brings {needs}."
    held = " and meets what you require" * bool(goal.requirements)
    wishes = " or ".join(map(wish, goal.aims))
    return f"Nothing clearly beats the base: nothing that was tried clearly {wishes}{held}."


def nearest_miss(final: Final, trained: Final | None) -> str:
    name = final.nearest_miss()
    figures = "; ".join(_figures(final, name, each) for each in final.goal.measures)
    why = "".join(f" {each}" for each in undone(final, trained, [name], "That"))
    is_promising = any(final.gain(name, each) > 0 for each in final.goal.aims)
    if is_promising and not (final.unmet(name) or final.gains(name)):
        why = " The gain is too small, or the games too few, for it to be clear."
    return f"The nearest miss is {changes(final, name)}: {figures}.{why}"


def undone(
    final: Final, trained: Final | None, names: Sequence[str], subject: str = ""
) -> Iterator[str]:
    """On each of these that failed once players had trained for it."""
    for name in names:
        if trained and name in trained.finalists and (lost := final.lost_in(trained, name)):
            figures = "; ".join(_figures(trained, name, each.measure) for each in lost)
            what = subject or capital(changes(final, name))
            yield f"{what} did not hold once players had trained for it: then {figures}."


def doubts(final: Final, name: str, label: str) -> Iterator[str]:
    for each in final.unsure(name):
        level = figure(final.level(name, each.measure), percent=each.measure.is_share)
        yield (
            f"{label} only just meets a requirement: “{each.measure.label}” is {level}, and must "
            f"be {limit(each)}. More --games would settle it."
        )


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _figures(final: Final, name: str, measure: Measure) -> str:
    effect, level = final.effect(name, measure), final.level(name, measure).mean
    if level is None:
        return f"“{measure.label}” cannot be measured"
    unmet = [each for each in final.unmet(name) if each.measure.name == measure.name]
    moved = effect if effect and effect.change.sign else None
    # With digits enough to tell it from the base, and from a limit that it misses.
    others = [*([moved.base] if moved else []), *(each.limit for each in unmet)]
    value, *written = values_written(measure, level, *others)
    told = _value(measure, value)
    if moved:
        told += f", {'up' if moved.value > moved.base else 'down'} from {written[0]}"
    elif effect and not unmet:
        told += ", which is no clear change"
    return told + "".join(f", where you require {limit(each)}" for each in unmet)


def _value(measure: Measure, written: str) -> str:
    """Where the words say "they" or "its", the label says whose figure it is."""
    if measure.words and measure.strategy is None and measure.topic is not Topic.HABITS:
        return measure.words.value.format(written)
    return f"“{measure.label}” is {written}"


def _of_players(measure: Measure, words: str) -> str:
    return f"makes players {words}" if measure.topic is Topic.HABITS else words

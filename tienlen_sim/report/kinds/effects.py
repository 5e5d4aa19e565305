"""The charts of what house rules change. Each has one finding, and that is its title."""

import math
from collections.abc import Iterator, Sequence

from tienlen_sim.experiments.common.wording import counted, figure, series
from tienlen_sim.experiments.effects import sentences
from tienlen_sim.experiments.effects.changes import PLAYERS, name_of, setting_in_words
from tienlen_sim.experiments.effects.contrasts import BASE, Contrast
from tienlen_sim.experiments.effects.listings import change_of, listings, of_measure, value_like
from tienlen_sim.experiments.effects.measures import Measure, Topic
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.experiments.effects.story import Story
from tienlen_sim.report.charts import Across, Chart, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import categories
from tienlen_sim.report.palette import FAINT, NEUTRAL, STRATEGY_COLOURS
from tienlen_sim.rules import SETTINGS
from tienlen_sim.rules.kinds import Chance
from tienlen_sim.rules.writing import short_value
from tienlen_sim.stats.estimate import Estimate

_MOST_ROWS = 10  # so that a chart fits a page
_MOST_MEASURES = 6
_MOST_CURVES = 3  # for each setting that is swept, or for a grid
_MOST_LINES = 5
_CHANGED = STRATEGY_COLOURS[0]


def sections(result: Effects) -> list[Section]:
    story, tables = result.story, listings(result.story)
    measures = story.best_measures(_MOST_MEASURES)
    adapting = Section("What players do about it", list(_adaptation(story)))
    if story.side_by_side:
        charts = [_rule_sets(result, each) for each in measures]
        opening = [Section("Side by side", [], tables[:1]), Section("Where they differ", charts)]
        return [*opening, adapting, Section("The figures", [], tables[1:])]
    if story.combinations:
        opening = [Section("In combination", list(_grids(story)))]
    else:
        bars = [*_before_and_after(result, measures), *(() if story.sweeps else _overview(story))]
        opening = [Section("Step by step", list(_curves(story))), Section("What changes", bars)]
    return [*opening, adapting, Section("The figures", [], tables)]


def _before_and_after(result: Effects, measures: Sequence[Measure]) -> Iterator[Rows]:
    """Bars from zero, for what no curve shows. Once any change is clear, only those that are."""
    story = result.story
    apart = [each for each in story.ranked if each.variant not in story.swept]
    clear = [each for each in apart if each.real and each.measure in measures]
    for measure in measures:
        effects = [each for each in clear or apart if each.measure is measure]
        if not (shown := effects[: _MOST_ROWS - 1]):
            continue
        before = value_like(shown[0], shown[0].base)
        rows = [Row(story.words(BASE), story.levels[BASE, measure.name], NEUTRAL, before)]
        for each in shown:
            level, colour = story.levels[each.variant, measure.name], _CHANGED if clear else FAINT
            after = f"{value_like(each, each.value)} ({change_of(each)})"
            rows.append(Row(story.words(each.variant), level, colour, after))
        drawn = f" Drawn: {len(shown)} of {len(effects)}." * (len(shown) < len(effects))
        caption = f"In brackets is the change.{drawn} {_who(result, measure)}".strip()
        group = Group(rows, Scale(measure.label, measure.is_share))
        yield Rows(_name(story, measure), _finding(story, shown), caption, [group], bars=True)


def _rule_sets(result: Effects, measure: Measure) -> Rows:
    story = result.story
    levels = ((v, level) for (v, name), level in story.levels.items() if name == measure.name)
    rows = [Row(story.words(variant), level, _CHANGED) for variant, level in levels]
    rows.sort(key=lambda row: -(row.found.mean or 0))
    caption, half = _who(result, measure), _MOST_ROWS // 2
    if len(rows) > _MOST_ROWS:
        caption = f"Drawn: the {half} highest and the {half} lowest. {caption}".strip()
        rows[half:-half] = []
    title = sentences.superlative(story, measure, figures=False)
    title = title or _finding(story, story.of_measure(measure))
    group = Group(rows, Scale(measure.label, measure.is_share))
    return Rows(_name(story, measure), title, caption, [group], bars=True)


def _who(result: Effects, measure: Measure) -> str:
    return result.who_measures_skill() if measure.topic is Topic.SKILL else ""


def _adaptation(story: Story) -> Iterator[Rows]:
    """For the habits and the main measures: the base, the old players, and those who learned."""
    habits = [each for each in story.measures if each.topic is Topic.HABITS]
    caption = (
        "From the base to the old habits is what the rule does by itself. The step from there is "
        "what players do about it."
    )
    for measure in (*story.best_measures(_MOST_CURVES), *habits) if story.adaptation else ():
        found = of_measure(story.adaptation, measure)
        shown = ([each for each in found if each.real] or found[: measure in habits])[
            : _MOST_ROWS // 2 - 1
        ]
        if not shown or (BASE, measure.name) not in story.levels:
            continue
        rows = [Row(story.words(BASE), story.levels[BASE, measure.name])]
        for each in shown:
            key, words = (each.variant, measure.name), story.words(each.variant)
            rows.append(Row(f"{words}: old habits", story.unadapted[key], FAINT))
            rows.append(Row(f"{words}: after learning it", story.levels[key], _CHANGED))
        yield Rows(
            f"adapting_{_name(story, measure)}",
            sentences.learning_claim(story, shown[0]),
            caption,
            [Group(rows, Scale(measure.label, measure.is_share))],
            bars=True,
        )
        caption = ""  # once is enough


def _finding(story: Story, effects: Sequence[Contrast]) -> str:
    if real := [each for each in effects if each.real]:
        return sentences.claim(story, min(real, key=story.rank))
    whose = story.whose(effects[0].table, *(each.variant for each in effects))
    return sentences.attributed(whose, f"no change in “{effects[0].measure.label}” is clear")


def _name(story: Story, measure: Measure) -> str:
    """For a file, so never a user's text."""
    is_users = measure.topic is Topic.OWN or measure.strategy is not None
    names = [each.name for each in story.measures]
    return f"measure_{names.index(measure.name)}" if is_users else measure.name


def _overview(story: Story) -> Iterator[Rows]:
    """Every kind of change on one axis, as a percentage of the base's value."""
    is_alone = len(story.outcomes) == 1
    chosen = story.clear if is_alone else story.best_facts(_MOST_ROWS)
    drawn = [each for each in chosen if each.base > 0 and each.value >= 0]
    rows = [
        Row(f"{rule}{each.measure.label}", relative, _CHANGED, text)
        for each in drawn
        for rule in [f"{story.words(each.variant)}: " * (not is_alone)]
        for relative in [_relative(each)]
        for text in [figure(relative, percent=True, signed=True)]
    ]
    if not rows:
        return
    which = "The most surprising of the clear changes"
    if is_alone:
        some = f"{len(drawn)} of the" if len(drawn) < len(chosen) else "The"
        which = f"{some} {counted(len(chosen), 'clear change')}"
    lead = next((each for each in story.best_facts(_MOST_ROWS) if each in drawn), drawn[0])
    whose = {story.whose(each.table, each.variant) for each in drawn} - {story.whose(lead.table)}
    others = f" Some are with {series(sorted(whose - {''}))} playing." * any(whose)
    caption = f"{which}, each relative to the base's value: halving is −50%.{others}"
    scale = Scale("Change from the base rules", percent=True, signed=True, mark=0)
    yield Rows("effects", sentences.claim(story, lead), caption, [Group(rows, scale)])


def _relative(effect: Contrast) -> Estimate:
    floor = -math.inf if effect.measure.topic is Topic.OWN else -1  # a count cannot go below 0
    ends = effect.change.mean, effect.change.low, effect.change.high
    mean, low, high = (None if end is None else max(end / effect.base, floor) for end in ends)
    return Estimate(mean, low, high)


def _axis_name(key: str) -> str:
    words = setting_in_words(key)
    return words[0].upper() + words[1:] if words else key


def _curves(story: Story) -> Iterator[Chart]:
    for key, points in story.sweeps.items():
        is_chance = key in SETTINGS and isinstance(SETTINGS[key].kind, Chance)
        for measure in story.best_measures(_MOST_CURVES, key):
            known = {x: name for x, name in points.items() if (name, measure.name) in story.levels}
            curve = {x: story.levels[name, measure.name] for x, name in known.items()}
            effects = [e for e in story.of_measure(measure) if e.variant in points.values()]
            if effects:
                yield Plot(
                    f"{key}_{_name(story, measure)}",
                    _finding(story, effects),
                    "The band is the interval of each value. Their differences are surer, as all "
                    "play the same shuffles."
                    if key != PLAYERS
                    else "",
                    [Series("", curve, _CHANGED)],
                    Across(_axis_name(key), percent=is_chance),
                    Scale(measure.label, measure.is_share),
                    band=True,
                )


def _grids(story: Story) -> Iterator[Chart]:
    """For each measure, the first two settings as lines, and then every interaction."""
    across, lines, *others = sorted(story.axes, key=lambda key: -len(story.axes[key]))
    for measure in story.best_measures(_MOST_CURVES):
        found = of_measure(story.interactions, measure)
        if not found:
            continue
        curves = [
            Series(name_of(lines, line), points, colour)
            for line, colour in zip(story.axes[lines][:_MOST_LINES], STRATEGY_COLOURS, strict=False)
            for cells in [[story.cell({across: x, lines: line}) for x in story.axes[across]]]
            for keys in [[(cell, measure.name) for cell in cells]]
            for points in [
                {float(x): story.levels[k] for x, k in enumerate(keys) if k in story.levels}
            ]
        ]
        singles = [e for e in story.of_measure(measure) if e.variant not in story.combinations]
        yield Plot(
            f"grid_{_name(story, measure)}",
            _finding(story, singles or found),
            "Lines that run parallel mean that the changes add up."
            + " The other settings are the base's." * bool(others),
            curves,
            categories([short_value(each) for each in story.axes[across]], _axis_name(across)),
            Scale(measure.label, measure.is_share),
        )
        rows = [
            Row(
                story.words(each.variant),
                each.change,
                _CHANGED if each.real else FAINT,
                change_of(each),
            )
            for each in found[:_MOST_ROWS]
        ]
        yield Rows(
            f"interactions_{_name(story, measure)}",
            sentences.interaction_claim(story, found[0])
            if found[0].real
            else f"On “{measure.label}”, the changes seem simply to add up",
            "Each combination, minus what its parts add up to. A pale dot could be luck.",
            [Group(rows, Scale(measure.label, measure.is_share, signed=True, mark=0))],
        )

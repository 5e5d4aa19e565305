"""The charts of what house rules change. Each has one finding, and that is its title."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tienlen_sim.experiments.common.wording import counted, figure
from tienlen_sim.experiments.effects import sentences
from tienlen_sim.experiments.effects.changes import name_of, setting_in_words
from tienlen_sim.experiments.effects.contrasts import BASE, Contrast
from tienlen_sim.experiments.effects.listings import change_of, listings, of_measure, value_like
from tienlen_sim.experiments.effects.measures import HABITS, Measure, Topic
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.experiments.effects.story import Story
from tienlen_sim.report.charts import Across, Chart, Group, Plot, Row, Rows, Scale, Section, Series
from tienlen_sim.report.kinds.shared import categories
from tienlen_sim.report.palette import FAINT, NEUTRAL, STRATEGY_COLOURS
from tienlen_sim.rules.writing import short_value
from tienlen_sim.stats.estimate import Estimate

_MOST_ROWS = 10  # so that a chart fits a page
_MOST_MEASURES = 6
_MOST_CURVES = 3  # for each setting that is swept, or for a grid
_MOST_LINES = 5
_CHANGED = STRATEGY_COLOURS[0]


def sections(result: Effects) -> list[Section]:
    story = result.story
    measures = story.best_measures(_MOST_MEASURES)
    curves = list(_grids(story) if story.combinations else _curves(story))
    swept = {name for points in story.sweeps.values() for name in points.values()}
    bars = [measure_chart(result, each) for each in measures if story.outcomes.keys() - swept]
    overview = [_overview(story)] * (not story.side_by_side and not curves)
    tables = listings(story)
    return [
        Section("Side by side", [], tables[: story.side_by_side]),
        Section("Step by step" if not story.combinations else "In combination", curves),
        Section("What changes", [*bars, *overview]),
        Section("What players do about it", list(adaptation_charts(story))),
        Section("The figures", [], tables[story.side_by_side :]),
    ]


def measure_chart(result: Effects, measure: Measure) -> Rows:
    """Bars from zero, for the base and the variants that move the measure most."""
    story = result.story
    effects = of_measure(story.effects, measure)
    shown = sorted(effects[: _MOST_ROWS - 1], key=lambda each: -each.value)
    rows = [Row(story.words(BASE), story.levels[BASE, measure.name], NEUTRAL)]
    for each in shown:
        level = story.levels[each.variant, measure.name]
        colour = _CHANGED if each.real else FAINT
        text = f"{value_like(each, each.value)} ({change_of(each)})"
        rows.append(Row(story.words(each.variant), level, colour, text))
    rows[0] = replace(rows[0], text=value_like(shown[0], shown[0].base))
    caption = [
        "In brackets is the change.",
        "A pale bar could differ by luck." * any(not each.real for each in shown),
        f"Drawn: {len(shown)} of {len(effects)}." * (len(shown) < len(effects)),
        result.who_measures_skill() * (measure.topic is Topic.SKILL),
    ]
    if story.side_by_side:
        rows = sorted(
            (Row(r.label, r.found, _CHANGED) for r in rows), key=lambda r: -(r.found.mean or 0)
        )
        caption = caption[2:]
    title = story.side_by_side and sentences.superlative(story, measure, figures=False)
    group = Group(rows, Scale(measure.label, measure.is_share))
    words = " ".join(filter(None, caption))
    return Rows(_name(story, measure), title or _finding(story, effects), words, [group], bars=True)


def adaptation_charts(story: Story) -> Iterator[Rows]:
    """For the habits and the main measures: the base, the old players, and those who learned."""
    habits = [each for each in story.measures if each.name in {habit.name for habit in HABITS}]
    for measure in (*story.best_measures(_MOST_CURVES), *habits) if story.adaptation else ():
        found = of_measure(story.adaptation, measure)
        shown = ([each for each in found if each.real] or found[:1])[: _MOST_ROWS // 2 - 1]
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
            "From the base to the old habits is what the rule does by itself. The step from there "
            "is what players do about it.",
            [Group(rows, Scale(measure.label, measure.is_share))],
            bars=True,
        )


def _finding(story: Story, effects: Sequence[Contrast]) -> str:
    if real := [each for each in effects if each.real]:
        return sentences.claim(story, min(real, key=story.rank))
    return f"No clear change in “{effects[0].measure.label}”"


def _name(story: Story, measure: Measure) -> str:
    """For a file, so never a user's text."""
    is_users = measure.topic is Topic.OWN or measure.strategy is not None
    names = [each.name for each in story.measures]
    return f"measure_{names.index(measure.name)}" if is_users else measure.name


def _overview(story: Story) -> Rows:
    """Every kind of change on one axis, as a percentage of the base's value."""
    facts = (each for each in story.best_facts(_MOST_ROWS) if each.base > 0 and each.value >= 0)
    rows = [
        Row(f"{story.words(each.variant)}: {each.measure.label}", relative, _CHANGED, text)
        for each in facts
        for relative in [_relative(each)]
        for text in [figure(relative, percent=True, signed=True)]
    ]
    moved = {each.variant for each in story.facts if each.size >= 1}
    title = f"{len(moved)} of the {len(story.outcomes)} changes would be felt at the table"
    if len(story.outcomes) == 1:
        felt = counted(sum(each.size >= 1 for each in story.facts), "change")
        title = f"{felt.replace('0 changes', 'No change')} would be felt at the table"
    caption = "The clear changes, the surprising first. Halving is −50%, and tripling is +200%."
    scale = Scale("Change from the base rules", percent=True, signed=True, mark=0)
    return Rows("effects", title, caption, [Group(rows, scale)])


def _relative(effect: Contrast) -> Estimate:
    ends = effect.change.mean, effect.change.low, effect.change.high
    mean, low, high = (None if end is None else end / effect.base for end in ends)
    return Estimate(mean, low, high)


def _curves(story: Story) -> Iterator[Chart]:
    for key, points in story.sweeps.items():
        for measure in story.best_measures(_MOST_CURVES, key):
            known = {x: name for x, name in points.items() if (name, measure.name) in story.levels}
            curve = {x: story.levels[name, measure.name] for x, name in known.items()}
            effects = [e for e in story.of_measure(measure) if e.variant in points.values()]
            if effects:
                across = setting_in_words(key) or key
                yield Plot(
                    f"{key}_{_name(story, measure)}",
                    _finding(story, effects),
                    "The band is the interval of each value. Their differences are surer, as all "
                    "play the same shuffles."
                    if key != "players"
                    else "",
                    [Series("", curve, _CHANGED)],
                    Across(across[:1].upper() + across[1:], percent=key.endswith("_chance")),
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
        series = [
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
            series,
            categories([short_value(each) for each in story.axes[across]], across),
            Scale(measure.label, measure.is_share),
        )
        rows = [
            Row(each.variant, each.change, _CHANGED if each.real else FAINT, change_of(each))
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

"""The tables that people read, as text. The screen and the report show the same ones."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from tienlen_sim.experiments.common.tables import Listing
from tienlen_sim.experiments.common.wording import NOTHING, decimals_for, figure
from tienlen_sim.experiments.effects.changes import name_of
from tienlen_sim.experiments.effects.contrasts import BASE, Contrast
from tienlen_sim.experiments.effects.measures import Measure, Topic
from tienlen_sim.experiments.effects.story import Key, Story
from tienlen_sim.rules.writing import short_value
from tienlen_sim.stats.estimate import Estimate

_MOST_MEASURES, _MOST_ROWS = 6, 6  # where there are several variants
_MOST_COLUMNS = 3  # of a sweep
_MOST_GRIDS = 2
_MOST_INTERACTIONS = 12  # on a measure


def listings(story: Story) -> list[Listing]:
    if story.side_by_side:
        made = [_side_by_side(story)]
    elif len(story.outcomes) == 1:
        made = [_one_variant(story)]
    elif story.combinations:
        made = [*_grids(story), _interactions(story)]
    else:
        made = [*_sweeps(story), _by_measure(story)]
    return [each for each in (*made, _adaptation(story)) if each.rows]


def change_of(effect: Contrast) -> str:
    """A share's change is in points of its percentage, which a % sign would make look relative."""
    return figure(effect.change, signed=True, scale=100 if effect.measure.is_share else 1)


def value_like(effect: Contrast, value: float) -> str:
    """To the decimals that the interval of the change supports."""
    scale, unit = (100, "%") if effect.measure.is_share else (1, "")
    return f"{value * scale:z.{decimals_for([effect.change], scale)}f}{unit}"


def _before_and_after(label: str, effect: Contrast) -> list[str]:
    values = (value_like(effect, each) for each in (effect.base, effect.value))
    return [f"  {label}", *values, change_of(effect)]


def _headed(groups: Iterable[tuple[str, Sequence[list[str]]]]) -> list[list[str]]:
    return [row for heading, rows in groups if rows for row in ([heading], *rows)]


def _levels(story: Story, measure: Measure, variants: Iterable[str]) -> list[str]:
    found = [story.levels.get((each, measure.name), Estimate(None)) for each in variants]
    decimals = decimals_for(found, 100 if measure.is_share else 1)
    return [figure(each, percent=measure.is_share, decimals=decimals) for each in found]


def _one_variant(story: Story) -> Listing:
    (variant,) = story.outcomes
    moved = [each for each in story.ranked if each.measure.words and not each.change.within(0)]
    groups = (
        (heading, [_before_and_after(each.measure.label, each) for each in effects])
        for heading, effects in (
            ("Clear changes", story.clear),
            ("No clear change", [each for each in moved if not each.real]),
        )
    )
    return Listing(story.words(variant), ["Before", "After", "Change"], _headed(groups))


def _by_measure(story: Story) -> Listing:
    groups = []
    for measure in story.best_measures(_MOST_MEASURES):
        real = [each for each in story.of_measure(measure) if each.real]
        largest = sorted((e for e in real if e.variant not in story.swept), key=lambda e: -e.size)
        rows = [_before_and_after(story.words(each.variant), each) for each in largest]
        rest = f" (the largest {_MOST_ROWS} of {len(rows)})" * (len(rows) > _MOST_ROWS)
        groups.append((measure.label + rest, rows[:_MOST_ROWS]))
    return Listing("Clear changes", ["Before", "After", "Change"], _headed(groups))


def _sweeps(story: Story) -> Iterator[Listing]:
    for key, points in story.sweeps.items():
        measures = story.best_measures(_MOST_COLUMNS, key)
        names = [name_of(key, x) for x in points]
        columns = (_levels(story, measure, points.values()) for measure in measures)
        rows = [list(row) for row in zip(names, *columns, strict=True)]
        yield Listing(
            f"The base is {short_value(story.unchanged[key])}",
            [each.label for each in measures],
            rows,
        )


def _side_by_side(story: Story) -> Listing:
    variants = [BASE, *story.outcomes]
    shown = (each for each in story.measures if each.words and each.strategy is None)
    rows = [[each.label, *_bare_levels(story, each, variants)] for each in shown]
    return Listing("Side by side", [*map(story.words, variants), "±"], rows)


def _bare_levels(story: Story, measure: Measure, variants: Iterable[str]) -> list[str]:
    """The means, and then the longest reach of any of their intervals. It keeps a table narrow."""
    found = [story.levels.get((each, measure.name), Estimate(None)) for each in variants]
    scale = 100 if measure.is_share else 1
    decimals = decimals_for(found, scale)
    means = (figure(Estimate(e.mean), percent=measure.is_share, decimals=decimals) for e in found)
    reaches = [abs(x - (e.mean or 0)) for e in found for x in (e.low, e.high) if x is not None]
    steps = math.ceil(max(reaches, default=0) * scale * 10**decimals)
    return [*means, f"{steps / 10**decimals:.{decimals}f}" if reaches else NOTHING]


def _grids(story: Story) -> Iterator[Listing]:
    """The setting with the fewest values goes across, and the others down."""
    across, *down = sorted(story.axes, key=lambda key: len(story.axes[key]))
    columns = story.axes[across]
    lines = [dict(zip(down, row, strict=True)) for row in product(*(story.axes[k] for k in down))]
    for measure in story.best_measures(_MOST_GRIDS):
        cells = [story.cell(line | {across: value}) for line in lines for value in columns]
        written = iter(_levels(story, measure, cells))
        rows = [
            [", ".join(name_of(*each) for each in line.items()), *(next(written) for _ in columns)]
            for line in lines
        ]
        yield Listing(measure.label, [f"{across} = {short_value(v)}" for v in columns], rows)


def _interactions(story: Story) -> Listing:
    groups = []
    for measure in story.best_measures(_MOST_GRIDS + 1):
        found = of_measure(story.interactions, measure)
        rows = [_before_and_after(each.variant, each) for each in found[:_MOST_INTERACTIONS]]
        rest = f" (the largest {len(rows)} of {len(found)})" * (len(found) > len(rows))
        groups.append((measure.label + rest, rows))
    return Listing("Interactions", ["Parts added", "Together", "Difference"], _headed(groups))


def _adaptation(story: Story) -> Listing:
    """The habits, the measures of the findings, and any other that training clearly moved."""
    chosen = {each.name for each in story.best_measures(_MOST_COLUMNS)}
    groups = []
    for measure in (each for each in story.measures if each.words):
        found = of_measure(story.adaptation, measure)
        is_wanted = measure.name in chosen or measure.topic is Topic.HABITS
        shown = [each for each in found if each.real] or found[:1] * is_wanted
        rows = [
            [f"  {story.words(each.variant)}", _change(story.by_itself, each), change_of(each)]
            for each in shown[:_MOST_ROWS]
        ]
        groups.append((measure.label, rows))
    flat = [[label, *row[1:]] for label, rows in groups for row in rows]
    lines = flat if len(story.outcomes) == 1 else _headed(groups)
    return Listing("Where the change comes from", ["The rule itself", "Players adapting"], lines)


def of_measure(found: Mapping[Key, Contrast], measure: Measure) -> list[Contrast]:
    """The real first, and the largest of each."""
    chosen = (each for each in found.values() if each.measure.name == measure.name)
    return sorted(chosen, key=lambda each: (not each.real, -each.size))


def _change(found: Mapping[Key, Contrast], like: Contrast) -> str:
    effect = found.get((like.variant, like.measure.name))
    return change_of(effect) if effect else NOTHING

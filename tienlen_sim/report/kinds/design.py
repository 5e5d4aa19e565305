"""The charts of a search for rules."""

from collections.abc import Iterator
from itertools import combinations

from tienlen_sim.experiments.design import telling
from tienlen_sim.experiments.design.goal import MORE, Aim
from tienlen_sim.experiments.design.result import Design
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.report.charts import Group, Row, Rows, Scale, Scatter, Section, Spot
from tienlen_sim.report.palette import FAINT, INK, NEUTRAL, STRATEGY_COLOURS

_PROPOSED = STRATEGY_COLOURS[0]
_LONGEST_LABEL = 110  # letters that fit beside a row; longer words give way to the settings


def sections(result: Design) -> list[Section]:
    if not result.finished:
        return []
    return [
        Section("The trade-off", list(_trade_offs(result))),
        Section("Against the base", list(_measures(result)), [result.listing()]),
    ]


def _entries(result: Design) -> Iterator[tuple[str, str, str, str]]:
    """The name, the short mark, the words and the colour of each rule set that is drawn."""
    final = result.final
    yield BASE, "Base", final.story.words(BASE), NEUTRAL
    for number, each in enumerate(result.shown, 1):
        is_proposed = each in result.proposals
        mark, colour = (str(number), _PROPOSED) if is_proposed else (each.label, FAINT)
        yield each.name, mark, telling.changes(final, each.name), colour
    if not result.shown:
        miss = final.nearest_miss()
        yield miss, "Nearest miss", telling.changes(final, miss), FAINT


def _trade_offs(result: Design) -> Iterator[Scatter]:
    def scale(aim: Aim) -> Scale:
        better = "more" if aim.sign == MORE else "less"
        return Scale(f"{aim.measure.label} ({better} is better)", aim.measure.is_share)

    final = result.final
    for number, (across, up) in enumerate(combinations(result.goal.aims, 2), 1):
        spots = [
            Spot(mark, words, x, y, INK if name == BASE else colour, is_base=name == BASE)
            for name, mark, words, colour in _entries(result)
            for x, y in [(final.level(name, across.measure), final.level(name, up.measure))]
        ]
        both = [e for e in result.proposals if across in (g := final.gains(e.name)) and up in g]
        wishes = f"{telling.wish(across)} and {telling.wish(up)}"
        title = f"{both[0].label} {wishes}" if both else f"No proposal both {wishes}"
        caption = "No proposal beats another on every aim." * bool(result.proposals[1:])
        yield Scatter(f"trade_off_{number}", title, caption, spots, scale(across), scale(up))


def _measures(result: Design) -> Iterator[Rows]:
    final, check = result.final, result.check
    for number, measure in enumerate(result.goal.measures, 1):
        trained = (
            {name: check.level(name, measure) for name in (BASE, *check.finalists)} if check else {}
        )
        rows = [
            Row(label, final.level(name, measure), colour, second=trained.get(name))
            for name, mark, words, colour in _entries(result)
            for told in [words if len(words) <= _LONGEST_LABEL else name]
            for label in [words if name == BASE else f"{mark}: {told}"]
        ]
        required = [each for each in result.goal.requirements if each.measure is measure]
        line = "".join(f"The line is what you require: {telling.limit(e)}. " for e in required[:1])
        diamonds = "A diamond is the same with players who trained for those rules." * bool(check)
        scale = Scale(measure.label, measure.is_share, mark=required[0].limit if required else None)
        title, caption = _finding(result, number - 1), f"{line}{diamonds}".strip()
        yield Rows(f"measure_{number}", title, caption, [Group(rows, scale)])


def _finding(result: Design, measure: int) -> str:
    """The aims come first among the measures."""
    final, goal = result.final, result.goal
    if measure < len(goal.aims):
        aim = goal.aims[measure]
        gainers = (each.name for each in result.shown if aim in final.gains(each.name))
        if best := max(gainers, key=lambda name: final.gain(name, aim), default=None):
            return telling.capital(f"{telling.changes(final, best)} {telling.wish(aim)}")
        return f"No proposal {telling.wish(aim)}"
    required = next(e for e in goal.requirements if e.measure is goal.measures[measure])
    held = f"“{required.measure.label}” is {telling.limit(required)}"
    if result.shown:
        return f"Under every proposal, {held}"
    is_met = required not in final.unmet(final.nearest_miss())
    return f"The nearest miss {'meets' if is_met else 'fails'} the requirement that {held}"

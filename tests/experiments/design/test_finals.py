"""The order of the finalists, on made-up figures."""

from types import SimpleNamespace

from tienlen_sim.experiments.design.finals import Final
from tienlen_sim.experiments.design.goal import LESS, Aim, Goal
from tienlen_sim.experiments.effects.contrasts import BASE, MAIN, Contrast
from tienlen_sim.experiments.effects.measures import table_measures
from tienlen_sim.stats.estimate import Estimate

MEASURES = {each.name: each for each in table_measures(False)}
LOSS, TURNS = MEASURES["bad_night_loss"], MEASURES["turns_per_deal"]


def order(measures, base, **finalists):
    """A finalist is its count of changes, and its figures. Every interval is ±2."""
    levels = {
        (name, measure.name): figure
        for name, (_, *figures) in ({BASE: (0, *base)} | finalists).items()
        for measure, figure in zip(measures, figures, strict=True)
    }

    def around(mean):
        return Estimate(mean, mean - 2, mean + 2, error=1)

    def gap(measure, name, other):
        return around(levels[name, measure.name] - levels[other, measure.name])

    story = SimpleNamespace(
        outcomes={name: SimpleNamespace(changes=range(e[0])) for name, e in finalists.items()},
        levels={key: around(mean) for key, mean in levels.items()},
        effects={
            (name, e.name): Contrast(MAIN, name, e, True, levels[BASE, e.name], gap(e, name, BASE))
            for name in finalists
            for e in measures
        },
        gap=gap,
    )
    return Final(SimpleNamespace(story=story), Goal([Aim(e, LESS) for e in measures])).passed()


def test_fewer_changes_win_a_tie_and_no_clear_gain_is_no_proposal():
    finalists = {"three": (3, 100), "two": (2, 101), "one": (1, 120), "idle": (1, 169)}
    assert order([LOSS], [170], **finalists) == ["two", "three", "one"]


def test_a_gain_too_small_to_notice_does_not_outweigh_a_large_one():
    found = order([LOSS, TURNS], [170, 33], lucky=(1, 140, 32.8), gentle=(1, 100, 33.1))
    assert found == ["gentle", "lucky"]

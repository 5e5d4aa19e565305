"""Judging the finalists, on shuffles that the search never saw."""

from collections.abc import Sequence
from functools import cached_property

from tienlen_sim.experiments.design.goal import Aim, Goal, Requirement
from tienlen_sim.experiments.effects.contrasts import BASE, Contrast
from tienlen_sim.experiments.effects.measures import Measure
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.experiments.effects.significance import mark_real
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.storage.files import MemoryFiles
from tienlen_sim.runs.storage.manifest import Manifest
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.stats.estimate import Estimate

MUST_STAY = 0.5  # of a gain, once players have trained


def trained_effects(plan: Plan, rounds: Sequence[Run]) -> Effects:
    """Some of a search's rounds, read as the run of `effects` that `plan` describes."""
    return Effects(Run(Store(Manifest(plan, finished=True), MemoryFiles(), None), rounds=rounds))


class Final:
    """The base and the finalists, by their names in a run of `effects`."""

    def __init__(self, effects: Effects, goal: Goal) -> None:
        self.effects, self.story, self.goal = effects, effects.story, goal
        self.finalists = list(self.story.outcomes)

    def level(self, name: str, measure: Measure) -> Estimate:
        """A measure that no rule set here has, as shots may be, is a count of nothing."""
        absent = Estimate(None) if measure.is_share else Estimate(0.0, 0.0, 0.0)
        return self.story.levels.get((name, measure.name), absent)

    def effect(self, name: str, measure: Measure) -> Contrast | None:
        return self.story.effects.get((name, measure.name))

    def usual_swing(self, name: str) -> float:
        """A score's mean distance from the table's, which is what wildness divides by."""
        loss, wildness = (self.story.levels[name, e].mean for e in ("bad_night_loss", "wildness"))
        return loss / wildness if loss and wildness else 0

    def gain(self, name: str, aim: Aim) -> float:
        effect = self.effect(name, aim.measure)
        return aim.sign * (effect.change.mean or 0) if effect else 0

    def gains(self, name: str) -> list[Aim]:
        """The aims on which it clearly beats the base."""
        return [
            aim for aim in self.goal.aims if self._clear.get((name, aim.measure.name)) == aim.sign
        ]

    def unmet(self, name: str) -> list[Requirement]:
        requirements = self.goal.requirements
        return [e for e in requirements if not e.is_met_by(self.level(name, e.measure).mean)]

    def unsure(self, name: str) -> list[Requirement]:
        """The requirements whose limit lies within the interval."""
        return [
            each
            for each in self.goal.requirements
            for level in [self.level(name, each.measure)]
            if each.is_met_by(level.low) != each.is_met_by(level.high)
        ]

    def passed(self) -> list[str]:
        """Those that clearly beat the base and meet the requirements, the best first."""
        left = [each for each in self.finalists if self.gains(each) and not self.unmet(each)]
        left.sort(key=self._merit, reverse=True)
        order = []
        while left:
            level = (each for each in left if not self.is_clearly_ahead(left[0], each))
            order.append(min(level, key=self.size))  # fewer changes win a tie
            left.remove(order[-1])
        return order

    def nearest_miss(self) -> str:
        """Having no clear gain counts as missing a requirement by one noticeable change."""

        def shortfall(name: str) -> float:
            levels = ((each, self.level(name, each.measure).mean) for each in self.unmet(name))
            return (not self.gains(name)) + sum(
                abs(each.limit - (level or 0)) / each.measure.noticeable_between(each.limit, 0)
                for each, level in levels
            )

        return min(self.finalists, key=lambda name: (shortfall(name), -self._merit(name)))

    def beats_on_every_aim(self, name: str, other: str) -> bool:
        """By the figures as they stand; or by having fewer changes, and losing clearly on none."""
        ahead = [self.gain(name, aim) - self.gain(other, aim) for aim in self.goal.aims]
        if self.size(name) < self.size(other) and not self.is_clearly_ahead(other, name):
            return True
        is_only_luck = self.size(name) > self.size(other) and not self.is_clearly_ahead(name, other)
        return min(ahead) >= 0 and max(ahead) > 0 and not is_only_luck

    def is_clearly_ahead(self, name: str, other: str) -> bool:
        """On any aim."""
        aims = (aim for aim in self.goal.aims if self.effect(name, aim.measure))
        return any(self.story.gap(aim.measure, name, other).sign == aim.sign for aim in aims)

    def lost_in(self, trained: "Final", name: str) -> list[Aim | Requirement]:
        """Once players train: its gains if all shrink by half, and what clearly fails to hold."""
        gains = self.gains(name)
        shrunk = [e for e in gains if trained.gain(name, e) < MUST_STAY * self.gain(name, e)]
        failed = [each for each in trained.unmet(name) if each not in trained.unsure(name)]
        return [*shrunk * (len(shrunk) == len(gains)), *failed]

    def keys(self, name: str) -> set[str]:
        return set(self.story.outcomes[name].changes)

    def size(self, name: str) -> int:
        return len(self.keys(name))

    def _merit(self, name: str) -> float:
        """The gains together, each as a part of the largest, unless that is too small to notice."""

        def unit(aim: Aim) -> float:
            least = aim.measure.noticeable_between(self.level(BASE, aim.measure).mean or 0, 0)
            return max(least, *(abs(self.gain(each, aim)) for each in self.finalists))

        return sum(self.gain(name, aim) / unit(aim) for aim in self.goal.aims)

    @cached_property
    def _clear(self) -> dict[tuple[str, str], int]:
        """Only the aims are tests here, so only they count in Holm's method."""
        asked = (
            self.effect(name, aim.measure) for name in self.finalists for aim in self.goal.aims
        )
        marked = mark_real([each for each in asked if each])
        return {(each.variant, each.measure.name): each.change.sign for each in marked if each.real}

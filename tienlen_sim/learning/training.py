"""A training: its schedule, and the state that lets it stop and go on."""

import math
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.engine.native.functions import entry_point
from tienlen_sim.engine.native.structs import Array, size_of
from tienlen_sim.engine.native.vectors import Wide, aligned_zeros
from tienlen_sim.kit.scene import new_scene
from tienlen_sim.learning import selfplay
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.network import NETWORKS, Network
from tienlen_sim.learning.rewards import leads_again, set_rewards
from tienlen_sim.learning.weights import (
    Trained,
    arrays_of,
    model_of,
    new_memory,
    read_weights,
    refusing_damage,
)
from tienlen_sim.rules import Rules

_SAVED = ("model", "means", "squares")
_LEARNED = NETWORKS * Network.size  # the bytes of a model that a training changes
_WARM_UP_STEPS = 30
_PRIOR_DEALS = 2_000  # for which the opener is taken to have had no edge


@dataclass(frozen=True)
class Pace:
    """The rate and the entropy bonus fall in a straight line, from the first game to the last."""

    first_rate: float
    last_rate: float
    first_entropy_bonus: float
    last_entropy_bonus: float
    decay: float  # of the weights
    trace: float  # see `Lesson`
    deals_a_step: int = 100


FROM_SCRATCH = Pace(
    first_rate=2.5e-3,
    last_rate=7e-5,
    first_entropy_bonus=0.05,
    last_entropy_bonus=0.012,
    decay=0.02,
    trace=0.6,
)
FROM_TRAINED = Pace(
    first_rate=8e-4,
    last_rate=2e-5,
    first_entropy_bonus=0.02,
    last_entropy_bonus=0.006,
    decay=0.005,
    trace=0.8,
)


def train_weights(
    rules: Rules, players: int, *, start: bytes | None, games: int, seed: int
) -> bytes:
    """The weights file that so many games of self-play make of another, or of none."""
    weights = None if start is None else read_weights(start)
    trainer = Trainer(TrainedFor(rules, players), weights, games, seed)
    while not trainer.is_done:
        trainer.step()
    return trainer.trained().content()


class Trainer:
    """The same arguments give the same weights, however often it is saved and restored.

    With an `opponent`, one seat learns to beat a table of those weights.
    """

    def __init__(
        self,
        table: TrainedFor,
        start: Trained | None,
        games: int,
        seed: int,
        *,
        opponent: Trained | None = None,
        pace: Pace | None = None,
    ) -> None:
        self._table, self._seed, self.games = table, seed, games
        self._pace = pace or _pace_for(start, games * table.rules.deals_per_game)
        self._games_a_step = -(-self._pace.deals_a_step // table.rules.deals_per_game)
        self._games_before = start.games if start else 0
        self._memories = {name: new_memory() for name in ("model", "gradient", "means", "squares")}
        self.games_played = 0
        if start:
            self._memories["model"][:_LEARNED] = start.memory[:_LEARNED]
        else:
            _scatter(arrays_of(self._memories["model"]), seed)
        lesson = self._lesson = new_lesson(self._memories["model"], self._memories["gradient"])
        lesson.scene = new_scene(table.rules, table.players)
        set_rewards(lesson.model, table)
        lesson.trace = self._pace.trace
        if opponent:
            lesson.opponent, lesson.has_opponent = model_of(opponent.memory), True

    @property
    def is_done(self) -> bool:
        return self.games_played == self.games

    def step(self) -> None:
        """Play a few games, and change the weights by what they teach."""
        pace, lesson, done = self._pace, self._lesson, self.games_played / self.games
        steps = self.games_played // self._games_a_step + 1
        games = min(self._games_a_step, self.games - self.games_played)
        lesson.entropy_bonus = _between(pace.first_entropy_bonus, pace.last_entropy_bonus, done)
        lesson.model.lead_worth = self._lead_worth()
        practise = entry_point(selfplay.practise, lesson.scene.state.rules.words)
        practise(lesson, self._seed, self.games_played, games)

        rate = _between(pace.first_rate, pace.last_rate, done)
        rate *= min(steps / _WARM_UP_STEPS, 1)
        weights, gradient, means, squares = (Array.over(Wide, m) for m in self._memories.values())
        count, kept = _LEARNED // size_of(Wide), 1 - rate * pace.decay
        selfplay.follow_gradient(
            weights, gradient, means, squares, count, unbiased(rate, steps), kept
        )
        self.games_played += games

    def trained(self) -> Trained:
        """The weights as they are now."""
        memory = new_memory()
        memory[:] = self._memories["model"]
        return Trained(memory, self._table, self._games_before + self.games_played)

    def saved(self) -> bytes:
        file, lesson = BytesIO(), self._lesson
        progress = np.array([self.games_played, lesson.later_deals, lesson.opener_edge])
        arrays: dict[str, Any] = {name: self._memories[name][:_LEARNED] for name in _SAVED}
        np.savez(file, progress=progress, **arrays)
        return file.getvalue()

    def restore(self, saved: bytes) -> None:
        """Go on from what `saved` gave. If that is damaged, nothing is changed."""
        with refusing_damage(), np.load(BytesIO(saved), allow_pickle=False) as stored:
            played, later_deals, opener_edge = stored["progress"]
            arrays = {name: stored[name][:_LEARNED].reshape(_LEARNED) for name in _SAVED}
        self.games_played = int(played)
        self._lesson.later_deals, self._lesson.opener_edge = later_deals, opener_edge
        for name, array in arrays.items():
            self._memories[name][:_LEARNED] = array

    def _lead_worth(self) -> float:
        """The opener's edge over the other seats, in the deals that have a next one."""
        lesson, players = self._lesson, self._table.players
        edge = lesson.opener_edge / (lesson.later_deals + _PRIOR_DEALS)
        return edge * players / (players - 1) * leads_again(self._table)


def new_lesson(model: NDArray[np.uint8], gradient: NDArray[np.uint8]) -> selfplay.Lesson:
    """One that works on these two memories, and has no table yet."""
    lesson = selfplay.Lesson.zeros()
    lesson.model, lesson.gradient = model_of(model), model_of(gradient)
    decisions = aligned_zeros(selfplay.MOST_DECISIONS * selfplay.Decision.size)
    options = aligned_zeros(selfplay.MOST_OPTIONS * selfplay.Option.size)
    lesson.decisions = Array.over(selfplay.Decision, decisions)
    lesson.options = Array.over(selfplay.Option, options)
    lesson.least_gradient = 0.01
    return lesson


def unbiased(rate: float, steps: int) -> float:
    """Adam's running means start at zero, which this makes up for."""
    return rate * math.sqrt(1 - selfplay.SQUARE_MOMENTUM**steps) / (1 - selfplay.MOMENTUM**steps)


def _pace_for(start: Trained | None, deals: int) -> Pace:
    """A long training can afford to average over more deals at each step."""
    pace = FROM_TRAINED if start else FROM_SCRATCH
    return replace(pace, deals_a_step=max(pace.deals_a_step, math.isqrt(deals) // 10))


def _between(first: float, last: float, share: float) -> float:
    return first + (last - first) * share


def _scatter(
    arrays: dict[str, np.ndarray[tuple[int, ...], np.dtype[np.float32]]], seed: int
) -> None:
    """Random weights to start from."""
    random = np.random.default_rng(seed)
    for name, array in arrays.items():
        if not name.endswith("bias"):
            spread = math.sqrt(2 / Wide.lanes) if name.endswith("mixing") else 0.05
            array[:] = random.normal(0, spread, array.shape)

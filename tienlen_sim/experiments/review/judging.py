"""The finder of mistakes: what a decision cost, judged on what the seat could see.

The best of several noisy means is flattered. So one set of guesses chooses the better move, and
another measures its gain: a move that cannot be bettered then loses nothing on average.
"""

import heapq
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tienlen_sim.drivers.positions.move_values import appraise, guesses_for
from tienlen_sim.engine.move import PEEK, POCKET, Move, action_of, play_or_pass
from tienlen_sim.experiments.review.situations import advise_command, opponents_cards, situation_of
from tienlen_sim.kit.view import View
from tienlen_sim.learning.policy import best_move
from tienlen_sim.learning.shipped import fitting_model
from tienlen_sim.stats.estimate import Estimate, Floats
from tienlen_sim.stats.intervals import mean_of

JUDGE = "champion"

# Play-outs overrule the judge's own move only where they are this many standard errors clear.
_CLEAR_LEAD = 4


class Effort(NamedTuple):
    """The play-outs for each step."""

    choose: int
    measure: int
    confirm: int


GLANCE = Effort(96, 64, 800)  # for a sum over thousands of decisions
CLOSE_LOOK = Effort(800, 400, 4_000)  # where each decision matters to someone


@dataclass(frozen=True)
class Mistake:
    game: int
    deal: int  # from 1
    seat: int
    turn: int
    situation: str
    hand: tuple[int, ...]
    pile: Move
    cards_left: list[int]  # the opponents', clockwise
    made: Move
    better: Move
    cost: Estimate  # in expected points
    advise: str


class MistakeFinder:
    """Is shown decisions one by one, and looks again at the `suspects` that seem the worst."""

    def __init__(self, seed: int, effort: Effort, suspects: int) -> None:
        self._seeds, self._effort = random.Random(seed), effort
        self._largest = [0.0] * suspects  # a heap of losses
        self._examined: list[Mistake] = []

    def judge(self, view: View, move: Move, game: int = 0) -> tuple[str, float] | None:
        """The situation, and the points that the move lost. None if it was no decision."""
        if action_of(move) in (PEEK, POCKET) or len(view.legal_moves()) < 2:
            return None
        made = play_or_pass(move.cards)  # a sneak is judged by its play
        situation, better = situation_of(view, made), self._best_move(view, made)
        if better == made:
            return situation, 0.0
        lost = float(self._gains(view, better, made, self._effort.measure).mean())
        if lost > heapq.heappushpop(self._largest, lost):
            where = game, view.deal + 1, view.seat, view._state.turn_count, situation
            position = tuple(view.hand), view.pile, opponents_cards(view)
            cost = mean_of(self._gains(view, better, made, self._effort.confirm))
            mistake = Mistake(*where, *position, made, better, cost, advise_command(view))
            self._examined.append(mistake)
        return situation, lost

    def worst(self, count: int) -> list[Mistake]:
        """Of those that clearly cost something, costliest first."""
        sure = (each for each in self._examined if each.cost.sign > 0)
        return heapq.nlargest(count, sure, key=lambda each: each.cost.mean or 0)

    def _best_move(self, view: View, made: Move) -> Move:
        own = best_move(view, fitting_model(view))
        moves = list(dict.fromkeys([own, made, *view.cheapest_moves()]))
        points = self._points(view, moves, self._effort.choose)
        gains = points - points[:, :1]
        errors = gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
        sure_gains = gains.mean(axis=0) - _CLEAR_LEAD * errors
        # Where every guess ends alike, the move that was made is as good as any.
        is_as_good = not gains[:, moves.index(made)].any() and sure_gains.max() <= 0
        return made if is_as_good else moves[int(sure_gains.argmax())]

    def _gains(self, view: View, better: Move, made: Move, play_outs: int) -> Floats:
        """The points that `better` gains over `made`, on each of some fresh guesses."""
        points = self._points(view, [better, made], play_outs)
        return points[:, 0] - points[:, 1]

    def _points(self, view: View, moves: list[Move], play_outs: int) -> Floats:
        guesses = guesses_for(view, len(moves), play_outs)
        return appraise(view, moves, guesses, self._seeds.getrandbits(62))

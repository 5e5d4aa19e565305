"""The finder of mistakes: what a decision cost, judged on what the seat could see.

The best of several noisy means is flattered. So one set of guesses chooses the better move, and
another measures its gain: a move that cannot be bettered then loses nothing on average.
"""

import heapq
import random
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from tienlen_sim.drivers.positions.move_values import appraise, guesses_for
from tienlen_sim.engine.move import PEEK, POCKET, Move, action_of, play_or_pass
from tienlen_sim.experiments.review.situations import (
    NO_BETTER_MOVE,
    advise_command,
    opponents_cards,
    situation_of,
)
from tienlen_sim.kit.view import View
from tienlen_sim.learning.policy import ranked_moves
from tienlen_sim.learning.shipped import fitting_model
from tienlen_sim.stats.estimate import Estimate, Floats
from tienlen_sim.stats.intervals import mean_of

JUDGE = "champion"

_MOST_BEHIND = 6.0  # in the policy's score; a move that it likes less is not tried
_OUT_OF_REACH = 3  # standard errors short of a clear lead, at which a move is dropped


class Effort(NamedTuple):
    """How hard the finder looks. Guesses are for a table of four."""

    tried: int  # of the judge's favourite moves
    rounds: int
    guesses_a_round: int
    clear_lead: int  # the standard errors by which a move must beat the judge's own
    guesses_to_measure: int
    # If not 0, only so many of the largest losses become mistakes, after a second measuring.
    suspects: int


GLANCE = Effort(3, 3, 8, 4, 32, suspects=10)  # for a sum over thousands of decisions
CLOSE_LOOK = Effort(8, 4, 64, 1, 800, suspects=0)  # where each decision matters to someone
_GUESSES_TO_CONFIRM = 400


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

    @property
    def deed(self) -> str:
        """The situation, as it is said of a single move."""
        return self.situation if self.made else "should not have passed"


class Judged(NamedTuple):
    situation: str
    losses: Floats | None = None  # on each guess; None if no better move was found
    mistake: Mistake | None = None  # only if it clearly cost something


class MistakeFinder:
    """Is shown decisions one by one, and remembers the mistakes among them."""

    def __init__(self, seed: int, effort: Effort) -> None:
        self._seeds, self._effort = random.Random(seed), effort
        self._largest = [0.0] * effort.suspects  # a heap of losses
        self._mistakes: list[Mistake] = []

    def judge(self, view: View, move: Move, game: int = 0) -> Judged | None:
        """None if the move was no decision."""
        if action_of(move) in (PEEK, POCKET) or len(view.legal_moves()) < 2:
            return None
        made = play_or_pass(move.cards)  # a sneak is judged by its play
        if (better := self._best_move(view, made)) == made:
            return Judged(NO_BETTER_MOVE)
        losses = self._losses(view, made, better, self._effort.guesses_to_measure)
        if not losses.any():
            return Judged(NO_BETTER_MOVE)
        situation, lost = situation_of(view, made, better), float(losses.mean())
        if not self._largest:
            cost = mean_of(losses)
        elif lost > heapq.heappushpop(self._largest, lost):
            cost = mean_of(self._losses(view, made, better, _GUESSES_TO_CONFIRM))
        else:
            return Judged(situation, losses)
        if cost.sign <= 0:
            return Judged(situation, losses)
        where = game, view.deal + 1, view.seat, view._state.turn_count, situation
        position = tuple(view.hand), view.pile, opponents_cards(view)
        self._mistakes.append(Mistake(*where, *position, made, better, cost, advise_command(view)))
        return Judged(situation, losses, self._mistakes[-1])

    def worst(self, count: int) -> list[Mistake]:
        """Costliest first."""
        return heapq.nlargest(count, self._mistakes, key=lambda each: each.cost.mean or 0)

    def _best_move(self, view: View, made: Move) -> Move:
        """A race against the judge's own move, which goes on only while another may win it."""
        effort, ranked = self._effort, ranked_moves(view, fitting_model(view))
        liked = [m for m, score in ranked[: effort.tried] if score > ranked[0][1] - _MOST_BEHIND]
        moves = list(dict.fromkeys([*liked, made]))
        points, leads = np.zeros((0, len(moves))), np.zeros(len(moves))
        for _ in range(effort.rounds):
            if len(moves) == 1:
                break
            points = np.vstack([points, self._points(view, moves, effort.guesses_a_round)])
            gains = points - points[:, :1]
            errors = gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
            leads = gains.mean(axis=0) - effort.clear_lead * errors
            is_open = leads + _OUT_OF_REACH * errors > 0
            is_open[0] = True
            moves, points, leads = (
                list(compress(moves, is_open)),
                points[:, is_open],
                leads[is_open],
            )
        return moves[int(leads.argmax())]

    def _losses(self, view: View, made: Move, better: Move, guesses: int) -> Floats:
        points = self._points(view, [better, made], guesses)
        return points[:, 0] - points[:, 1]

    def _points(self, view: View, moves: list[Move], guesses: int) -> Floats:
        """Always on fresh guesses."""
        return appraise(view, moves, guesses_for(view, 1, guesses), self._seeds.getrandbits(62))

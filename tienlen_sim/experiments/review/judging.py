"""What one decision cost, judged on what the seat could see.

The best of several noisy means is flattered. So one set of guesses chooses the better move, and
another measures its gain: a move that cannot be bettered then loses nothing on average.
"""

import random

import numpy as np

from tienlen_sim.drivers.positions.move_values import appraise
from tienlen_sim.drivers.seats.seated_entrant import SeatedEntrant, seated_at
from tienlen_sim.engine.move import Move
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.view import View
from tienlen_sim.stats.estimate import Floats

JUDGE = "champion"
GUESSES_TO_MEASURE, GUESSES_TO_CONFIRM = 32, 400

_PLAY_OUTS_TO_CHOOSE, _FEWEST_GUESSES = 96, 8
# So few play-outs know less than the judge's own move does, unless they are this many errors clear.
_CLEAR_LEAD = 4


class Assessor:
    def __init__(self, seed: int) -> None:
        self._seeds = random.Random(seed)
        self._entrant = load_entrant(JUDGE)
        self._seated: tuple[object, SeatedEntrant] | None = None

    def best_move(self, view: View, made: Move) -> Move:
        if self._seated is None or self._seated[0] is not view._scene:
            self._seated = view._scene, seated_at(view, self._entrant)
        moves = list(dict.fromkeys([self._seated[1].decide(view), made, *view.cheapest_moves()]))
        guesses = max(_PLAY_OUTS_TO_CHOOSE // len(moves), _FEWEST_GUESSES)
        points = self._points(view, moves, guesses)
        gains = points - points[:, :1]
        sure_gains = gains.mean(axis=0) - _CLEAR_LEAD * gains.std(axis=0, ddof=1) / np.sqrt(guesses)
        # Where every guess ends alike, the move that was made is as good as any.
        is_as_good = not gains[:, moves.index(made)].any() and sure_gains.max() <= 0
        return made if is_as_good else moves[int(sure_gains.argmax())]

    def gains(self, view: View, better: Move, made: Move, guesses: int) -> Floats:
        """The points that `better` gains over `made`, on each of some fresh guesses."""
        points = self._points(view, [better, made], guesses)
        return points[:, 0] - points[:, 1]

    def _points(self, view: View, moves: list[Move], guesses: int) -> Floats:
        return appraise(view, moves, guesses, self._seeds.getrandbits(62))

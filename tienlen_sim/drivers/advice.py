"""What each move is worth, measured as `search` measures it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.contestant import Contestant
from tienlen_sim.engine import chance
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import entry
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.kit.compiler import call_strategy
from tienlen_sim.kit.guess import Guess, guess_for
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.view import View


@cache
def _planner(words: int) -> Contestant:
    return Contestant(load_entrant("planner"), words)


def appraise(view: View, moves: Sequence[Move], guesses: int, seed: int) -> NDArray[np.float64]:
    """The seat's points for the deal, by guess and by legal move, with `planner` in every seat.

    The seat's own random stream is left alone, so that asking changes no game.
    """
    planner, points = _planner(view._state.rules.words), np.empty((guesses, len(moves)))
    for number in range(guesses):
        guess = guess_for(view._scene, view.seat, chance.branch(seed, number))
        for index, move in enumerate(moves):
            points[number, index] = _play_out(view, guess, move, planner.code, planner.values)
    return points


@entry
def _play_out(view: View, guess: Guess, move: Move, policy: int, values: Array[float]) -> float:
    imagined = view.imagine(guess).after(move)
    while not imagined.is_settled(view.seat):
        imagined = imagined.after(call_strategy(policy, imagined, values))
    return imagined.points(view.seat)

"""What each move is worth: `champion` plays the deal out, on guesses that fit the play so far."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.engine import chance
from tienlen_sim.engine.dealing import open_deal
from tienlen_sim.engine.move import NO_MOVE, Move
from tienlen_sim.engine.native.functions import entry_point, inlined, long_entry
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.kit.guess import guess_for
from tienlen_sim.kit.view import View
from tienlen_sim.learning.network import Model
from tienlen_sim.learning.reading import fit_guess, new_reading, read_table
from tienlen_sim.learning.search import TO_THE_END, TRADES, play_on
from tienlen_sim.learning.shipped import fitting_model

_FEWEST_GUESSES, _MOST_GUESSES = 8, 4_000


def play_out_cost(players: int) -> float:
    """Compared with one at a table of four."""
    return float(max(1, players / 4) ** 1.5)


def guesses_for(view: View, moves: int, play_outs: int) -> int:
    """How many guesses cost as much as so many play-outs at a table of four."""
    cost = moves * play_out_cost(view.players)
    return min(max(int(play_outs / cost), _FEWEST_GUESSES), _MOST_GUESSES)


def appraise(view: View, moves: Sequence[Move], guesses: int, seed: int) -> NDArray[np.float64]:
    """The seat's points for the deal, by guess and by legal move.

    `NO_MOVE` stands for the position as it is, whoever is to move.
    """
    return outcomes(view, moves, guesses, seed)[0]


def outcomes(
    view: View, moves: Sequence[Move], guesses: int, seed: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """As `appraise`, and then 1 wherever the seat came first.

    The seat's own random stream is left alone, so that asking changes no game.
    """
    listed, found = Array.zeros(Move, len(moves)), np.zeros((guesses, len(moves), 2))
    for index, move in enumerate(moves):
        listed[index] = move
    play_out = entry_point(_play_out, view._state.rules.words)
    play_out(view, fitting_model(view), listed, len(moves), guesses, seed, Array.over(float, found))
    return found[..., 0], found[..., 1]


def dealt_outcomes(
    view: View, last_winner: int, guesses: int, seed: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """As `outcomes`, for the seat's hand before any move, against hands that are dealt afresh.

    The view must show no card played and no opening. `last_winner` is -1 in a first deal.
    """
    found = np.zeros((guesses, 2))
    play_dealt = entry_point(_play_dealt, view._state.rules.words)
    play_dealt(view, fitting_model(view), last_winner, guesses, seed, Array.over(float, found))
    return found[:, 0], found[:, 1]


@inlined
def _mover(imagined: View) -> View:
    """The view of the seat to move, or any once the deal is over."""
    return View(imagined._scene, imagined._state, max(imagined._state.turn, 0))


@long_entry
def _play_dealt(
    view: View, model: Model, last_winner: int, guesses: int, seed: int, found: Array[float]
) -> None:
    for number in range(guesses):
        key = chance.branch(seed, number)
        imagined = view.imagine(guess_for(view._scene, view.seat, key))
        state = imagined._state
        state.winner, state.shuffle_key = last_winner, key
        open_deal(state)
        end = play_on(_mover(imagined), model, view.seat, TO_THE_END)
        found[2 * number], found[2 * number + 1] = end.points(view.seat), end.place(view.seat) == 1


@long_entry
def _play_out(
    view: View,
    model: Model,
    moves: Array[Move],
    count: int,
    guesses: int,
    seed: int,
    found: Array[float],
) -> None:
    reading = new_reading()
    read_table(view, model, reading)
    for number in range(guesses):
        guess = guess_for(view._scene, view.seat, chance.branch(seed, number))
        fit_guess(view, model, reading, guess, TRADES)
        for index in range(count):
            imagined, move = view.imagine(guess), moves[index]
            imagined = _mover(imagined) if move == NO_MOVE else imagined.after(move)
            end = play_on(imagined, model, view.seat, TO_THE_END)
            cell = 2 * (number * count + index)
            found[cell], found[cell + 1] = end.points(view.seat), end.place(view.seat) == 1

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tienlen_sim import ACE, PASS, Guess, Move, Param, View, load_strategy, strategy

planner = load_strategy("planner@1")

MOST_CANDIDATES = 48


@strategy(compiled=True, slow=True)
def search(
    view: View,
    rollouts: Annotated[int, Param(10, 100_000, "Most play-outs for one decision")] = 750,
    trust: Annotated[float, Param(0, 20, "Head start of planner's move, in points in all")] = 3.0,
    tries: Annotated[int, Param(1, 100, "Guesses drawn to find one that fits the play")] = 8,
) -> Move:
    """Guess the hidden hands, play each move out with `planner`, and take the best on average.

    The candidates share each guess, and the worse half is dropped after every round (sequential
    halving: Karnin, Koren and Somekh, 2013).
    """
    moves = view.cheapest_moves()
    if len(moves) == 1:
        return moves[0]
    favourite = planner(view)
    others = [move for move in moves if move != favourite]
    while len(others) >= min(MOST_CANDIDATES, rollouts // 2):
        others.pop(view.random_below(len(others)))
    moves = [favourite] + others  # noqa: RUF005 (compiled code cannot unpack a list)
    points = np.zeros(len(moves))
    points[0] = trust
    left, doubts = len(moves), read_history(view)
    while left > 1:
        rounds_left = int(np.ceil(np.log2(left)))
        guesses = min(max(rollouts // (rounds_left * left), 1), rollouts // left)
        rollouts -= guesses * left
        for _ in range(guesses):
            guess = likely_guess(view, doubts, tries)
            for index in range(left):
                points[index] += play_out(view.imagine(guess), moves[index])
        bring_best_forward(moves, points, left)
        left = (left + 1) // 2
    return moves[0]


def read_history(view: View) -> NDArray[np.float64]:
    """By seat, set size and rank: whether the seat let go a good chance to shed such a set."""
    doubts = np.zeros((view.players, 4, 13))
    pile, owner = PASS, -1
    for seat, move in view.history:
        on_a_set = pile.length == 1 and pile.size < 4
        if not move and on_a_set:
            doubts[seat, pile.size, pile.rank + 1 : ACE - 1] = 1
        elif move.length == 1 and move.size < 4:
            answers = on_a_set and seat != owner and move.size == pile.size and move.top > pile.top
            doubts[seat, move.size, pile.rank + 1 if answers else 0 : min(move.rank, ACE)] = 1
            if move.rank < ACE - 1:  # it would have played the rest of that rank too
                doubts[seat, 1, move.rank] = 1
        if move:
            pile, owner = move, seat
    return doubts


def likely_guess(view: View, doubts: NDArray[np.float64], tries: int) -> Guess:
    """The guess that leaves the opponents the fewest sets that they should have shed."""
    best = view.guess()
    least = doubt_about(view, best, doubts)
    for _ in range(tries - 1):
        if least == 0:
            break
        guess = view.guess()
        doubt = doubt_about(view, guess, doubts)
        if doubt < least:
            best, least = guess, doubt
    return best


def doubt_about(view: View, guess: Guess, doubts: NDArray[np.float64]) -> float:
    doubt = 0.0
    for seat in range(view.players):
        if seat != view.seat:
            for play in view.split(guess.hand(seat)):
                if play.length == 1 and play.size < 4:
                    doubt += doubts[seat, play.size, play.rank]
    return doubt


def play_out(imagined: View, move: Move) -> float:
    """The points of the seat that makes this move, when the imagined deal has settled them."""
    seat = imagined.seat
    imagined = imagined.after(move)
    while not imagined.is_settled(seat):
        imagined = imagined.after(planner(imagined))
    return imagined.points(seat)


def bring_best_forward(moves: list[Move], points: NDArray[np.float64], count: int) -> None:
    """An insertion sort, which keeps ties in order both in plain and in compiled code."""
    for end in range(1, count):
        for index in range(end, 0, -1):
            if points[index] <= points[index - 1]:
                break
            points[index], points[index - 1] = points[index - 1], points[index]
            moves[index], moves[index - 1] = moves[index - 1], moves[index]

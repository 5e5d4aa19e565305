from typing import Annotated

import numpy as np

from tienlen_sim import Move, Param, View, load_strategy, strategy

planner = load_strategy("planner")

MOST_CANDIDATES = 48


@strategy(compiled=True, slow=True)
def search(
    view: View,
    rollouts: Annotated[int, Param(10, 100_000, "Most play-outs for one decision")] = 1000,
    trust: Annotated[float, Param(0, 20, "Head start of planner's move, in points in all")] = 2.0,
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
    left = len(moves)
    while left > 1:
        rounds_left = int(np.ceil(np.log2(left)))
        guesses = min(max(rollouts // (rounds_left * left), 1), rollouts // left)
        rollouts -= guesses * left
        for _ in range(guesses):
            guess = view.guess()
            for index in range(left):
                points[index] += play_out(view.imagine(guess), moves[index])
        bring_best_forward(moves, points, left)
        left = (left + 1) // 2
    return moves[0]


def play_out(imagined: View, move: Move) -> float:
    """The points of the seat that makes this move, once the imagined deal is over."""
    seat = imagined.seat
    imagined = imagined.after(move)
    while not imagined.over:
        imagined = imagined.after(planner(imagined))
    return imagined.points(seat)


def bring_best_forward(moves: list[Move], points: np.ndarray, count: int) -> None:
    """An insertion sort, which keeps ties in order both in plain and in compiled code."""
    for end in range(1, count):
        for index in range(end, 0, -1):
            if points[index] <= points[index - 1]:
                break
            points[index], points[index - 1] = points[index - 1], points[index]
            moves[index], moves[index - 1] = moves[index - 1], moves[index]

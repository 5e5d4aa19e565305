from typing import Annotated

from tienlen_sim import Move, Param, View, strategy
from tienlen_sim.learning.search import searched_move
from tienlen_sim.learning.shipped import fitting_model


@strategy(compiled=True, slow=True)
def master(
    view: View,
    guesses: Annotated[int, Param(1, 100_000, "Guesses at the hidden hands for a move")] = 420,
) -> Move:
    """Play `champion`'s best few moves out on guesses that fit the play, and take the best."""
    return searched_move(view, fitting_model(view), guesses)

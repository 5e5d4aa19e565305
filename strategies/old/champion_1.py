from tienlen_sim import Move, View, strategy
from tienlen_sim.learning.policy import best_move
from tienlen_sim.learning.version_1 import nearest_model


@strategy(compiled=True)
def champion(view: View) -> Move:
    """A small network, taught by self-play, scores each move by what the seat knows."""
    return best_move(view, nearest_model(view))

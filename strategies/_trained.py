"""What runs in place of a weights file that is named as a strategy. `__file__` is that file."""

from pathlib import Path
from typing import Annotated

from tienlen_sim import Move, Param, View, open_data, strategy
from tienlen_sim.engine.native.vectors import bytes_of
from tienlen_sim.learning.network import model_in
from tienlen_sim.learning.policy import best_move
from tienlen_sim.learning.search import searched_move
from tienlen_sim.learning.version_1 import with_weights
from tienlen_sim.learning.weights import read_weights

WEIGHTS = read_weights(open_data(Path(__file__).name).read()).memory


@strategy(compiled=True)
def champion(view: View) -> Move:
    """`champion`, with weights from 'tienlen train'."""
    return best_move(view, model_in(bytes_of(WEIGHTS)))


@strategy(compiled=True, slow=True)
def master(
    view: View,
    guesses: Annotated[int, Param(1, 100_000, "Guesses at the hidden hands for a move")] = 288,
) -> Move:
    """`master`, with weights from 'tienlen train'."""
    with_weights(view._scene)  # so that it can tell whether they were trained for these rules
    return searched_move(view, model_in(bytes_of(WEIGHTS)), guesses)

"""After a live game: the player's decisions that cost the most."""

from collections.abc import Callable

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.experiments.review.judging import CLOSE_LOOK, MistakeFinder
from tienlen_sim.experiments.review.judging import Mistake as Mistake
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU

SHOWN = 3


def review(
    session: Session, wanted: Callable[[], bool] = lambda: True, seat: int = YOU
) -> list[Mistake]:
    """Costliest first. It gives up as soon as it is no longer `wanted`."""
    finder = MistakeFinder(session.seed, CLOSE_LOOK)
    game = Game(session.table.rules, [None] * session.table.players, session.seed)
    for moves in session.moves:
        game.start_deal()
        for move in moves:
            if game.turn == seat and wanted():
                finder.judge(game.view, move)
            game.step(move)
    return finder.worst(SHOWN)

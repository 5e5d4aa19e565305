"""A time limit on an opponent's move. The screen reads no key while it waits, not even Ctrl-C."""

import threading
from concurrent.futures import Future, wait

from tienlen_sim.drivers.contestant import describe_position
from tienlen_sim.drivers.game import Game
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.kit.entrant import Entrant

SECONDS_FOR_A_MOVE = 30.0


def decide_in_time(game: Game, opponent: Entrant) -> Move:
    """The move of `opponent`, whose turn it is. After a failure the game must not be used."""
    if opponent.builtin:
        return game.decide()
    decision = Future[Move]()

    def think() -> None:
        try:
            decision.set_result(game.decide())
        except BaseException as error:
            decision.set_exception(error)

    # A daemon, unlike an executor's thread, does not keep the command from ending.
    threading.Thread(target=think, daemon=True).start()
    if not wait([decision], SECONDS_FOR_A_MOVE).done:
        raise StrategyFailed(
            f"The strategy {opponent.name} did not return a move within "
            f"{SECONDS_FOR_A_MOVE:g} s.\n{describe_position(game.view)}"
        )
    return decision.result()

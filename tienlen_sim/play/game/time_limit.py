"""A time limit on a plug-in's move, for a person who is waiting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from tienlen_sim.drivers.seats.seated_entrant import describe_position
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.view import View

SECONDS_FOR_A_MOVE = 30.0


def decide_in_time(decide: Callable[[], Move], entrant: Entrant, view: View) -> Move:
    """The entrant's move in this view. After a failure the game must not be used."""
    if entrant.builtin:
        return decide()
    decision = Future[Move]()

    def think() -> None:
        try:
            decision.set_result(decide())
        except BaseException as error:
            decision.set_exception(error)

    # A daemon, unlike an executor's thread, does not keep the command from ending.
    threading.Thread(target=think, daemon=True).start()
    if not wait([decision], SECONDS_FOR_A_MOVE).done:
        raise StrategyFailed(
            f"The strategy {entrant.name} did not return a move within "
            f"{SECONDS_FOR_A_MOVE:g} s.\n{describe_position(view)}"
        )
    return decision.result()

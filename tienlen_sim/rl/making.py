"""`pettingzoo_env`, which is here so that its name can be imported without the extra."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, listed
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import DEFAULT_PRESET, Rules

if TYPE_CHECKING:
    from tienlen_sim.rl.environment import TienLenEnv


def pettingzoo_env(
    rules: str | Path | Rules = DEFAULT_PRESET,
    players: int | None = None,
    *,
    opponents: StrategyLike | Iterable[StrategyLike] = (),
    render_mode: str | None = None,
) -> "TienLenEnv":
    """A PettingZoo AEC environment in which an episode is a game.

    One strategy as `opponents` takes every seat but the first; a list takes the last seats.
    """
    try:
        from tienlen_sim.rl.environment import TienLenEnv
    except ModuleNotFoundError as error:
        if error.name not in ("pettingzoo", "gymnasium"):
            raise
        raise BadInput("This needs PettingZoo: pip install pettingzoo") from None
    named = listed(() if opponents is None else opponents)
    table = Conditions(rules, players).table(len(named) + 1)
    seated = [load_entrant(each) for each in named]
    if isinstance(opponents, str) or not isinstance(opponents, Iterable):
        seated *= table.players - 1
    if len(seated) >= table.players:
        raise BadInput(f"{len(seated)} opponents leave none of {table.players} seats for an agent.")
    return TienLenEnv(table.rules, [*[None] * (table.players - len(seated)), *seated], render_mode)

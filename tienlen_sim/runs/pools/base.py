"""What all the places that play shards have in common."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Protocol

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.shards import Shard

# How often a shard is tried when the worker that plays it dies.
MOST_ATTEMPTS = 3

# Hears, every so often, how many games are played in the shards under way.
OnPulse = Callable[[int], None]


class Pool(Protocol):
    def load(self, plan: Plan) -> None:
        """Get ready to play `plan`. Bad input comes to light here, before any file is touched."""

    def play(
        self, shards: Iterator[range], on_pulse: OnPulse, checkpoints: Path | None = None
    ) -> Generator[Shard, None, None]:
        """The shards, as they finish. Closing the generator abandons those under way.

        Those keep their finished games in the folder `checkpoints`, if they can reach it.
        """

    def close(self) -> None: ...


def pack(plan: Plan) -> bytes:
    """The plan with its strategies, for another process."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(plan))
    except Exception as error:
        raise BadInput(
            f"A strategy cannot be sent to another process ({error}). Define it in a file of its "
            "own, or play with one worker."
        ) from None


def kept_dying(plan: Plan, blocks: range, how: str) -> RunFailed:
    plug_ins = " or ".join(dict.fromkeys(repr(e.name) for e in plan.entrants if not e.builtin))
    suspect = f"Strategy {plug_ins} may be crashing it, or the" if plug_ins else "Perhaps the"
    return RunFailed(
        f"A worker died each of the {MOST_ATTEMPTS} times that it played blocks {blocks[0]} to "
        f"{blocks[-1]} ({how}). {suspect} machine is out of memory."
    )

"""Forfeits for the faults that take their worker with them: a hang or a crash in native code.

The worker's crash record says whose turn it was. Its shard is then played again, with that fault
foreseen.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from tienlen_sim.drivers.batches.crash_record import CrashRecord
from tienlen_sim.drivers.seats.faults import CRASH, TIMEOUT, Moment
from tienlen_sim.runs.plan import GameAddress, Plan
from tienlen_sim.runs.pools.shard_player import Foreseen

# In which a worker may interrupt a slow move by itself, before it is ended.
SECONDS_OF_GRACE = 0.5


class Rescue:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._boxes: TemporaryDirectory[str] | None = None

    def begin(self, plan: Plan) -> None:
        self._plan = plan
        self._foreseen: defaultdict[range, dict[int, dict[Moment, str]]] = defaultdict(dict)
        self._suspects: set[int] = set()

    def orders(self, worker: str, blocks: range) -> tuple[Path | None, Foreseen]:
        """Where a worker keeps its crash record, and the faults that it must foresee."""
        return self._box(worker) if self._plan.forfeits else None, self._foreseen.get(blocks, {})

    def timed_out(self, worker: str, blocks: range) -> bool:
        """Whether a strategy has been made to answer for this."""
        turn = self._last_turn(worker)
        return turn is not None and self._foresee(blocks, *turn, TIMEOUT, "took too long")

    def crashed(self, worker: str, blocks: range, how: str) -> bool:
        """As `timed_out`. A worker can die of other causes, so a first death blames nobody."""
        turn = self._last_turn(worker)
        if turn is None or self._plan.entrants[turn[2]].builtin:
            return False
        if turn[2] not in self._suspects:
            self._suspects.add(turn[2])
            return False
        return self._foresee(blocks, *turn, CRASH, f"ended its worker ({how})")

    def close(self) -> None:
        if self._boxes:
            self._boxes.cleanup()
        self._boxes = None

    def _box(self, worker: str) -> Path:
        self._boxes = self._boxes or TemporaryDirectory("-tienlen", ignore_cleanup_errors=True)
        return Path(self._boxes.name) / worker

    def _last_turn(self, worker: str) -> tuple[int, Moment, int] | None:
        return CrashRecord(self._box(worker)).last_turn() if self._plan.forfeits else None

    def _foresee(
        self, blocks: range, variant: int, moment: Moment, entrant: int, kind: str, what: str
    ) -> bool:
        known = self._foreseen[blocks].setdefault(variant, {})
        if moment in known or moment.block not in blocks:  # so that every retry gets further
            return False
        known[moment] = kind
        game = self._plan.game_number(GameAddress(variant, moment.block, moment.seating))
        name = self._plan.entrants[entrant].name
        self._warn(f"Strategy {name!r} {what} in game {game}, and forfeits that deal.")
        return True

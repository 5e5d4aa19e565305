"""Noticing a strategy that never returns."""

import time

from tienlen_sim.errors import RunFailed
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.pools.shard_player import Pulse

PULSE_SECONDS = 0.1
# For all that is not a move: starting, loading the strategies and compiling them.
SECONDS_TO_GET_READY = 900


class Stalled(RunFailed):
    """A strategy took longer than the time limit over one move."""


class MoveClock:
    """Times the move that a shard's pulses say is being made."""

    def __init__(self, plan: Plan, blocks: range, limit: float) -> None:
        self._plan, self._blocks, self.limit = plan, blocks, limit
        self.pulse = Pulse()
        # A call that holds Python's lock silences the pulses, and then the last one proves nothing.
        self._repeated = False
        self._waited = 0.0
        self._last_look = time.monotonic()

    def hear(self, pulse: Pulse) -> None:
        self._repeated = pulse.move == self.pulse.move
        if not self._repeated:
            self.restart()
        self.pulse = pulse

    def restart(self) -> None:
        self._waited, self._last_look = 0.0, time.monotonic()

    def expired(self) -> bool:
        """Ask often. A long gap means that the computer slept, and is not the strategy's fault."""
        now = time.monotonic()
        self._waited += min(now - self._last_look, 3 * PULSE_SECONDS)
        self._last_look = now
        return self._waited > self._allowed() + PULSE_SECONDS

    def error(self) -> Stalled:
        if self.pulse.move is None:
            return Stalled(
                f"A worker made no move for {self._allowed():g} s. It may be stuck in loading "
                f"strategy {self._suspects()}. If it only needs longer, raise --time-limit."
            )
        return Stalled(
            f"Strategy {self._suspects()} did not return a move within the time limit of "
            f"{self.limit:g} s, in {self._where()}. "
            "If it only needs longer, raise --time-limit."
        )

    def _allowed(self) -> float:
        return self.limit if self.pulse.move else max(self.limit, SECONDS_TO_GET_READY)

    def _where(self) -> str:
        if self._repeated and self.pulse.move:
            return f"game {self.pulse.move[0]}"
        games = self._plan.games_per_block
        first, last = self._blocks.start * games, self._blocks.stop * games - 1
        return f"game {first}" if first == last else f"one of games {first} to {last}"

    def _suspects(self) -> str:
        entrants = self._plan.entrants
        plug_ins = [entry for entry in entrants if not entry.builtin]
        is_known = self._repeated and self.pulse.move
        suspects = plug_ins if plug_ins and not is_known else [entrants[self.pulse.entrant]]
        return " or ".join(dict.fromkeys(repr(entry.name) for entry in suspects))

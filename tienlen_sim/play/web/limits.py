"""What a visitor may ask of the server, and how it says no. docs/web.md lists the limits."""

import time
from dataclasses import dataclass

from tienlen_sim.errors import BadInput
from tienlen_sim.play.game.flow import Clock


class Refused(BadInput):
    """The page has words for each `code` in every language."""

    def __init__(self, code: str, status: int = 400) -> None:
        super().__init__(code)
        self.code, self.status = code, status


@dataclass(frozen=True)
class Rate:
    at_once: int
    per_minute: float


@dataclass(frozen=True)
class Limits:
    message_bytes: int = 2_000
    messages: Rate = Rate(100, 1_800)  # on one connection
    requests: Rate = Rate(100, 600)  # from one address, as are the next three
    new_rooms: Rate = Rate(30, 1)
    hints: Rate = Rate(20, 10)  # reviews count too
    connections_per_address: int = 100
    connections: int = 800
    rooms: int = 10_000
    waiting_hints: int = 8
    unsent_messages: int = 256  # to a client that has stopped reading
    idle_seconds: float = 3 * 24 * 3600  # before a table may go, when room is needed


class Allowance:
    """Holds each key, such as an address, to a rate."""

    def __init__(self, rate: Rate, refusal: str, clock: Clock = time.monotonic) -> None:
        self._rate, self._refusal, self._clock = rate, refusal, clock
        self._full_at: dict[str, float] = {}  # when each key will have its whole allowance again

    def spend(self, key: str = "") -> None:
        now, each = self._clock(), 60 / self._rate.per_minute
        owed = max(self._full_at.get(key, now) - now, 0)
        if owed > each * (self._rate.at_once - 1):
            raise Refused(self._refusal, 429)
        self._full_at[key] = now + owed + each

    def forget_the_idle(self) -> None:
        now = self._clock()
        self._full_at = {key: when for key, when in list(self._full_at.items()) if when > now}

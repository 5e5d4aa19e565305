"""The bots that one process has seated: a lasting program for each of their seats."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tienlen_sim.drivers.seats.bots import protocol
from tienlen_sim.drivers.seats.bots.process import SECONDS_TO_LEAVE, BotFailed, BotProcess
from tienlen_sim.drivers.seats.faults import BAD_REPLY, TIMEOUT
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.view import View

SECONDS_TO_START = 30.0


class NeverStarted(StrategyFailed):
    """No `Fault`, so it stops a run that forfeits too: this bot would lose every deal."""


class _SeatedBot:
    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.process = BotProcess(entrant.command, f"{entrant.name} in seat {seat}")
        self.scene: object = None
        self.hello = b""
        self.turns = 0


class Bots:
    """A bot starts when it is first needed, and again after a fault that ended it."""

    def __init__(self, seconds_a_move: float = 30.0) -> None:
        self._seconds = seconds_a_move
        self._seated: dict[tuple[Entrant, int], _SeatedBot] = {}
        self._never_ready: dict[Entrant, str] = {}
        self._once_ready: set[Entrant] = set()
        self._out_of_the_deal: set[tuple[Entrant, int]] = set()
        self._writer: protocol.TurnWriter | None = None
        self.is_between_moves = False  # for a clock in another thread

    def ask(self, entrant: Entrant, view: View) -> Move:
        try:
            bot = self._ready(entrant, view)
        except BotFailed as error:
            if entrant in self._once_ready:
                raise
            raise NeverStarted(f"The strategy {entrant.name} {error}") from None
        writer = self._writer = self._writer or protocol.TurnWriter()
        bot.turns += 1
        reply = bot.process.exchange(writer.turn(view, bot.turns), self._seconds)
        try:
            return protocol.read_move(reply, bot.turns, view)
        except protocol.BadReply as error:
            raise bot.process.failure(BAD_REPLY, str(error)) from None

    def tell_of_the_end(self, entrant: Entrant, view: View) -> None:
        """A bot that fails meanwhile is found out at its next turn."""
        if (key := (entrant, view._seat)) in self._out_of_the_deal:
            self._out_of_the_deal.remove(key)
            return
        with suppress(BotFailed):
            bot = self._ready(entrant, view)
            with self._between_moves():
                bot.process.exchange(protocol.endings(view), self._seconds, wants_reply=False)

    def end(self, entrant: Entrant, seat: int) -> None:
        """End a bot that forfeits. It is not started again before the next deal."""
        if entrant.command:
            self._out_of_the_deal.add((entrant, seat))
        if bot := self._seated.pop((entrant, seat), None):
            with self._between_moves():
                bot.process.end()

    def close(self) -> None:
        """Give every bot a moment to read its last lines and leave, and then end it."""
        processes = [bot.process for bot in self._seated.values()]
        self._seated.clear()
        deadline = time.monotonic() + SECONDS_TO_LEAVE
        try:
            for process in processes:
                process.close_input()
            for process in processes:
                process.wait(deadline - time.monotonic())
        finally:
            for process in processes:
                process.end()

    def _ready(self, entrant: Entrant, view: View) -> _SeatedBot:
        key = entrant, view._seat
        bot = self._seated.get(key)
        if bot is None or not bot.process.end.alive:
            if entrant in self._never_ready:  # that wait is too long to make for every deal
                raise BotFailed(TIMEOUT, self._never_ready[entrant])
            with self._between_moves():
                bot = self._seated[key] = _SeatedBot(*key)
        if bot.scene is not view._scene:
            if bot.hello != (hello := protocol.hello(view)):
                self._greet(entrant, bot.process, hello)
            bot.scene, bot.hello = view._scene, hello
        return bot

    def _greet(self, entrant: Entrant, process: BotProcess, hello: bytes) -> None:
        try:
            with self._between_moves():
                protocol.read_ready(process.exchange(hello, max(SECONDS_TO_START, self._seconds)))
        except protocol.BadReply as error:
            raise process.failure(BAD_REPLY, str(error)) from None
        except BotFailed as error:
            what = f"never said that it was ready: it {error}"
            if error.kind == TIMEOUT:
                self._never_ready[entrant] = what
            raise BotFailed(error.kind, what) from None
        self._once_ready.add(entrant)

    @contextmanager
    def _between_moves(self) -> Iterator[None]:
        self.is_between_moves = True
        try:
            yield
        finally:
            self.is_between_moves = False

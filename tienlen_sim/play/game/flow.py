"""A game in real time: the computers' pace, the turn clock, the auto-knock and hints."""

import time
from collections.abc import Callable, Container
from typing import TypeVar

from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.session import Session

Clock = Callable[[], float]
T = TypeVar("T")

RETURN_SECONDS = 30  # for a person who has dropped out to come back
AWAY_TURN = 2  # each of their turns after that
IDLE_SECONDS = 120  # for a turn, where other people are waiting and the rules have no clock
CHOP_SECONDS = 10  # the others cannot see whom they are waiting for


class Flow:
    """It starts no timer. Whoever shows the game calls `tick` after `due_in` seconds."""

    def __init__(self, session: Session, pace: float = 0, clock: Clock = time.monotonic) -> None:
        """`pace` is the seconds that a computer takes."""
        self.session, self.pace, self.clock = session, pace, clock
        self.knocked: dict[int, Move] = {}  # by seat, if the clock made its last move
        self.turn_began = clock()
        self._away_since: dict[int, float] = {}

    @property
    def turn_seconds(self) -> float | None:
        """How long the person to move has for this turn; None without a clock."""
        session, seat = self.session, self.session.game.turn
        if not session.person_to_move:
            return None
        in_company = len(session.table.people) > 1
        limits: list[float] = [session.table.rules.auto_knock_seconds or IDLE_SECONDS * in_company]
        if seat in self._away_since:
            limits.append(max(self._away_since[seat] + RETURN_SECONDS - self.turn_began, AWAY_TURN))
        if in_company and session.game.view.has_passed(seat):
            limits.append(CHOP_SECONDS)
        return min(filter(None, limits), default=None)

    @property
    def people_are_out(self) -> bool:
        return all(self.session.view_of(seat).place(seat) for seat in self.session.table.people)

    @property
    def due_in(self) -> float | None:
        """Seconds until a computer moves or a person is knocked; None if neither will happen."""
        allowed = self.turn_seconds
        if self.session.computer_to_move:
            crowd = min(1, 4 / self.session.table.players)
            allowed = self.pace * crowd * (0.4 if self.people_are_out else 1)
        return None if allowed is None else max(self.turn_began + allowed - self.clock(), 0)

    @property
    def seconds_left(self) -> float | None:
        """On the clock of the person to move."""
        return self.due_in if self.session.person_to_move else None

    def attend(self, present: Container[int]) -> None:
        """Say which people's seats are taken. The clock moves for the others."""
        away = [seat for seat in self.session.table.people if seat not in present]
        self._away_since = {seat: self._away_since.get(seat, self.clock()) for seat in away}

    def tick(self) -> None:
        """Make every move that is due."""
        while self.due_in == 0:
            if self.session.computer_to_move:
                self._advance()
            else:
                seat, view = self.session.game.turn, self.session.game.view
                move = view.cheapest() if view.leading else PASS
                self.make(seat, move)
                self.knocked[seat] = move

    def hurry(self) -> None:
        """Let the computers move without waiting."""
        while self.session.computer_to_move:
            self._advance()

    def make(self, seat: int, move: Move) -> None:
        self.session.make(seat, move)
        self.knocked.pop(seat, None)
        if move.is_pass or move.cards:  # a peek or a pocket leaves the turn and its clock running
            self.turn_began = self.clock()

    def next_deal(self) -> None:
        self.session.next_deal()
        self.knocked.clear()
        self.turn_began = self.clock()

    def hint(self, seat: int, advise: Callable[[View, int], T]) -> T:
        """Mark the game as hinted, and ask for advice on what the seat sees. The clock runs on.

        The view is of a copy of the game, so `advise` may take it to another thread.
        """
        self.session.check_turn(seat)
        self.session.mark_hinted()
        return advise(self.session.copy_of_game().view_of(seat), self.session.seed)

    def _advance(self) -> None:
        self.session.advance()
        self.turn_began = self.clock()

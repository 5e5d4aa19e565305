"""A game in real time: the computers' pace, the turn clock, the auto-knock and hints."""

import time
from collections.abc import Callable
from typing import TypeVar

from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.session import Session

Clock = Callable[[], float]
T = TypeVar("T")


class Flow:
    """It starts no timer. Whoever shows the game calls `tick` after `due_in` seconds."""

    def __init__(self, session: Session, pace: float = 0, clock: Clock = time.monotonic) -> None:
        """`pace` is the seconds that a computer takes."""
        self.session, self.pace, self.clock = session, pace, clock
        self.knocked: dict[int, Move] = {}  # by seat, if the clock made its last move
        self.turn_began = clock()

    @property
    def due_in(self) -> float | None:
        """Seconds until a computer moves or a person is knocked; None if neither will happen."""
        session, table = self.session, self.session.table
        if session.computer_to_move:
            all_out = all(session.view_of(seat).place(seat) for seat in table.people)
            allowed = self.pace * min(1, 4 / table.players) * (0.4 if all_out else 1)
        elif not (session.person_to_move and (allowed := table.rules.auto_knock_seconds)):
            return None
        return max(self.turn_began + allowed - self.clock(), 0)

    @property
    def seconds_left(self) -> float | None:
        """On the clock of the person to move."""
        return self.due_in if self.session.person_to_move else None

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
        """Mark the game as hinted, and ask for advice on what the seat sees. The clock runs on."""
        self.session.check_turn(seat)
        self.session.mark_hinted()
        return advise(self.session.view_of(seat), self.session.seed)

    def _advance(self) -> None:
        self.session.advance()
        self.turn_began = self.clock()

"""A game in real time: the computers' pace, the turn clock, the auto-knock and hints."""

import time
from collections.abc import Callable, Mapping
from typing import TypeVar

from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.chop_window import ChopWindow, chop_window
from tienlen_sim.play.game.session import Session

Clock = Callable[[], float]
T = TypeVar("T")

RETURN_SECONDS = 30  # for a person who has dropped out to come back
AWAY_TURN = 2  # each of their turns after that
TURN_SECONDS = 120  # where other people are waiting and the rules have no clock
IDLE_TURN = 5  # for a person who let the clock run out while others waited, until they act
CHOP_SECONDS = 4  # the length of a chop window


class Flow:
    """It starts no timer. Whoever shows the game calls `tick` after `due_in` seconds."""

    def __init__(self, session: Session, pace: float = 0, clock: Clock = time.monotonic) -> None:
        """`pace` is the seconds that a computer takes."""
        self.session, self.pace, self.clock = session, pace, clock
        self.knocked: dict[int, Move] = {}  # by seat, if the clock made its last move
        self.idle: set[int] = set()
        self.away_since: Mapping[int, float] = {}  # by seat, of the people who are not there
        self.others_wait = False  # for the next deal, to be dealt in
        self.window: ChopWindow | None = None
        self.turn_began = clock()
        self._paused_at: float | None = None

    @property
    def in_company(self) -> bool:
        return len(self.session.table.people) > 1 or self.others_wait

    @property
    def deal_over(self) -> bool:
        """As far as anyone has been shown."""
        return self.session.game.deal_over and not self.window

    def shown_to(self, seat: int) -> Session:
        """The game from which this seat is to be told what it sees."""
        return self.window.shown_to(seat) if self.window else self.session

    def may_move(self, seat: int) -> bool:
        return self.window.awaits(seat) if self.window else self.session.game.turn == seat

    @property
    def turn_seconds(self) -> float | None:
        """How long the person to move has for this turn; None without a clock."""
        session, seat = self.session, self.session.game.turn
        if self.window:
            return CHOP_SECONDS
        if not session.person_to_move or self._paused_at is not None:
            return None
        limits: list[float] = [
            session.table.rules.auto_knock_seconds or TURN_SECONDS * self.in_company
        ]
        if seat in self.away_since:
            limits.append(max(self.away_since[seat] + RETURN_SECONDS - self.turn_began, AWAY_TURN))
        if seat in self.idle and self.in_company:
            limits.append(IDLE_TURN)
        return min(filter(None, limits), default=None)

    @property
    def people_are_out(self) -> bool:
        people = self.session.table.people
        return not self.window and all(self.session.view_of(seat).place(seat) for seat in people)

    @property
    def due_in(self) -> float | None:
        """Seconds until `tick` has something to do; None if it never will."""
        allowed = self.turn_seconds
        if self.session.computer_to_move and not self.window and self._paused_at is None:
            crowd = min(1, 4 / self.session.table.players)
            allowed = self.pace * crowd * (0.4 if self.people_are_out else 1)
        return None if allowed is None else max(self.turn_began + allowed - self.clock(), 0)

    @property
    def seconds_left(self) -> float | None:
        """On the clock of the person to move."""
        return self.due_in if self.session.person_to_move else None

    def pause(self, paused: bool) -> None:
        """Stop time, or start it again. Only a person who plays alone can."""
        if paused and not self.in_company:
            self._paused_at = self.clock() if self._paused_at is None else self._paused_at
        elif self._paused_at is not None:
            self.turn_began += self.clock() - max(self._paused_at, self.turn_began)
            self._paused_at = None

    def tick(self) -> None:
        """Make every move that is due."""
        while self.due_in == 0:
            if self.window:
                self._close(self.window)
            elif self.session.computer_to_move:
                self._advance()
            else:
                seat, view = self.session.game.turn, self.session.game.view
                move = view.cheapest() if view.leading else PASS
                self.make(seat, move)
                self.knocked[seat] = move
                self.idle.add(seat)

    def hurry(self) -> None:
        """Let the computers move without waiting."""
        while self.session.computer_to_move and not self.window:
            self._advance()

    def make(self, seat: int, move: Move) -> None:
        if self.window:
            self._answer(self.window, seat, move)
            return
        self.session.make(seat, move)
        self.knocked.pop(seat, None)
        self.idle.discard(seat)
        if move.is_pass or move.cards:  # a peek or a pocket leaves the turn and its clock running
            self.begin_turn()

    def next_deal(self) -> None:
        self.session.next_deal()
        self.knocked.clear()
        self.turn_began = self.clock()

    def begin_turn(self) -> None:
        """Start the clock for whatever follows the last move."""
        self.window = chop_window(self.session)
        self.turn_began = self.clock()

    def hint(self, seat: int, advise: Callable[[View, int], T], *, mark: bool = True) -> T:
        """Mark the game as hinted, and ask for advice on what the seat sees. The clock runs on.

        The view is of a copy of the game, so `advise` may take it to another thread.
        """
        self.session.check_turn(seat)
        if mark:
            self.session.mark_hinted()
        return advise(self.session.copy_of_game().view_of(seat), self.session.seed)

    def _advance(self) -> None:
        self.session.advance()
        self.begin_turn()

    def _answer(self, window: ChopWindow, seat: int, move: Move) -> None:
        """Declining never shortens the window. A chop ends it, if nobody is asked first."""
        if not (window.awaits(seat) and window.shown_to(seat).view_of(seat).is_legal(move)):
            raise BadInput("That does not chop the pile.")
        window.answers[seat] = move
        if move.cards and seat == window.seats[0] == self.session.game.turn:
            self._close(window)

    def _close(self, window: ChopWindow) -> None:
        self.window, session = None, self.session
        while (seat := session.game.turn) in window.seats and session.game.view.has_passed(seat):
            move = window.answers.get(seat, PASS)
            session.make(seat, move)
            if move.cards:
                self.begin_turn()
                return
        self.turn_began = self.clock()

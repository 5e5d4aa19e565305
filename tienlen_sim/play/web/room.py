"""A room: its seats and their owners, the game under way, and the running score."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import enter_score
from tienlen_sim.play.game.flow import RETURN_SECONDS, Clock, Flow
from tienlen_sim.play.game.notation import read_move
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import Table
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Refused

NEXT_DEAL_SECONDS = 15  # for the others, once somebody is ready


@dataclass(frozen=True)
class Member:
    visitor: str
    name: str


@dataclass
class RoomRecord:
    """All that is stored of a room. Add fields only with a default: old records lack them."""

    id: str
    kind: Literal["solo", "daily", "friends"]
    preset: str
    opponent: str  # the computers' strategy, with its version
    members: list[Member | None]  # by seat; a computer plays an empty one
    totals: list[float]  # by seat, over the finished games
    day: str | None = None
    practice: bool = False
    ready: list[int] = field(default_factory=list)  # the seats that want the next deal or game
    games_finished: int = 0
    # The latest game.
    game: int = 0  # from 1
    playing: list[Member | None] = field(default_factory=list)  # the members when it began
    seed: int = 0
    hinted: bool = False
    deals: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        seats = {k: [m and vars(m) for m in getattr(self, k)] for k in ("members", "playing")}
        return vars(self) | seats

    @property
    def under_way(self) -> bool:
        return self.game > self.games_finished

    @property
    def visitors(self) -> list[str]:
        return [member.visitor for member in self.members if member]


class Room:
    """It has no input or output of its own, and one thread at a time may use it."""

    def __init__(self, record: RoomRecord, pace: float, clock: Clock = time.monotonic) -> None:
        self.record, self._pace, self._clock = record, pace, clock
        self.present: set[str] = set()  # the visitors who are connected
        # Until when each member who is not connected counts as on the way back.
        self._expected = dict.fromkeys(record.visitors, clock() + RETURN_SECONDS)
        self.flow = self._flow() if record.game else None
        self._first_ready_at = clock()

    def seat_of(self, visitor: str) -> int | None:
        return _seat_among(self.record.members, visitor)

    def seat_in_game(self, visitor: str) -> int | None:
        """None for someone who sat down after the latest game began, or who has left."""
        seat = _seat_among(self.record.playing, visitor)
        return seat if seat == self.seat_of(visitor) else None

    def game_of(self, visitor: str) -> tuple[Flow, int]:
        """The game, and the one seat that this visitor may see and move."""
        seat = self.seat_in_game(visitor)
        if self.flow is None or seat is None:
            raise Refused("no_seat")
        return self.flow, seat

    def turn_mark(self, seat: int) -> str:
        """Changes with each move of this seat and of no other, so it gives no secret away."""
        assert self.flow is not None
        session = self.flow.session
        return f"{self.record.game}.{session.game.deal}.{session.moves_made[seat]}"

    @property
    def host(self) -> int | None:
        """The first seat whose owner is here."""
        return min(self._seats_present(), default=None)

    @property
    def due_in(self) -> float | None:
        """Seconds until `tick` has something to do."""
        waits = [max(until - self._clock(), 0) for until in self._expected.values()]
        return min((wait for wait in (self.game_due_in, *waits) if wait is not None), default=None)

    @property
    def game_due_in(self) -> float | None:
        """Seconds until a move is made for somebody, or the next deal begins."""
        if self.flow is None or not self.record.under_way:
            return None
        if self.flow.session.game.deal_over and self.record.ready:
            return max(self._first_ready_at + NEXT_DEAL_SECONDS - self._clock(), 0)
        return self.flow.due_in

    @property
    def score_is_near(self) -> bool:
        """Whether the next change may write to the leaderboard."""
        record = self.record
        if not (self.flow and record.day and record.under_way) or record.practice:
            return False
        return len(record.deals) == self.flow.session.table.rules.deals_per_game

    def is_free(self, seat: int) -> bool:
        """Whether a newcomer may take it: between games, if it is empty or its owner has gone."""
        member = self.record.members[seat]
        return not self.record.under_way and not (member and self._is_about(member))

    def attend(self, visitors: set[str]) -> None:
        """Note who is connected now."""
        dropped = (self.present - visitors).intersection(self.record.visitors)
        self._expected |= dict.fromkeys(dropped, self._clock() + RETURN_SECONDS)
        self.present = visitors
        self._stop_expecting()
        if self.flow:
            self.flow.attend(self._seats_present())

    def join(self, visitor: str, name: str) -> None:
        record = self.record
        if self.seat_of(visitor) is not None:
            return
        if record.under_way or record.kind != "friends":
            raise Refused("under_way")
        names = [member and member.name.casefold() for member in record.members]
        free = [seat for seat in range(len(names)) if self.is_free(seat)]
        if not free:
            raise Refused("table_full")
        if name.casefold() not in names:
            self._seat(names.index(None) if None in names else free[-1], Member(visitor, name))
        elif (seat := names.index(name.casefold())) in free:
            # The same person in another browser, who keeps the running score.
            self._seat(seat, Member(visitor, name), record.totals[seat])
        else:
            raise Refused("name_taken")

    def leave(self, visitor: str) -> None:
        if self.record.under_way or self.record.kind != "friends":
            raise Refused("under_way")
        if (seat := self.seat_of(visitor)) is not None:
            self._seat(seat, None)

    def get_ready(self, visitor: str, mark: str) -> None:
        """Ask for the next deal or, after the last, for a rematch. `mark` is the seat's own."""
        seat, record = self.seat_of(visitor), self.record
        if seat is None:
            raise Refused("no_seat")
        if not self.flow or not self.flow.session.game.deal_over or mark != self.turn_mark(seat):
            return
        if not record.ready:
            self._first_ready_at = self._clock()
        if seat not in record.ready and (record.under_way or record.kind != "daily"):
            record.ready.append(seat)

    def start(self, visitor: str) -> None:
        """The host deals, whoever is ready."""
        if self.host is None or self.seat_of(visitor) != self.host:
            raise Refused("not_host")
        if self.record.kind == "friends" and not self.record.under_way:
            self._begin_game()

    def move(self, visitor: str, mark: str, text: str) -> None:
        """A move that comes twice, or after the clock has made one, has an old `mark`."""
        flow, seat = self.game_of(visitor)
        if mark != self.turn_mark(seat) or flow.session.game.turn != seat:
            raise Refused("not_your_turn")
        flow.make(seat, read_move(flow.session.view_of(seat), text))

    def hurry(self, visitor: str) -> None:
        flow, _ = self.game_of(visitor)
        if flow.people_are_out:
            flow.hurry()

    def tick(self) -> None:
        """Do whatever is due, and bring the record up to date."""
        record = self.record
        self._stop_expecting()
        awaited = {seat for seat, m in enumerate(record.members) if m and self._is_about(m)}
        all_ready = bool(self._seats_present()) and awaited <= set(record.ready)
        if not record.under_way:
            if all_ready or (not record.game and record.kind != "friends"):
                self._begin_game()
        elif self.flow and record.ready and (all_ready or self.game_due_in == 0):
            record.ready = []
            self.flow.next_deal()
        if self.flow and record.under_way:
            self.flow.tick()
            self._note(self.flow.session)

    def _note(self, session: Session) -> None:
        record = self.record
        if session.game.over:
            enter_score(session)
            scores = map(session.view_of(0).score, range(len(record.totals)))
            record.totals = [sum(both) for both in zip(record.totals, scores, strict=True)]
            record.games_finished = record.game
        record.deals = session.written_deals()
        record.hinted, record.practice = session.hinted, session.practice

    def _seat(self, seat: int, member: Member | None, total: float = 0) -> None:
        record = self.record
        record.members[seat], record.totals[seat] = member, total
        record.ready = [each for each in record.ready if each != seat]

    def _is_about(self, member: Member) -> bool:
        """Connected, or gone so briefly that it may be a reload."""
        return member.visitor in self.present or member.visitor in self._expected

    def _stop_expecting(self) -> None:
        now, expected = self._clock(), self._expected.items()
        self._expected = {
            v: until for v, until in expected if until > now and v not in self.present
        }

    def _seats_present(self) -> set[int]:
        members = enumerate(self.record.members)
        return {seat for seat, member in members if member and member.visitor in self.present}

    def _begin_game(self) -> None:
        record = self.record
        record.game, record.playing = record.game + 1, list(record.members)
        record.ready, record.deals, record.hinted = [], [], False
        record.seed = new_seed()
        self.flow = self._flow()
        self.attend(self.present)

    def _flow(self) -> Flow:
        record = self.record
        if record.day and (player := record.playing[0]):
            table = daily_table(date.fromisoformat(record.day), player.name)
        else:
            computer = menu.opponent(record.opponent)
            seats = tuple(None if member else computer for member in record.playing)
            table = Table(menu.preset(record.preset), seats, record.seed)
        session = Session(table, record.deals)
        session.hinted, session.practice = record.hinted, record.practice
        return Flow(session, self._pace, self._clock)


def new_seed() -> int:
    return secrets.randbits(53)  # a short one could be found from one's own hand


def _seat_among(seats: list[Member | None], visitor: str) -> int | None:
    return next((seat for seat, m in enumerate(seats) if m and m.visitor == visitor), None)

"""A room in use: who is there, the game under way, and when the next one begins."""

import secrets
import time
from datetime import date

from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import enter_score
from tienlen_sim.play.game.flow import RETURN_SECONDS, Clock, Flow
from tienlen_sim.play.game.notation import read_move
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import Table
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.play.web.record import Member, RoomRecord

# For the others, once somebody is ready.
NEXT_DEAL_SECONDS, NEXT_GAME_SECONDS = 15, 60


class Room:
    """It has no input or output of its own, and one thread at a time may use it."""

    def __init__(self, record: RoomRecord, pace: float, clock: Clock = time.monotonic) -> None:
        self.record, self._pace, self._clock = record, pace, clock
        self.present: set[str] = set()  # the visitors who are connected
        self._left_at = dict.fromkeys(record.visitors, clock())  # the members who are not
        self._first_ready_at = clock()
        self.flow: Flow | None = None
        if record.game:
            self._set_up_flow()

    def seat_in_game(self, visitor: str) -> int | None:
        """None for someone who sat down after the latest game began, or who has left."""
        record, seat = self.record, self.record.seat_of(visitor)
        is_dealt_in = (
            seat is not None and record.game and record.playing[seat] == record.members[seat]
        )
        return seat if is_dealt_in else None

    def game_of(self, visitor: str) -> tuple[Flow, int]:
        """The game, and the one seat that this visitor may see and move."""
        seat = self.seat_in_game(visitor)
        if self.flow is None or seat is None:
            raise Refused("no_seat")
        return self.flow, seat

    def turn_mark(self, seat: int) -> str:
        """Changes with each move of this seat and of no other, so it gives no secret away."""
        if self.flow is None:
            return ""
        session = self.flow.session
        return f"{self.record.game}.{session.game.deal}.{session.moves_made[seat]}"

    @property
    def is_attended(self) -> bool:
        """By someone with a seat. An onlooker does not make the clock run."""
        return bool(self._seats_present())

    @property
    def due_in(self) -> float | None:
        """Seconds until `tick` has something to do."""
        returns = (left + RETURN_SECONDS - self._clock() for left in self._left_at.values())
        waits = [self.game_due_in, *(wait for wait in returns if wait > 0)]
        return min((wait for wait in waits if wait is not None), default=None)

    @property
    def game_due_in(self) -> float | None:
        """Seconds until a move is made for somebody, or the next deal or game begins."""
        record = self.record
        if record.ready and self.is_attended:
            wait = NEXT_DEAL_SECONDS if record.under_way else NEXT_GAME_SECONDS
            return max(self._first_ready_at + wait - self._clock(), 0)
        return self.flow.due_in if self.flow and record.under_way else None

    @property
    def score_is_near(self) -> bool:
        """Whether the next change may write to the leaderboard."""
        record = self.record
        if not (self.flow and record.day and record.under_way) or record.practice:
            return False
        return len(record.deals) == self.flow.session.table.rules.deals_per_game

    @property
    def decisions(self) -> object:
        """Changes with all that is stored but the computers' moves, which they would make again."""
        record, flow = self.record, self.flow
        moves = flow and [flow.session.moves_made[seat] for seat in flow.session.table.people]
        return repr(record.as_json() | {"deals": len(record.deals)}), moves

    def can_be_freed(self, seat: int) -> bool:
        """By the host: any guest's between games; in a game, that of one who is not playing."""
        member = self.record.members[seat]
        if member is None or seat == self.record.host:
            return False
        is_playing = self.record.under_way and seat not in self.record.waiting
        return not is_playing or seat in self._long_gone() or self._is_idle(seat)

    def attend(self, visitors: set[str]) -> None:
        """Note who is connected now."""
        away = [visitor for visitor in self.record.visitors if visitor not in visitors]
        self._left_at = {visitor: self._left_at.get(visitor, self._clock()) for visitor in away}
        was_attended, self.present = self.is_attended, visitors
        if self.flow:
            if not was_attended:
                self.flow.turn_began = self._clock()
            self.flow.others_wait = bool(self._seats_present().intersection(self.record.waiting))
            seats = enumerate(self.record.members)
            self.flow.away_since = {
                seat: self._left_at[m.visitor] for seat, m in seats if m and m.visitor in away
            }

    def join(self, visitor: str, name: str) -> None:
        if self.record.seat_of(visitor) is not None:
            return
        if self.record.kind != "friends":
            raise Refused("table_full")
        self.record.sit(Member(visitor, name))
        self.attend(self.present)

    def leave(self, visitor: str) -> None:
        if self.record.kind != "friends":
            raise Refused("under_way")
        if (seat := self.record.seat_of(visitor)) is not None:
            self._vacate(seat)

    def free_seat(self, visitor: str, seat: int, name: str) -> None:
        """`name` is whose the host saw it to be. A guest who is there cannot sit down again."""
        self._check_host(visitor)
        member = self.record.members[seat] if 0 <= seat < len(self.record.members) else None
        if not (member and member.name == name and self.can_be_freed(seat)):
            raise Refused("cannot_free")
        self._vacate(seat, bar=member.visitor in self.present and not self._is_idle(seat))

    def get_ready(self, visitor: str, mark: str) -> None:
        """Ask for the next deal, or for a game. `mark` is the seat's own."""
        seat, record = self.record.seat_of(visitor), self.record
        if seat is None:
            raise Refused("no_seat")
        self.wake(visitor)
        if (self.flow and not self.flow.deal_over) or mark != self.turn_mark(seat):
            return
        if record.under_way or record.kind != "daily":
            self._mark_ready(seat)

    def wake(self, visitor: str) -> None:
        """Someone who is seen to act has whole turns again."""
        if self.flow:
            self.flow.idle -= {self.record.seat_of(visitor)}

    def start(self, visitor: str) -> None:
        """The host deals, whoever is ready."""
        self._check_host(visitor)
        self.wake(visitor)
        if self.record.kind == "friends" and not self.record.under_way:
            self._begin_game()

    def move(self, visitor: str, mark: str, text: str) -> None:
        """A move that comes twice, or after the clock has made one, has an old `mark`."""
        flow, seat = self.game_of(visitor)
        if mark != self.turn_mark(seat) or not flow.may_move(seat):
            raise Refused("not_your_turn")
        flow.make(seat, read_move(flow.session.view_of(seat), text))

    def hurry(self, visitor: str) -> None:
        flow, _ = self.game_of(visitor)
        if flow.people_are_out:
            flow.hurry()

    def tick(self) -> None:
        """Do whatever is due, and bring the record up to date."""
        record = self.record
        goes_on = bool(record.ready) and (self._all_are_ready() or self.game_due_in == 0)
        if not record.under_way:
            if goes_on or (not record.game and record.kind != "friends"):
                self._begin_game()
        elif self.flow and goes_on:
            self._begin_deal(self.flow)
        if self.flow and record.under_way:
            self.flow.tick()
            self._note(self.flow)
            if self.flow.deal_over:
                for seat in record.waiting:
                    self._mark_ready(seat)

    def _mark_ready(self, seat: int) -> None:
        if not self.record.ready:
            self._first_ready_at = self._clock()
        if seat not in self.record.ready:
            self.record.ready.append(seat)

    def _begin_deal(self, flow: Flow) -> None:
        """A newcomer takes over from a computer only now, so as to see no hand but their own."""
        record = self.record
        record.ready = []
        if record.waiting:
            for seat in record.waiting:
                record.settle(seat, flow.session.view_of(0).score(seat))
            record.playing = list(record.members)
            flow = self._set_up_flow()
        flow.next_deal()

    def _note(self, flow: Flow) -> None:
        record, session = self.record, flow.session
        if session.game.over and not flow.window:
            enter_score(session)
            for seat in range(len(record.totals)):
                record.settle(seat, session.view_of(0).score(seat))
            record.games_finished = record.game
        record.deals, record.in_chop_window = session.written_deals(), bool(flow.window)
        record.hinted, record.practice = session.hinted, session.practice

    def _check_host(self, visitor: str) -> None:
        if self.record.host is None or self.record.seat_of(visitor) != self.record.host:
            raise Refused("not_host")

    def _vacate(self, seat: int, *, bar: bool = False) -> None:
        record, flow = self.record, self.flow
        was_playing = record.under_way and seat not in record.waiting
        if flow and was_playing:  # leaving does not undo the deals that were lost
            record.settle(seat, flow.shown_to(seat).view_of(0).score(seat))
        record.vacate(seat, bar=bar)
        if flow:
            flow.idle.discard(seat)
        if was_playing:
            self._set_up_flow()
        self.attend(self.present)

    def _is_idle(self, seat: int) -> bool:
        return bool(self.flow and seat in self.flow.idle)

    def _long_gone(self) -> set[int | None]:
        long_ago = self._clock() - RETURN_SECONDS
        return {self.record.seat_of(v) for v, left in self._left_at.items() if left <= long_ago}

    def _all_are_ready(self) -> bool:
        """Apart from those who are long gone. A host who is still inviting people is waited for."""
        record, gone = self.record, self._long_gone()
        excused = {*record.ready, *(gone if record.game else gone - {record.host})}
        seated = {seat for seat, member in enumerate(record.members) if member}
        return self.is_attended and seated <= excused

    def _seats_present(self) -> set[int]:
        members = enumerate(self.record.members)
        return {seat for seat, member in members if member and member.visitor in self.present}

    def _begin_game(self) -> None:
        record = self.record
        record.game, record.playing = record.game + 1, list(record.members)
        record.ready, record.deals, record.hinted, record.scored_before = [], [], False, {}
        record.seed = new_seed()
        self._set_up_flow()

    def _set_up_flow(self) -> Flow:
        record = self.record
        if record.day and (player := record.playing[0]):
            table = daily_table(date.fromisoformat(record.day), player.name)
        else:
            computer = menu.opponent(record.opponent)
            seats = tuple(None if member else computer for member in record.playing)
            table = Table(record.rules, seats, record.seed)
        session = Session(table, record.deals)
        session.hinted, session.practice = record.hinted, record.practice
        flow = Flow(session, self._pace, self._clock)
        is_offered = session.person_to_move and session.game.view.has_passed(session.game.turn)
        if record.in_chop_window or is_offered:  # the first release stored no windows
            flow.begin_turn()
        flow.idle, self.flow = self.flow.idle if self.flow else set(), flow
        self.attend(self.present)
        return flow


def new_seed() -> int:
    return secrets.randbits(53)  # a short one could be found from one's own hand

"""The rooms in which somebody is connected, kept running side by side.

The event loop only passes messages. Every change to a room is made on a thread, under that room's
lock, and is stored before anyone is told of it. Each kind of slow work has threads of its own.
"""

import asyncio
import contextlib
import json
import logging
import os
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tienlen_sim.errors import BadInput
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Limits, Refused
from tienlen_sim.play.web.messages import Message, room_message, seconds_left
from tienlen_sim.play.web.record import RoomRecord
from tienlen_sim.play.web.room import Room
from tienlen_sim.play.web.store import WebStore, damaged_room

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Lane:
    """Threads for one kind of work, with a limit on how much of it may wait."""

    def __init__(self, threads: int, most_waiting: int | None = None) -> None:
        """Work that can be refused is work that can wait, so it gives way to the tables."""
        self._pool = ThreadPoolExecutor(threads, initializer=_give_way if most_waiting else None)
        self._most, self._waiting = most_waiting, 0

    def check_room(self) -> None:
        if self._most is not None and self._waiting >= self._most:
            raise Refused("busy", 503)

    async def run(self, work: Callable[[], T]) -> T:
        self.check_room()
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Guest:
    """One browser in one room. Telling it something never waits for it."""

    def __init__(self, visitor: str, most_unsent: int) -> None:
        self.visitor = visitor
        self.outbox: asyncio.Queue[str] = asyncio.Queue(most_unsent)
        self.reading = False  # something covers the table, such as How to play
        self.dropped = asyncio.Event()  # it will connect again, and be told all afresh
        self._shown: Message | None = None

    def send(self, message: Message) -> None:
        try:
            self.outbox.put_nowait(json.dumps(message, separators=(",", ":")))
        except asyncio.QueueFull:
            self.dropped.set()

    def show(self, message: Message, seconds: float | None) -> None:
        if message != self._shown:
            self._shown = message
            self.send(message | {"seconds_left": seconds})


class LiveRoom:
    """A room in memory, with its guests and its timer."""

    def __init__(self, live_rooms: "LiveRooms", room_id: str) -> None:
        self.guests: set[Guest] = set()
        self.lock = asyncio.Lock()
        self._live_rooms, self._id = live_rooms, room_id
        self._room: Room | None = None
        self._stored = ""
        self._on_disk: object = None
        self._timer: asyncio.TimerHandle | None = None
        self._ticks: set[asyncio.Task[None]] = set()

    @property
    def room(self) -> Room:
        """Hold the lock while you use it."""
        if self._room is None:
            raise Refused("failed", 500)
        return self._room

    async def open(self, visitor: str) -> None:
        """Read the room from the store, unless it is in memory. Only a friends' room is shared."""
        live_rooms = self._live_rooms
        async with self.lock:
            if self._room is None:
                record = await live_rooms.quick.run(
                    lambda: live_rooms.record_for(self._id, visitor)
                )
                try:
                    lane = live_rooms.quick if _loads_quickly(record) else live_rooms.loading
                    self._room = await lane.run(lambda: _restore(record, live_rooms.pace))
                except BadInput as error:  # such as a move that the rules do not allow
                    raise damaged_room(error) from None
            elif not _admits(self._room.record, visitor):
                raise Refused("no_room", 404)

    async def change(self, action: Callable[[Room], T]) -> T:
        """Act, make the moves that are due, store the room, and tell its guests."""
        async with self.lock:
            room, guests, live_rooms = self.room, list(self.guests), self._live_rooms
            lane = live_rooms.lane_for(room)
            try:
                result, shown = await lane.run(lambda: self._apply(room, action, guests))
            except Refused:
                raise
            except Exception:
                # Such as a full disk. Memory may be ahead of the store, so it must be read again.
                _log.exception("A table has failed, and goes back to its last stored move.")
                self._room = None
                for guest in self.guests:
                    guest.dropped.set()
                raise Refused("failed", 500) from None
            for guest, (message, seconds) in zip(guests, shown, strict=True):
                guest.show(message, seconds)
            self._set_timer(room.due_in if room.is_attended else None)
            return result

    def close(self) -> None:
        """Free the game now, since a closed connection's tasks linger until they are collected."""
        self._room = None

    async def tick(self) -> None:
        with contextlib.suppress(Refused):
            await self.change(lambda _: None)

    def _apply(
        self, room: Room, action: Callable[[Room], T], guests: list[Guest]
    ) -> tuple[T, list[tuple[Message, float | None]]]:
        room.attend({guest.visitor for guest in guests})
        try:
            result = action(room)
        except Refused:
            raise
        except BadInput:  # the engine's refusal, which changes nothing
            raise Refused("illegal") from None
        if room.flow:
            seated = (each for each in guests if room.seat_in_game(each.visitor) is not None)
            room.flow.pause(any(each.reading for each in seated))
        if room.is_attended:  # otherwise time stands still
            room.tick()
        content = room.record.as_json()
        if (written := repr(content)) != self._stored:
            decisions, store = room.decisions, self._live_rooms.store
            store.save(self._id, content, room.record.visitors, durable=decisions != self._on_disk)
            self._stored, self._on_disk = written, decisions
        messages = [room_message(room, guest.visitor) for guest in guests]
        return result, [(message, seconds_left(room, message)) for message in messages]

    def _set_timer(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = None if seconds is None else loop.call_later(seconds, self._start_tick)

    def _start_tick(self) -> None:
        task = asyncio.create_task(self.tick())
        self._ticks.add(task)  # the loop holds a task only weakly
        task.add_done_callback(self._ticks.discard)


class LiveRooms:
    def __init__(self, store: WebStore, limits: Limits, pace: float) -> None:
        self.store, self.limits, self.pace = store, limits, pace
        self.quick, self.slow = Lane(2), Lane(2)  # changes to rooms
        self.scoring = Lane(2)  # changes that may wait for the leaderboard
        self.loading = Lane(2)  # of slow rooms, whose computers think every move over again
        self.desk, self.boards = Lane(2), Lane(1, 32)  # requests from outside a room
        self.hints, self.reviews = (Lane(1, limits.waiting_hints) for _ in range(2))
        self.live: dict[str, LiveRoom] = {}
        self._users: dict[str, int] = {}

    def lane_for(self, room: Room) -> Lane:
        if room.score_is_near:
            return self.scoring
        return self.slow if _is_slow(room.record) else self.quick

    def record_for(self, room_id: str, visitor: str) -> RoomRecord:
        record = self.store.load(room_id)
        if not record or not _admits(record, visitor):
            raise Refused("no_room", 404)
        return record

    @contextlib.asynccontextmanager
    async def visit(self, room_id: str, guest: Guest) -> AsyncIterator[LiveRoom]:
        """The room, with the guest in it. It leaves memory with its last guest."""
        live = self.live.setdefault(room_id, LiveRoom(self, room_id))
        self._users[room_id] = self._users.get(room_id, 0) + 1
        try:
            await live.open(guest.visitor)
            live.guests.add(guest)
            await live.change(lambda _: None)
            yield live
        finally:
            if guest in live.guests:
                live.guests.remove(guest)
                await live.tick()
            self._users[room_id] -= 1
            if not self._users[room_id]:
                del self._users[room_id]
                self.live.pop(room_id).close()

    async def discard(self, room_id: str, visitor: str) -> None:
        """Delete a game played alone, or give up a seat among friends."""
        record = await self.desk.run(lambda: self.record_for(room_id, visitor))
        if record.kind != "friends":
            await self.desk.run(lambda: self.store.delete(room_id))
            return
        async with self.visit(room_id, Guest(visitor, self.limits.unsent_messages)) as live:
            await live.change(lambda room: room.leave(visitor))

    def close(self) -> None:
        for lane in vars(self).values():
            if isinstance(lane, Lane):
                lane.close()


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process
        with contextlib.suppress(OSError):
            os.nice(5)


def _admits(record: RoomRecord, visitor: str) -> bool:
    return record.kind == "friends" or visitor in record.visitors


def _is_slow(record: RoomRecord) -> bool:
    """Whether a change can take long: a computer thinks, or the table is large."""
    many_decks = isinstance(record.rules.decks, int) and record.rules.decks > 3
    return menu.opponent(record.opponent).slow or len(record.members) > 8 or many_decks


def _loads_quickly(record: RoomRecord) -> bool:
    """An earlier version of an opponent has to be compiled first."""
    is_compiled = record.day or record.opponent == menu.opponent(record.level).spec
    return bool(is_compiled) and not _is_slow(record)


def _restore(record: RoomRecord, pace: float) -> Room:
    # The first table of four decks or more compiles here, where no other table waits for it.
    menu.prepare(record.opponent, record.rules, len(record.members))
    return Room(record, pace)

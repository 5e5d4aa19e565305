"""One browser's WebSocket: what it may ask of its room."""

import asyncio
import contextlib
import copy
import json
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from tienlen_sim.errors import BadInput
from tienlen_sim.play.advice.advice import Advice, advise
from tienlen_sim.play.advice.review import review
from tienlen_sim.play.game.written import game_as_text
from tienlen_sim.play.web import messages
from tienlen_sim.play.web.limits import Allowance, Refused
from tienlen_sim.play.web.live_rooms import Guest, LiveRoom, LiveRooms
from tienlen_sim.play.web.room import Room
from tienlen_sim.play.web.visitor_requests import read_player_name


class Conversation:
    def __init__(
        self,
        socket: WebSocket,
        live_rooms: LiveRooms,
        live: LiveRoom,
        guest: Guest,
        pay: Callable[[], None],
    ) -> None:
        """`pay` spends one of the visitor's hints, or refuses."""
        self._socket, self._live_rooms, self._live, self._guest = socket, live_rooms, live, guest
        self._pay = pay
        self._thinking: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Until the browser leaves or is dropped. Raises `Refused` if it sends too fast."""
        writing = asyncio.create_task(self._write())
        reading = asyncio.create_task(self._read())
        dropped = asyncio.create_task(self._guest.dropped.wait())
        try:
            await asyncio.wait([writing, reading, dropped], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._guest.dropped.set()
            async with self._live.lock:  # never in the middle of a change
                for task in (writing, reading, dropped, self._thinking):
                    if task:
                        task.cancel()
                outcomes = await asyncio.gather(writing, reading, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    async def _write(self) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the socket has closed
            while True:
                await self._socket.send_text(await self._guest.outbox.get())

    async def _read(self) -> None:
        allowance = Allowance(self._live_rooms.limits.messages, "too_fast")
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            allowance.spend()
            try:
                request = json.loads(received.get("text") or "")
            except (ValueError, RecursionError):
                request = None
            await self._refusing(partial(self._answer, request))

    async def _refusing(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
        except BadInput as error:
            code = error.code if isinstance(error, Refused) else "illegal"
            self._guest.send({"type": "refused", "code": code})

    async def _answer(self, request: object) -> None:
        change, visitor = self._live.change, self._guest.visitor
        match request:
            case {"type": "check", "cards": str(cards)}:
                async with self._live.lock:
                    flow, seat = self._live.room.game_of(visitor)
                    self._guest.send(messages.verdict_message(flow, seat, cards))
            case {"type": "ping"}:
                self._guest.send({"type": "pong"})
            case {"type": "wake"}:
                await change(lambda room: room.wake(visitor))
            case {"type": "reading", "reading": bool(reading)}:
                self._guest.reading = reading
                await change(lambda _: None)
            case {"type": "free", "seat": int(number), "name": str(name)}:
                await change(lambda room: room.free_seat(visitor, number, name))
            case {"type": "deal", "number": int(number)}:
                await self._open_deal(number)
            case {"type": "write"}:
                await self._write_down()
            case {"type": "move", "mark": str(mark), "move": str(move)}:
                await change(lambda room: room.move(visitor, mark, move))
            case {"type": "ready", "mark": str(mark)}:
                await change(lambda room: room.get_ready(visitor, mark))
            case {"type": "join", "name": str(name)}:
                await change(lambda room: room.join(visitor, read_player_name(name)))
            case {"type": "leave"}:
                await change(lambda room: room.leave(visitor))
            case {"type": "start"}:
                await change(lambda room: room.start(visitor))
            case {"type": "hurry"}:
                await change(lambda room: room.hurry(visitor))
            case {"type": "hint"}:
                self._think(self._hint)
            case {"type": "review"}:
                self._think(self._review)
            case _:
                raise Refused("bad_request")

    def _think(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start slow work, and go on listening. A browser has one piece under way at a time."""
        if self._thinking and not self._thinking.done():
            raise Refused("busy")
        self._pay()
        self._thinking = asyncio.create_task(self._refusing(work))

    async def _hint(self) -> None:
        def begin(room: Room) -> tuple[Callable[[], Advice], str]:
            flow, seat = room.game_of(self._guest.visitor)
            if flow.in_company:
                raise Refused("no_hints")
            return flow.hint(seat, partial(partial, advise), mark=False), room.turn_mark(seat)

        def is_in_time(room: Room) -> bool:
            """The game is marked only now, for a hint that is about to be shown."""
            flow, seat = room.game_of(self._guest.visitor)
            if room.turn_mark(seat) != mark:
                return False
            flow.session.mark_hinted()
            return True

        self._live_rooms.hints.check_room()
        work, mark = await self._live.change(begin)
        advice = await self._live_rooms.hints.run(work)
        if await self._live.change(is_in_time):
            self._guest.send(messages.hint_message(advice, mark))

    async def _open_deal(self, number: int) -> None:
        async with self._live.lock:
            record = copy.deepcopy(self._live.room.record)
            flow, seat = self._live.room.game_of(self._guest.visitor)
            if not 1 <= number <= len(flow.shown_to(seat).points):
                raise Refused("under_way")
            session, moves = flow.session, flow.session.moves[:number]  # these no longer change

        def tell() -> messages.Message:
            return messages.deal_message(session.earlier(moves), seat, record)

        self._guest.send(await self._live_rooms.boards.run(tell))

    async def _write_down(self) -> None:
        """The text has every hand, so it is only for a game that is over."""
        async with self._live.lock:
            record, (flow, _) = self._live.room.record, self._live.room.game_of(self._guest.visitor)
            if record.under_way:
                raise Refused("under_way")
            names = [each.name if each else "" for each in record.playing]
        text = await self._live_rooms.boards.run(lambda: game_as_text(flow.session, names))
        self._guest.send({"type": "written", "text": text})

    async def _review(self) -> None:
        async with self._live.lock:
            room = self._live.room
            (flow, seat), game = room.game_of(self._guest.visitor), room.record.game
            if room.record.under_way:
                raise Refused("under_way")

        def wanted() -> bool:
            return room.flow is flow and not self._guest.dropped.is_set()

        mistakes = await self._live_rooms.reviews.run(lambda: review(flow.session, wanted, seat))
        self._guest.send(messages.review_message(mistakes, game))

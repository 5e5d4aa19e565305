"""The server's addresses, and what each answers."""

import asyncio
import contextlib
import io
import json
import logging
import mimetypes
import sqlite3
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path

import segno
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.play.web import guard, menu
from tienlen_sim.play.web.conversation import Conversation
from tienlen_sim.play.web.limits import Allowance, Limits, Refused
from tienlen_sim.play.web.live_rooms import Guest, LiveRooms
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.play.web.visitor_requests import VisitorRequests

STATIC = Path(__file__).with_name("static")
REFUSED = 4000  # closes a WebSocket, with the refusal's code as the reason

_SWEEP_SECONDS = 60

_log = logging.getLogger(__name__)


class Site:
    """`app` is the ASGI application. `url` is where visitors find it, if behind a proxy."""

    def __init__(self, store: WebStore, limits: Limits, pace: float, url: str | None) -> None:
        self._limits, self._url = limits, url
        self.live_rooms, self._visitor_requests = (
            LiveRooms(store, limits, pace),
            VisitorRequests(store, limits),
        )
        self._requests = Allowance(limits.requests, "too_fast")
        self._new_rooms = Allowance(limits.new_rooms, "too_many_rooms")
        self._hints = Allowance(limits.hints, "too_many_hints")
        self._connections: Counter[str] = Counter()
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
        self.app = Starlette(
            routes=[
                *(Route(path, self._page) for path in ("/", "/leaderboard", "/t/{room}")),
                Route("/healthz", self._health),
                Route("/api/home", self._home),
                Route("/api/rules/{preset}/{players}", self._rules),
                Route("/api/leaderboard/{day}", self._leaderboard),
                Route("/api/rooms", self._open_room, methods=["POST"]),
                Route("/api/rooms/{room}/qr.svg", self._qr_code),
                WebSocketRoute("/api/rooms/{room}", self._socket),
                Mount("/static", StaticFiles(directory=STATIC)),
            ],
            middleware=[Middleware(guard.Guard, url)],
            exception_handlers=dict.fromkeys((BadInput, RunFailed, sqlite3.Error), _refusal),
            lifespan=self._lifespan,
        )

    async def _page(self, _: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def _health(self, _: Request) -> Response:
        return PlainTextResponse("ok")

    async def _home(self, request: Request) -> Response:
        self._requests.spend(guard.address_of(request))
        cookie = guard.cookie_of(request) or guard.new_cookie()
        home = await self.live_rooms.desk.run(
            partial(self._visitor_requests.home, guard.visitor_of(cookie))
        )
        response = JSONResponse(home | {"url": self._url})
        guard.set_cookie(response, cookie, secure=self._origin(request).startswith("https:"))
        return response

    async def _rules(self, request: Request) -> Response:
        self._admit(request)
        preset, players = request.path_params["preset"], request.path_params["players"]
        if not (players.isdecimal() and len(players) <= 2):
            raise Refused("not_on_offer")
        return JSONResponse(menu.rules_to_explain(preset, int(players)))

    async def _leaderboard(self, request: Request) -> Response:
        read = partial(self._visitor_requests.leaderboard, self._admit(request))
        return JSONResponse(
            await self.live_rooms.boards.run(partial(read, request.path_params["day"]))
        )

    async def _open_room(self, request: Request) -> Response:
        visitor, body = self._admit(request), b""
        try:
            async for part in request.stream():
                if len(body := body + part) > self._limits.message_bytes:
                    raise Refused("too_large", 413)
            wanted = json.loads(body)
        except (json.JSONDecodeError, UnicodeError, RecursionError, ClientDisconnect):
            raise Refused("bad_request") from None
        self._new_rooms.spend(guard.address_of(request))
        room = await self.live_rooms.desk.run(
            partial(self._visitor_requests.open_room, visitor, wanted)
        )
        return JSONResponse({"id": room})

    async def _qr_code(self, request: Request) -> Response:
        visitor, origin = self._admit(request), self._origin(request)

        def draw() -> bytes:
            record, image = (
                self.live_rooms.record_for(request.path_params["room"], visitor),
                io.BytesIO(),
            )
            segno.make_qr(f"{origin}/t/{record.id}").save(image, "svg", light="#fff", omitsize=True)
            return image.getvalue()

        return Response(await self.live_rooms.desk.run(draw), media_type="image/svg+xml")

    async def _socket(self, socket: WebSocket) -> None:
        await socket.accept()  # first, since a page cannot read why a handshake failed
        address, code, reason = guard.address_of(socket), 1012, ""  # 1012 says to come again
        try:
            guest = Guest(self._admit(socket), self._limits.unsent_messages)
            with self._connection(address):
                async with self.live_rooms.visit(socket.path_params["room"], guest) as live:
                    pay = partial(self._hints.spend, address)
                    await Conversation(socket, self.live_rooms, live, guest, pay).run()
        except (BadInput, RunFailed, sqlite3.Error) as error:
            code, reason = REFUSED, _as_refusal(error).code
        with contextlib.suppress(WebSocketDisconnect, RuntimeError, TimeoutError):  # it has gone
            await asyncio.wait_for(socket.close(code, reason), 5)

    def _admit(self, request: HTTPConnection) -> str:
        """The visitor, if their address has not asked too much."""
        self._requests.spend(guard.address_of(request))
        return guard.visitor_of(guard.cookie_of(request))

    def _origin(self, request: Request) -> str:
        return self._url or f"{request.url.scheme}://{request.url.netloc}"

    @contextlib.contextmanager
    def _connection(self, address: str) -> Iterator[None]:
        if self._connections[address] >= self._limits.connections_per_address:
            raise Refused("too_many_connections")
        if self._connections.total() >= self._limits.connections:
            raise Refused("server_full")
        self._connections[address] += 1
        try:
            yield
        finally:
            self._connections -= Counter([address])

    @contextlib.asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        await self.live_rooms.expire_idle_rooms()
        sweeping = asyncio.create_task(self._sweep())
        yield
        sweeping.cancel()
        self.live_rooms.close()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for allowance in (self._requests, self._new_rooms, self._hints):
                allowance.forget_the_idle()
            with contextlib.suppress(sqlite3.Error):  # such as a full disk: try again later
                await self.live_rooms.expire_idle_rooms()


def _as_refusal(error: Exception) -> Refused:
    """A failure's own words may hold a path, so they go only to the server's log."""
    if isinstance(error, Refused):
        return error
    _log.error("%s", error)
    return Refused("failed", 500)


async def _refusal(_: HTTPConnection, error: Exception) -> Response:
    refusal = _as_refusal(error)
    return JSONResponse({"code": refusal.code}, refusal.status)

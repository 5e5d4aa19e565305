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
from tienlen_sim.play.web import guard
from tienlen_sim.play.web.conversation import Conversation
from tienlen_sim.play.web.limits import Allowance, Limits, Refused
from tienlen_sim.play.web.live_rooms import Guest, LiveRooms
from tienlen_sim.play.web.menu import Menu
from tienlen_sim.play.web.rules_form import form_message, rules_message
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.play.web.visitor_requests import VisitorRequests
from tienlen_sim.rules.setting import LANGUAGES

STATIC = Path(__file__).with_name("static")
REFUSED = 4000  # closes a WebSocket, with the refusal's code as the reason

_SWEEP_SECONDS = 60

_log = logging.getLogger(__name__)


class Site:
    """`app` is the ASGI application. `url` is where visitors find it, if behind a proxy."""

    def __init__(
        self, store: WebStore, limits: Limits, pace: float, url: str | None, offered: Menu
    ) -> None:
        self._limits, self._url, self._menu = limits, url, offered
        self.live_rooms = LiveRooms(store, limits, pace)
        self._visitor_requests = VisitorRequests(store, limits, offered)
        self._requests = Allowance(limits.requests, "too_fast")
        self._new_rooms = Allowance(limits.new_rooms, "too_many_rooms")
        self._hints = Allowance(limits.hints, "too_many_hints")
        self._connections: Counter[str] = Counter()
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
        self.app = Starlette(
            routes=[
                *(Route(path, self._page) for path in ("/", "/leaderboard", "/t/{room:path}")),
                Route("/healthz", self._health),
                Route("/api/home", self._home),
                Route("/api/link", self._private_link, methods=["POST"]),
                Route("/api/link/{use}", self._use_private_link, methods=["POST"]),
                Route("/api/rules/{preset}/{players}", self._rules),
                Route("/api/leaderboard/{day}", self._leaderboard),
                Route("/api/rooms", self._open_room, methods=["POST"]),
                Route("/api/rooms/{room}/qr.svg", self._qr_code),
                Route("/api/rooms/{room}/rules", self._rules_of_room),
                Route("/api/rooms/{room}/discard", self._discard, methods=["POST"]),
                WebSocketRoute("/api/rooms/{room}", self._socket),
                Mount("/static", StaticFiles(directory=STATIC)),
                Route("/{elsewhere:path}", self._no_page),
            ],
            middleware=[Middleware(guard.Guard, url)],
            exception_handlers=dict.fromkeys((BadInput, RunFailed, sqlite3.Error), _refusal),
            lifespan=self._lifespan,
        )

    async def _page(self, _: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def _no_page(self, _: Request) -> Response:
        return FileResponse(STATIC / "index.html", 404)

    async def _health(self, _: Request) -> Response:
        return PlainTextResponse("ok")

    async def _home(self, request: Request) -> Response:
        self._requests.spend(guard.address_of(request))
        cookie = guard.cookie_of(request) or guard.new_cookie()
        home = await self.live_rooms.desk.run(
            partial(self._visitor_requests.home, guard.visitor_of(cookie))
        )
        return self._with_cookie(request, cookie, home | {"url": self._url})

    async def _private_link(self, request: Request) -> Response:
        """Its key is the cookie itself, which is sent in no other answer."""
        self._admit(request)
        return JSONResponse({"key": guard.cookie_of(request)})

    async def _use_private_link(self, request: Request) -> Response:
        """`check` says whose link it is, and `take` makes this browser theirs."""
        self._requests.spend(guard.address_of(request))
        match await self._body(request):
            case {"key": str(key)} if guard.is_cookie(key):
                ask = partial(self._visitor_requests.who_is, guard.visitor_of(key))
                owner = await self.live_rooms.desk.run(ask)
                if request.path_params["use"] == "take":
                    return self._with_cookie(request, key, owner)
                return JSONResponse(owner | {"is_you": key == guard.cookie_of(request)})
        raise Refused("bad_link")

    async def _rules(self, request: Request) -> Response:
        self._admit(request)
        name, players = request.path_params["preset"], request.path_params["players"]
        changes, language = request.query_params.get("changes", "{}"), _language(request)
        if not (players.isdecimal() and len(players) <= 2):
            raise Refused("not_on_offer")
        if len(changes) > self._limits.message_bytes:
            raise Refused("too_large", 413)

        def explain() -> dict[str, object]:
            table = self._menu.table(name, _read_json(changes), int(players))
            form = form_message(table, self._menu.named(name), language)
            return rules_message(table, language) | form

        return JSONResponse(await self.live_rooms.desk.run(explain))

    async def _rules_of_room(self, request: Request) -> Response:
        visitor = self._admit(request)

        def explain() -> dict[str, object]:
            record = self.live_rooms.record_for(request.path_params["room"], visitor)
            return rules_message(record.rules.for_table(len(record.members)), _language(request))

        return JSONResponse(await self.live_rooms.desk.run(explain))

    async def _discard(self, request: Request) -> Response:
        await self.live_rooms.discard(request.path_params["room"], self._admit(request))
        return JSONResponse({})

    async def _leaderboard(self, request: Request) -> Response:
        read = partial(self._visitor_requests.leaderboard, self._admit(request))
        return JSONResponse(
            await self.live_rooms.boards.run(partial(read, request.path_params["day"]))
        )

    async def _open_room(self, request: Request) -> Response:
        visitor, wanted = self._admit(request), await self._body(request)
        pay = partial(self._new_rooms.spend, guard.address_of(request))
        room = await self.live_rooms.desk.run(
            partial(self._visitor_requests.open_room, visitor, wanted, pay)
        )
        return JSONResponse({"id": room})

    async def _qr_code(self, request: Request) -> Response:
        visitor, origin = self._admit(request), self._origin(request)

        def draw() -> bytes:
            record = self.live_rooms.record_for(request.path_params["room"], visitor)
            image = io.BytesIO()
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

    async def _body(self, request: Request) -> object:
        body = b""
        try:
            async for part in request.stream():
                if len(body := body + part) > self._limits.message_bytes:
                    raise Refused("too_large", 413)
        except ClientDisconnect:
            raise Refused("bad_request") from None
        return _read_json(body)

    def _with_cookie(self, request: Request, cookie: str, content: object) -> Response:
        response = JSONResponse(content)
        guard.set_cookie(response, cookie, secure=self._origin(request).startswith("https:"))
        return response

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
        sweeping = asyncio.create_task(self._sweep())
        yield
        sweeping.cancel()
        self.live_rooms.close()
        self.live_rooms.store.close()  # now, as a signal that stops the server is then raised again

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for allowance in (self._requests, self._new_rooms, self._hints):
                allowance.forget_the_idle()


def _language(request: Request) -> str:
    wanted = request.query_params.get("lang", "")
    return wanted if wanted in LANGUAGES else LANGUAGES[0]


def _read_json(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refused("bad_request") from None


def _as_refusal(error: Exception) -> Refused:
    """A failure's own words may hold a path, so they go only to the server's log."""
    if isinstance(error, Refused):
        return error
    _log.error("%s", error)
    return Refused("failed", 500)


async def _refusal(_: HTTPConnection, error: Exception) -> Response:
    refusal = _as_refusal(error)
    return JSONResponse({"code": refusal.code}, refusal.status)

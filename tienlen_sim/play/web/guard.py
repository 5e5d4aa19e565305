"""What every request passes first: where it comes from, and the headers of its answer."""

import hashlib
import ipaddress
import re
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from tienlen_sim.play.web.limits import Refused

COOKIE = "tienlen"

_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a table's address is its key
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class Guard:
    """Refuses other sites' pages, also when their name has been pointed at this machine."""

    def __init__(self, app: ASGIApp, url: str | None) -> None:
        self._app, self._url = app, url
        machine = socket.gethostname().lower()
        self._names = {"localhost", machine, f"{machine}.local", urlsplit(url or "").hostname}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (complaint := self._complaint(HTTPConnection(scope))):
            app = PlainTextResponse(complaint, 403) if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_headers)

    def _complaint(self, request: HTTPConnection) -> str | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = re.sub(r":\d+$", "", host).strip("[]").lower()
        if name not in self._names and not _is_address(name):
            return "This server does not go by that name. Start it with --url to give it one."
        if origin not in (None, self._url, f"http://{host}", f"https://{host}"):
            return "Requests from other sites are refused."
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def address_of(request: HTTPConnection) -> str:
    """Whose allowance a request spends. With IPv6 one household has a whole /64."""
    host = request.client.host if request.client else ""
    if ":" in host and "." not in host and _is_address(host):
        return str(ipaddress.ip_network(f"{host.partition('%')[0]}/64", strict=False))
    return host


def cookie_of(request: HTTPConnection) -> str | None:
    cookie = request.cookies.get(COOKIE, "")
    return cookie if is_cookie(cookie) else None


def is_cookie(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]{43}", text, re.ASCII))


def new_cookie() -> str:
    return secrets.token_urlsafe(32)


def visitor_of(cookie: str | None) -> str:
    if cookie is None:
        raise Refused("no_cookie", 401)
    return hashlib.sha256(cookie.encode()).hexdigest()


def set_cookie(response: Response, cookie: str, *, secure: bool) -> None:
    response.set_cookie(COOKIE, cookie, _COOKIE_SECONDS, secure=secure, httponly=True)

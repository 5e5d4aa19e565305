"""Starting the server: its port, its data folder, and the code that it compiles first."""

import contextlib
import gc
import ipaddress
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

import psutil
import uvicorn

from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.days import today
from tienlen_sim.play.daily.editions import builtin_scores
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.game.documents import sole_use_of
from tienlen_sim.play.game.warm_up import warm_up
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.app import Site
from tienlen_sim.play.web.limits import Limits
from tienlen_sim.play.web.store import WebStore, store_path
from tienlen_sim.rules import load_rules

# A proxy on this machine, as it appears to a server that listens on IPv4, IPv6 or both.
_LOCAL_PROXIES = "127.0.0.1,::1,::ffff:127.0.0.1"


def serve(
    host: str,
    port: int,
    url: str | None,
    pace: float,
    rules_files: Sequence[str],
    on_ready: Callable[[list[str]], None],
) -> None:
    """Run until interrupted. `on_ready` is given the addresses at which the game can be opened."""
    url, folder, limits = url and _read_url(url), store_path().parent, Limits()
    offered = menu.Menu(rules_files)
    with (
        _bound(host, port) as listener,
        sole_use_of(folder, f"Another server is using {folder}. Stop that one first."),
        contextlib.closing(WebStore(store_path())) as store,
    ):
        Leaderboard().players()  # if it is damaged, say so now
        compile_ahead()
        # A thread that works out a hint then delays the others by 1 ms at a time, and not by 5.
        sys.setswitchinterval(0.001)
        gc.freeze()
        gc.set_threshold(2_000)  # the command line's is for short runs, and lets garbage pile up
        _prepare_process(limits)
        listener.listen()
        on_ready([url] if url else _addresses(*listener.getsockname()[:2]))
        uvicorn.Server(configure(Site(store, limits, pace, url, offered), limits)).run([listener])


def configure(site: Site, limits: Limits) -> uvicorn.Config:
    return uvicorn.Config(
        site.app,
        ws="websockets-sansio",
        ws_max_size=limits.message_bytes,
        ws_per_message_deflate=False,  # it would keep 300 kB for each connection
        ws_ping_interval=10,
        ws_ping_timeout=15,
        log_level="warning",  # lower levels list each table's address, which is its key
        server_header=False,
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", _LOCAL_PROXIES),
        timeout_graceful_shutdown=3,
    )


def compile_ahead() -> None:
    """All that a table of up to twelve needs."""
    builtin_scores(today())
    rules = load_rules(cheating=True)  # under which every level is on offer
    for players in (4, 8):
        warm_up(rules.for_table(players).decks)
        for level in menu.levels(rules):
            menu.prepare(str(menu.opponent(level).spec), rules, players)


def _prepare_process(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    # Each connection takes a file descriptor, and macOS starts a process with 256.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4 * limits.connections
    if 0 <= allowed < wanted:
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    # Closing the terminal then stops the server as cleanly as SIGTERM does.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _read_url(url: str) -> str:
    """The origin as a browser writes it."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        origin = f"{parts.scheme}://{parts.netloc}"
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if usual_port and parts.hostname and parts.geturl().rstrip("/") == origin:
            return origin.removesuffix(f":{usual_port}") if parts.port else origin
    raise BadInput(
        f"--url is an address without a path, such as https://cards.example.org, not {url[:80]!r}."
    )


def _bound(host: str, port: int) -> socket.socket:
    """Taken but not yet listening, so that a busy port is named before anything compiles."""
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
    try:
        if sys.platform != "win32":  # there it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if ":" in host:  # so that :: takes IPv4 too, as it does by default only on some systems
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        reason = getattr(error, "strerror", None) or "that is no host's name"
        raise BadInput(
            f"Cannot listen on {host[:80]}, port {port}: {reason}. Try another --port or --host."
        ) from None
    return listener


def _addresses(host: str, port: int) -> list[str]:
    hosts = [f"[{host}]" if ":" in host else host]
    if ipaddress.ip_address(host).is_unspecified:
        cards = psutil.net_if_addrs().values()
        found = [each.address for card in cards for each in card if each.family == socket.AF_INET]
        hosts = sorted(found, key=lambda each: each.startswith("127."))
    return [f"http://{each}:{port}" for each in hosts]

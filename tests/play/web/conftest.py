import contextlib
import itertools
import shutil
import socket
import threading
from dataclasses import replace

import pytest
import uvicorn

from tests.play.helpers import SAMPLES
from tests.play.web.visitors import Visitor
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.play.web.app import Site
from tienlen_sim.play.web.limits import Limits, Rate
from tienlen_sim.play.web.menu import Menu
from tienlen_sim.play.web.server import configure
from tienlen_sim.play.web.store import WebStore

SEED = 4_000_000_000_000_001


class Running:
    """A server on a thread of this process, so that a test can look inside it."""

    def __init__(self, stack, folder, url=None, files=(), **limits):
        limits = replace(Limits(), **{"messages": Rate(10**6, 1), **limits})
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        folder.mkdir(parents=True, exist_ok=True)
        self.store = stack.enter_context(contextlib.closing(WebStore(folder / "tables.sqlite")))
        self.site, self.port = (
            Site(self.store, limits, 0, url, Menu(files)),
            listener.getsockname()[1],
        )
        server = uvicorn.Server(configure(self.site, limits))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        self._stack = stack

    def visitor(self):
        visitor = Visitor(self.port)
        self._stack.callback(visitor.leave)
        return visitor

    def session(self, visitor):
        return self.site.live_rooms.live[visitor.room_id].room.flow.session


@pytest.fixture
def serve(data_folder, monkeypatch):
    """Starts a server with these limits changed. Its games have the same seeds every time."""
    seeds = itertools.count(SEED)
    monkeypatch.setattr("tienlen_sim.play.web.room.new_seed", lambda: next(seeds))
    monkeypatch.setattr("tienlen_sim.play.game.flow.CHOP_SECONDS", 0.01)
    # The slow ones would cost each leaderboard a second.
    monkeypatch.setattr("tienlen_sim.play.daily.editions.builtin_names", lambda: ["greedy"])
    with contextlib.ExitStack() as stack:
        yield lambda **options: Running(stack, data_folder / "web", **options)


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def deal(monkeypatch):
    """Call it with the hands that every deal is to have."""
    start_deal = Game.start_deal
    return lambda *hands: monkeypatch.setattr(
        Game, "start_deal", lambda game, _=None: start_deal(game, hands)
    )


@pytest.fixture
def stored(data_folder, serve):
    """Starts a server on a sample of stored tables. Gives it, and the visitor who sits at them."""

    def start(sample):
        (data_folder / "web").mkdir(parents=True)
        shutil.copy(SAMPLES / sample, data_folder / "web" / "tables.sqlite")
        server = serve()
        visitor = server.visitor()
        visitor.cookie = f"tienlen={'a' * 43}"
        return server, visitor

    return start

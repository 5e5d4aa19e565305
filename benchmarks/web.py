"""`tienlen serve` on one core, over loopback: how fast it answers, and whether its memory grows."""

import asyncio
import contextlib
import json
import os
import random
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from importlib.util import find_spec
from typing import Any

from benchmarks.commands import SEED, new_folder
from benchmarks.machine import Unavailable
from benchmarks.table import Row, scaled

TABLES, SECONDS, GAMES = 200, 60, 20
MASTER_SHARE, HINT_SHARE = 0.1, 0.01
THINKING_SECONDS = (1, 5)

_GAMES_AT_ONCE = 5


def measure(scale: float) -> Iterator[Row]:
    if not find_spec("uvicorn"):
        raise Unavailable("it needs the web extra")
    with _server() as (port, process):
        waits: list[float] = []
        seconds = max(SECONDS * scale, 15)
        before, started = sum(process.cpu_times()[:2]), time.perf_counter()
        asyncio.run(_at_a_human_pace(port, seconds, waits))
        busy = (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - started)
        memory = process.memory_info().rss / 2**20
    percentiles = statistics.quantiles([1000 * wait for wait in waits], n=100)
    slowest = Row.at_most(
        f"{TABLES} tables: 95% of moves within", percentiles[94], 100, "{:.0f} ms"
    )
    yield slowest.noting(f"{len(waits):,} moves; half within {percentiles[49]:.0f} ms")
    yield Row(f"{TABLES} tables: share of the core, and memory", f"{busy:.0%}, {memory:.0f} MiB")

    games, sizes = max(scaled(GAMES, scale), 2 * _GAMES_AT_ONCE), []
    with _server("--pace", "0") as (port, process):
        for numbers in (range(games), range(games, 10 * games)):
            asyncio.run(_whole_games(port, iter(numbers)))
            sizes.append(process.memory_info().rss / 2**20)
    name = f"Memory after {10 * games} games ÷ after {games}"
    yield Row.at_most(name, sizes[1] / sizes[0], 1.1, "{:.2f}").noting(f"{sizes[1]:.0f} MiB")


@contextlib.contextmanager
def _server(*options: str) -> Iterator[tuple[int, Any]]:
    import psutil

    if not hasattr(psutil.Process, "cpu_affinity"):
        raise Unavailable("holding the server to one core needs Linux or Windows")
    command = [sys.executable, "-m", "tienlen_sim", "serve", "--port", "0", *options]
    environment = os.environ | {"TIENLEN_DATA_DIR": str(new_folder())}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.cpu_affinity(process.cpu_affinity()[-1:])  # before it starts any thread
            yield int(process.stdout.readline().rpartition(":")[2]), process
        finally:
            process.kill()


async def _at_a_human_pace(port: int, seconds: float, waits: list[float]) -> None:
    async def sit(number: int) -> None:
        chance = random.Random(SEED + number)
        await asyncio.sleep(chance.uniform(0, THINKING_SECONDS[1]))
        level = "master" if number < TABLES * MASTER_SHARE else "planner"
        while True:
            await _play(port, number, level, chance, waits)

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as tables:
            for number in range(TABLES):
                tables.create_task(sit(number))


async def _whole_games(port: int, numbers: Iterator[int]) -> None:
    async def one_after_another() -> None:
        for number in numbers:
            await _play(port, number, "planner", None, [])

    await asyncio.gather(*(one_after_another() for _ in range(_GAMES_AT_ONCE)))


async def _play(
    port: int, number: int, level: str, chance: random.Random | None, waits: list[float]
) -> None:
    """One game, with the page's requests. Without `chance` it never stops to think."""
    from websockets.asyncio.client import connect

    # As a proxy on this machine would, so that each visitor has the allowance of one address.
    headers = {
        "Cookie": f"tienlen={secrets.token_urlsafe(32)}",
        "X-Forwarded-For": f"10.0.{number // 250}.{number % 250}",
    }
    room_id = await asyncio.to_thread(_open_room, port, level, headers)
    url = f"ws://127.0.0.1:{port}/api/rooms/{room_id}"
    async with connect(url, additional_headers=headers, proxy=None) as socket:

        async def ask(request: dict[str, str] | None, *answers: str) -> Any:
            if request:
                await socket.send(json.dumps(request))
            while (message := json.loads(await socket.recv()))["type"] not in answers:
                if message["type"] == "refused":
                    raise RuntimeError(f"The server refused {request}: {message['code']}")
            return message

        room = await ask(None, "room")
        while (game := room["game"])["phase"] != "over":
            if not (turn := game["turn"]) and game["phase"] == "playing":
                room = await ask(None, "room")
                continue
            await asyncio.sleep(chance.uniform(*THINKING_SECONDS) if chance else 0.05)
            if not turn:
                room = await ask({"type": "ready", "mark": room["mark"]}, "room")
                continue
            if chance and chance.random() < HINT_SHARE:
                await ask({"type": "hint"}, "hint", "refused")
            move = "pass"
            if turn["usable"] and len(game["pile"]) <= 1:
                verdict = await ask({"type": "check", "cards": turn["usable"][0]}, "verdict")
                move = verdict["cards"] if verdict["legal"] else move
            sent = time.perf_counter()
            room = await ask({"type": "move", "mark": room["mark"], "move": move}, "room")
            waits.append(time.perf_counter() - sent)


def _open_room(port: int, level: str, headers: dict[str, str]) -> str:
    wanted = {"kind": "solo", "preset": "playpendium", "level": level}
    with contextlib.closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/api/rooms", json.dumps(wanted), headers)
        return str(json.load(connection.getresponse())["id"])

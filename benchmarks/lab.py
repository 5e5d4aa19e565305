"""What a bot's author waits for: exporting moves, a review, and a bot in another language."""

import shutil
from collections.abc import Iterator

import tienlen_sim as tl
from benchmarks import commands
from benchmarks.machine import Unavailable
from benchmarks.table import Row, scaled, short


def measure(scale: float) -> Iterator[Row]:
    yield from _export(scaled(100_000, scale))
    yield from _review(scaled(1000, scale))
    yield from _bot(scaled(2000, scale))


def _export(games: int) -> Iterator[Row]:
    played = commands.fresh_run(("planner",), games, "rows", 1)

    def export(kind: str, last: int) -> commands.Cost:
        span, out = f"0-{last}", commands.new_folder()
        return commands.tienlen("export", played.folder, kind, "--game", span, "--out", out)

    export("moves", 0)  # fills the compile cache
    moves, tenth = export("moves", games - 1), export("moves", games // 10)
    for kind, cost, most in (("moves", moves, 5), ("hands", export("hands", games - 1), None)):
        name = f"CPU to export the {kind} of {short(games)} `planner` games, over playing them"
        yield Row.at_most(name, cost.cpu / played.cost.cpu, most, "{:.1f}×")
    ratio = moves.peak_bytes / tenth.peak_bytes
    row = Row.at_most(
        "Peak memory to export those moves, over a tenth of them", ratio, 1.5, "{:.2f}×"
    )
    yield row.noting(f"{moves.peak_bytes / 1e6:.0f} MB")


def _review(deals: int) -> Iterator[Row]:
    played = commands.fresh_run(("champion", "greedy"), 4 * deals, "rows", 1)
    commands.tienlen("review", played.folder, "--strategy", "greedy", "--deals", 1)
    cost = commands.tienlen("review", played.folder, "--strategy", "greedy", "--deals", deals)
    yield Row.at_most(f"CPU to review {deals:,} deals of `greedy`", cost.cpu, 21.5, "{:.1f} s")


def _bot(games: int) -> Iterator[Row]:
    if not shutil.which("node"):
        raise Unavailable("a bot needs Node")
    file = commands.new_folder() / "bot.js"
    commands.tienlen("strategies", "new", file)
    bot = f'cmd:node "{file}"'
    for where, table, length, least in (
        ("one seat", (bot, "greedy"), games, 500),
        ("all four seats", (bot,), scaled(games, 1 / 4), None),
    ):
        played = commands.fresh_run(table, length, "rows", 1)
        run = tl.open_run(played.folder)
        rate = run.games * run.rules.deals_per_game / played.cost.wall
        row = Row.at_least(f"Deals a second, the Node starter in {where}", rate, least, "{:,.0f}")
        yield row.noting(f"{played.deals_per_cpu_second:,.0f} a CPU second")

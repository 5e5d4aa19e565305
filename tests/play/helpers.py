"""Tables with chosen hands, whole games played by a strategy, and a pilot that reads the screen."""

import asyncio
from datetime import date
from functools import cache
from pathlib import Path

from tienlen_sim import PASS
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.story import tell
from tienlen_sim.play.game.table import Table
from tienlen_sim.play.saves.lobby import take_seat
from tienlen_sim.play.terminal.app import TableApp
from tienlen_sim.play.terminal.narration import describe
from tienlen_sim.rules import PRESETS, load_rules

DAY = date(2025, 3, 9)
SAMPLES = Path(__file__).with_name("samples")


class FakeClock:
    now = 0.0

    def __call__(self):
        return self.now


def lowest(view):
    """Lead the lowest card, and answer as cheaply as possible."""
    return view.cheapest()


def timid(view):
    return view.cheapest() if view.leading else PASS


def seated(monkeypatch, hands, opponents, rules="playpendium", **settings):
    """A game of one deal with these hands, the player's first. None seats another person."""
    start_deal = Game.start_deal
    monkeypatch.setattr(Game, "start_deal", lambda game, _=None: start_deal(game, hands))
    house = load_rules(rules, **{"deals_per_game": 1, **settings})
    return Session(
        Table(house, (None, *(each and load_entrant(each) for each in opponents)), seed=1)
    )


def play_on(session, choose=lowest, steps=10**6):
    """Play to the end of the game, or for so many steps."""
    for _ in range(steps):
        if session.game.over:
            break
        if session.game.deal_over:
            session.next_deal()
        elif session.person_to_move:
            session.make(0, choose(session.view_of(0)))
        else:
            session.advance()
    return session


def story(session):
    names = session.table.seat_names
    told = [event for event in snapshot_of(session, 0).story if event["type"] != "cleared"]
    return [f"{names[event['seat']]} {describe(event, names)}" for event in told]


@cache
def events_of_every_kind():
    """One of each sort that some seat was told of in careless games under every preset."""
    found = {}
    wild = {"blunder_chance": 0.1, "deals_per_game": 30}
    for rules in (load_rules(preset, **wild) for preset in PRESETS):
        game = Game(rules, [*map(load_entrant, ("cheater", "random", "random", "greedy"))], seed=1)
        while not game.over:
            game.play_deal()
            for event in tell(game.record(), game.view_of(0)):
                details = (event.get(key) for key in ("type", "reason", "caught", "hand"))
                found[*details, *event.get("parts", ()), *event.get("factors", ())] = event
    return list(found.values())


def play_daily(player, choose=lowest, day=DAY, hinted=False):
    with take_seat(daily_table(day, player)) as session:
        if hinted:
            session.mark_hinted()
        return play_on(session, choose)


def drive(session, script, size=(80, 24), **options):
    """Run `await script(pilot)` at a table on a small terminal, and return the app."""
    app = TableApp(session, **options)

    async def run():
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            await script(pilot)

    asyncio.run(run())
    return app


async def shown(pilot):
    """The characters on the screen, which is all there is without colour."""
    await pilot.pause()
    return drawn(pilot)


def drawn(pilot):
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def until(pilot, condition):
    """Let the app run until this holds. On a busy machine, timers are late or skip a tick."""
    for _ in range(1200):
        if condition():
            return
        await pilot.pause(0.05)
    raise AssertionError("waited in vain")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

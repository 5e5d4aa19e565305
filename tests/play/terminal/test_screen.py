"""The table, driven through Textual's pilot at 80×24."""

import re
import threading

import pytest
from textual.events import Key

from tests.play.helpers import (
    DAY,
    FakeClock,
    drawn,
    drive,
    lowest,
    play_on,
    seated,
    shown,
    timid,
    until,
)
from tienlen_sim import PASS
from tienlen_sim.cards import RANKS
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.game.how_to_play import how_to_play
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import free_table
from tienlen_sim.play.saves.lobby import take_seat
from tienlen_sim.play.terminal.cards import Hand
from tienlen_sim.rules import PRESETS, load_rules

TWO_HANDS = ["3S 4C 5D 6H 9S 9H KD", "7S 8C 10D JH"]


async def click_card(pilot, place):
    """Click on the card's suit, wherever it is drawn."""
    rows = pilot.app.screen.query_one(Hand).render().plain.splitlines()
    suits = sorted(
        (x, y) for y, line in enumerate(rows) for x, sign in enumerate(line) if sign in "♠♣♦♥"
    )
    await pilot.click(Hand, offset=suits[place])


def can_press(pilot, button):
    return not pilot.app.screen.query_one(f"#{button}").disabled


def test_a_whole_daily_game_by_keys_reaches_the_leaderboard_and_a_review():
    def first(view):
        return view.cheapest_moves()[0]

    async def script(pilot):
        while not session.game.over:
            await pilot.press(*["tab"] * bool(session.plays(0)), "enter")
        assert "The game is over" in await shown(pilot)
        await pilot.press("enter")
        await pilot.app.workers.wait_for_complete()
        screen = await shown(pilot)
        assert "In your seat:" in screen
        assert screen.count("Better by") == screen.count("You held") == 3
        await pilot.press("n")

    with take_seat(daily_table(DAY, "Thảo [b]")) as session:
        assert drive(session, script).return_value is True
    expected = play_on(Session(daily_table(DAY)), first)
    (score,) = Leaderboard().scores()
    assert (score.player, score.deals) == ("Thảo [b]", tuple(expected.written_deals()))


def test_a_whole_game_by_mouse_makes_the_moves_that_were_clicked():
    table = free_table(load_rules(deals_per_game=2, hand_size=7), ["greedy"], seed=4)
    session = Session(table)

    async def script(pilot):
        while not session.game.over:
            move = lowest(session.view_of(0)) if session.person_to_move else None
            for card in move.cards if move else ():
                await click_card(pilot, list(session.view_of(0).hand).index(card))
            await pilot.click("#pass" if session.person_to_move and not move else "#play")
        await pilot.click("#play")
        await pilot.app.workers.wait_for_complete()
        assert "Deal 2" in await shown(pilot)
        await pilot.click("#exit")

    assert not drive(session, script).return_value
    assert session.written_deals() == play_on(Session(table)).written_deals()


def test_the_line_names_the_selection_and_play_waits_for_a_legal_one(monkeypatch):
    session = seated(monkeypatch, TWO_HANDS, [lowest])

    async def script(pilot):
        assert "Lead any combination with 3♠" in await shown(pilot)
        assert not can_press(pilot, "pass")
        for keys, line, legal in [
            ("99", "Pair. The opening play must include the lowest card dealt, 3♠.", False),
            ("34", "These cards make no combination", False),
            ("3456", "Sequence of 4. Ready to lead.", True),
        ]:
            await pilot.press("escape", *keys)
            screen = await shown(pilot)
            assert line in screen
            assert can_press(pilot, "play") == ("[Enter Play]" in screen) == legal
        await pilot.press("escape", "4", "enter", "p")
        assert session.written_deals() == [""]
        await pilot.press("escape", "left", "space", "enter", "6")
        assert "Single. Its top card, 6♥, is not higher than the pile's 7♠." in await shown(pilot)

    drive(session, script)
    assert session.written_deals() == ["3S, 7S"]


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_player_who_has_passed_is_offered_a_chop(monkeypatch, by_mouse):
    hands = ["5S 5C 5D 5H 9S", "3C 4S 2H", "3S 6C 8H"]
    session = seated(monkeypatch, hands, [lowest, lowest])

    async def script(pilot):
        await pilot.press("p")  # on 3♠; then 3♣ and 6♣ go by without an offer
        screen = await shown(pilot)
        assert "You have passed, but you may chop 2♥!" in screen
        if by_mouse:
            for place in range(4):
                await click_card(pilot, place)
        else:
            await pilot.press("tab")
        assert "4 of a kind. Chops 2♥." in await shown(pilot)
        await (pilot.click("#play") if by_mouse else pilot.press("enter"))
        assert "chop! 5♠ 5♣ 5♦ 5♥" in await shown(pilot)

    drive(session, script)
    assert "2H, pass, 5S 5C 5D 5H" in session.written_deals()[0]


def test_after_42_seconds_a_leader_plays_its_lowest_card_and_anyone_else_knocks(monkeypatch):
    session, clock = seated(monkeypatch, TWO_HANDS, [lowest], "fayetteville"), FakeClock()

    async def shown_at(pilot, seconds, text):
        clock.now = seconds
        await until(pilot, lambda: text in drawn(pilot))
        return await shown(pilot)

    async def script(pilot):
        assert "Auto-knock in 42 s" in await shown(pilot)
        await pilot.press("o")  # an open dialog does not stop the clock
        await shown_at(pilot, 41.9, "Auto-knock in 1 s")
        assert session.written_deals() == [""]
        screen = await shown_at(pilot, 42, "Time was up, so you led 3♠.")
        assert "Auto-knock in 42 s" in screen
        assert "Pocket which" not in screen
        await shown_at(pilot, 84, "Time was up, so you passed.")

    drive(session, script, clock=clock)
    assert session.written_deals() == ["3S, 7S, pass, 8C"]


def test_each_cheat_is_open_once_and_does_not_restart_the_clock(monkeypatch):
    session = seated(monkeypatch, TWO_HANDS, [timid], "new-orleans", catch_chance=0)
    clock = FakeClock()

    async def script(pilot):
        clock.now = 12
        await pilot.press("l", "enter")
        screen = await shown(pilot)
        assert "North: 7♠ 8♣ 10♦ J♥" in screen
        assert "Auto-knock in 30 s" in screen
        await pilot.press("o", "end", "enter")
        assert not can_press(pilot, "sneak")
        await pilot.press("3", "s", "enter", "5")
        assert not any(can_press(pilot, cheat) for cheat in ("peek", "sneak", "pocket"))

    drive(session, script, clock=clock)
    assert session.written_deals() == ["peek 1, pocket KD, 3S sneak 4C, pass"]


def test_the_glass_moves_toward_the_loser(monkeypatch):
    session = seated(monkeypatch, ["3S", "4S 5S"], [lowest], "new-orleans")

    async def script(pilot):
        assert "You ○─○─●─○─○ North" in await shown(pilot)
        await pilot.press("3", "enter")
        assert "You ○─○─○─●─○ North" in await shown(pilot)

    drive(session, script)


def test_a_hint_asks_before_it_marks_a_daily_game_and_then_selects_the_move():
    session = Session(daily_table(DAY, "An"))

    async def script(pilot):
        await pilot.press("h", "enter")
        assert not session.hinted
        await pilot.press("h", "down", "enter")
        screen = await shown(pilot)
        assert "Hint: points to expect" in screen
        assert "hinted" in screen.splitlines()[0]
        await pilot.press("enter")
        assert can_press(pilot, "play") or "The hint is to pass" in await shown(pilot)

    drive(session, script)
    assert session.hinted


def test_opponents_take_their_time_until_enter_hurries_them(monkeypatch):
    session = seated(monkeypatch, TWO_HANDS, [lowest])

    async def script(pilot):
        await pilot.press("3", "enter")
        assert "▶ North" in await shown(pilot)
        await pilot.press("enter")
        assert "▶ You" in await shown(pilot)

    drive(session, script, pace=1000)


def test_an_opponent_moves_by_itself_after_its_pause(monkeypatch):
    session = seated(monkeypatch, TWO_HANDS[::-1], [lowest])

    async def script(pilot):
        await until(pilot, lambda: session.person_to_move)
        assert "Beat 3♠" in await shown(pilot)

    drive(session, script, pace=0.01)


@pytest.mark.parametrize(
    ("rules", "players", "hand_size"),
    [*((preset, 4, 13) for preset in PRESETS), ("new-orleans", 3, 17), ("new-orleans", 52, 13)],
)
def test_every_card_and_button_fits_80_by_24(rules, players, hand_size):
    session = Session(free_table(load_rules(rules, hand_size=hand_size), ["greedy"], players, 1))

    async def script(pilot):
        lines = (await shown(pilot)).splitlines()
        hand = pilot.app.screen.query_one(Hand).region
        ranks = lines[hand.y + 2].replace("│", " ").replace("║", " ").split()
        assert ranks == [RANKS[card.rank] for card in session.view_of(0).hand]
        assert "▶You" in "".join(lines).replace(" ", "")
        for button in pilot.app.screen.query("KeyButton"):
            assert str(button.label) in lines[button.region.y]
        await pilot.press("?")
        assert "tienlen rules show" in await shown(pilot)
        await pilot.press("end")  # the rules scroll
        await pilot.wait_for_scheduled_animations()
        last = how_to_play(load_rules(rules, hand_size=hand_size).for_table(players), "en")[-1]
        assert f"{last.title}." in await shown(pilot)

    drive(session, script)


def test_a_failing_strategy_closes_the_table_with_its_message(monkeypatch):
    def broken(view):
        return 1 / 0

    session = seated(monkeypatch, TWO_HANDS, [broken])

    async def script(pilot):
        await pilot.press("3", "enter")

    failure = drive(session, script).return_value
    assert isinstance(failure, StrategyFailed)
    assert "ZeroDivisionError" in str(failure)


def test_an_opponent_that_never_moves_closes_the_table_and_is_named(monkeypatch):
    released = threading.Event()

    def dreamer(view):
        released.wait()
        return PASS

    async def script(pilot):
        await pilot.press("3", "enter")

    monkeypatch.setattr("tienlen_sim.play.game.time_limit.SECONDS_FOR_A_MOVE", 0.05)
    session = seated(monkeypatch, TWO_HANDS, [dreamer])
    failure = drive(session, script).return_value
    released.set()
    assert isinstance(failure, StrategyFailed)
    assert "dreamer did not return a move within 0.05 s" in str(failure)
    assert session.written_deals() == ["3S"]


@pytest.mark.parametrize("key", ["n", "N"])
def test_a_new_game_is_asked_for_in_either_case(monkeypatch, key):
    async def script(pilot):
        await pilot.press("3", "enter", "enter")
        await pilot.app.workers.wait_for_complete()
        await pilot.press(key)

    assert drive(seated(monkeypatch, ["3S", "4S"], [lowest]), script).return_value is True


def test_the_help_gives_the_command_that_shows_this_tables_rules():
    async def script(pilot):
        await pilot.press("?")
        assert "tienlen rules show --rules new-orleans" in await shown(pilot)

    drive(Session(free_table(load_rules("new-orleans"), ["greedy"], seed=1)), script)


@pytest.mark.parametrize("preset", ["playpendium", "northern", "southern", "dem-la", "viet-cong"])
def test_the_help_warns_of_the_house_rules_in_force(preset):
    async def script(pilot):
        await pilot.press("?")
        screen = await shown(pilot)
        for _ in range(3):
            pilot.app.screen.query_one("VerticalScroll").scroll_page_down(animate=False)
            screen += await shown(pilot)
        screen = " ".join(re.sub("[│▁-█]", " ", screen).split())
        assert ("Going out on 2s puts you last." in screen) == (preset == "northern")
        assert ("Follow the pile's suits" in screen) == (preset == "northern")
        assert ("or you are frozen" in screen) == (preset in ("southern", "dem-la"))
        assert ("A frozen player's bill is ×2." in screen) == (preset == "dem-la")
        assert ("Two or more quads" in screen) == (preset == "viet-cong")

    drive(Session(free_table(load_rules(preset), ["greedy"], seed=1)), script)


def test_a_second_enter_in_haste_does_not_skip_the_deals_result(monkeypatch):
    session, clock = seated(monkeypatch, ["3S", "4S"], [lowest], deals_per_game=2), FakeClock()

    async def script(pilot):
        await pilot.press("3", "enter", "enter")
        assert "The deal is over. You are 1st: 1 point." in await shown(pilot)
        clock.now = 1
        await pilot.press("enter")
        assert "Deal 2 of 2" in await shown(pilot)

    drive(session, script, pace=1, clock=clock)


def test_ten_seats_are_all_in_view_at_80_by_24():
    session = Session(free_table(load_rules("new-orleans"), ["greedy"], 10, seed=1))

    async def script(pilot):
        rows = [line[1:48].split() for line in (await shown(pilot)).splitlines()[3:8]]
        cells = [[word for word in row if word not in ("pass", "│")] for row in rows]
        seats = {row[at]: int(row[at + 1]) for row in cells for at in (0, 4)}
        assert list(seats) == ["▶You", *"123456789"]
        assert list(seats.values()) == [session.view_of(0).cards_left(seat) for seat in range(10)]

    drive(session, script)


@pytest.mark.parametrize("keys", ["l enter enter enter", "l escape escape", "? escape enter"])
def test_keys_that_arrive_together_close_only_the_dialog(monkeypatch, keys):
    session = seated(monkeypatch, TWO_HANDS, [lowest], "fayetteville")
    opener, *burst = keys.split()

    async def script(pilot):
        await pilot.press(opener)
        dialog_open = len(pilot.app.screen_stack)
        for key in burst:
            pilot.app.post_message(Key(key, None))
        await until(pilot, lambda: len(pilot.app.screen_stack) < dialog_open)
        await pilot.pause(0.1)  # for the second key to do any harm
        assert pilot.app.screen is pilot.app.table

    drive(session, script)


def test_a_finished_game_is_saved_as_text_beside_an_earlier_one(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tienlen-game-1.txt").write_text("earlier")
    session = play_on(seated(monkeypatch, ["3S", "4S 5S"], [lowest]))

    async def script(pilot):
        await pilot.press("enter", "s")
        assert "Saved as tienlen-game-2.txt" in await shown(pilot)

    drive(session, script)
    assert "North: 4S 5S" in (tmp_path / "tienlen-game-2.txt").read_text(encoding="utf-8")

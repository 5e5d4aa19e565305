"""Leaving, or being killed, loses nothing."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.play.helpers import DAY, SAMPLES, drive, files_in, play_on, shown
from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.table import free_table
from tienlen_sim.play.saves import saved_games
from tienlen_sim.play.saves.lobby import take_seat
from tienlen_sim.rules import Rules, load_rules

PLAY_AND_WAIT = """
import sys
from tests.play.helpers import DAY, drive, shown
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.saves.lobby import take_seat

async def script(pilot):
    for _ in range(3):
        await pilot.press("tab", "enter")
    print(ascii((await shown(pilot)).splitlines()[:21]), file=sys.__stdout__, flush=True)
    await pilot.pause(600)

with take_seat(daily_table(DAY, "An")) as session:
    drive(session, script)
"""


def table(rules="playpendium", seed=None):
    return free_table(load_rules(rules), ["greedy"], seed=seed)


def saved_game():
    with take_seat(table()) as session:
        play_on(session, steps=9)
    return saved_games.latest_path()


def test_a_game_killed_outright_continues_with_the_same_screen(request):
    command = [sys.executable, "-c", PLAY_AND_WAIT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=request.config.rootpath) as child:
        try:
            before = child.stdout.readline().decode().strip()
            with pytest.raises(BadInput, match="another terminal"), take_seat(table()):
                pass
        finally:
            child.kill()

    async def script(pilot):
        screen = await shown(pilot)
        # The cursor, which is not saved, starts again from the lowest card.
        plain = str.maketrans("╔═╗║╚╝", "╭─╮│╰╯")
        assert str(screen.splitlines()[:21]).translate(plain) == (
            before.encode().decode("unicode_escape").translate(plain)
        )
        assert "Your game continues" in screen

    with take_seat(table(), latest=True) as session:
        assert not session.practice
        drive(session, script)


def test_leaving_again_and_again_plays_the_same_game_as_staying():
    def sly(view):
        move = view.cheapest()
        cheats = (view.peek(1), view.pocket(view.hand.highest), view.sneak(move, view.hand.lowest))
        return next((cheat for cheat in cheats if view.is_legal(cheat)), move)

    rules = load_rules("new-orleans", deals_per_game=2, blunder_chance=0.05)
    chosen = free_table(rules, ["random", "cheater"], players=5, seed=3)
    over = False
    while not over:
        with take_seat(chosen) as session:
            over = play_on(session, sly, steps=23).game.over
    unbroken = play_on(Session(chosen), sly)
    assert session.written_deals() == unbroken.written_deals()
    assert snapshot_of(session, 0) == snapshot_of(unbroken, 0)
    assert saved_games.latest_path() is None


def test_each_table_keeps_its_own_game_and_the_last_played_comes_first():
    games = {}
    for age, rules in enumerate(["southern", "playpendium"]):
        with take_seat(table(rules)) as session:
            games[rules] = play_on(session, steps=5).written_deals()
        os.utime(saved_games.path_for(table(rules)), (100 - age, 100 - age))
    with take_seat(table(), latest=True) as session:
        assert session.written_deals() == games["southern"]
    with take_seat(table()) as session:
        assert session.written_deals() == games["playpendium"]
    with take_seat(table(), new=True) as session:
        assert session.written_deals() == [""]


def test_a_game_outlives_an_edit_to_an_opponents_file(tmp_path):
    bot = tmp_path / "bot.py"
    source = "from tienlen_sim import strategy\n@strategy\ndef bot(view):\n    return view.{}\n"
    bot.write_text(source.format("cheapest()"))
    with take_seat(free_table(load_rules(), [str(bot)], seed=1)) as session:
        before = play_on(session, steps=12).written_deals()
    bot.write_text(source.format("legal_moves()[-1]"))
    with take_seat(table(), latest=True) as session:
        assert session.written_deals() == before


def test_a_write_that_fails_leaves_the_last_save_whole(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with take_seat(table()) as session:
        before = play_on(session, steps=4).written_deals()
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            play_on(session, steps=1)
    assert saved_games.load(saved_games.latest_path()).written_deals() == before


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format_version": 2}, "newer tienlen"),
        ({"deals": ["2H 3S"]}, "Deal 1, move 1"),
        ({"deals": ["", ""]}, "not over yet"),
        ({"deals": [3]}, "valid string"),
        ({"seed": -1}, "A seed is"),
        ({"opponents": []}, "2 to 52 players"),
        ({"opponents": [{"name": "x", "spec": "gone.py"}]}, "gone.py"),
        ({"rules": {"decks": "many"}}, "decks"),
        ({"day": "soon", "player": "An"}, "soon"),
    ],
)
def test_a_damaged_save_is_named_and_left_alone(data_folder, change, complaint):
    path = saved_game()
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    before = files_in(data_folder)
    with pytest.raises(BadInput, match=complaint) as refusal, take_seat(table()):
        pass
    assert path.name in str(refusal.value)
    assert files_in(data_folder) == before


def test_a_free_game_saved_in_format_1_continues():
    session = saved_games.load(SAMPLES / "free-game-1.json")
    assert (session.table.rules.name, session.seed, session.view_of(0).deal) == (
        "new-orleans",
        5,
        1,
    )
    assert play_on(session).game.over


def test_a_daily_game_saved_in_format_1_continues_under_its_old_name():
    (sample,) = SAMPLES.glob("2025-03-09-*.json")
    saved_games.games_folder().mkdir(parents=True)
    shutil.copy(sample, saved_games.games_folder())
    with take_seat(daily_table(DAY, "Thảo")) as session:
        assert (session.view_of(0).deal, session.hinted, session.practice) == (1, True, False)


def test_a_new_setting_tells_tables_apart_only_away_from_its_default(monkeypatch):
    before, settings = saved_games.path_for(table("southern")), Rules.settings

    def path_with_jokers(under):
        monkeypatch.setattr(Rules, "settings", lambda r: settings(r) | {"jokers": r.name == under})
        return saved_games.path_for(table("southern"))

    assert path_with_jokers(under="no preset") == before != path_with_jokers(under="southern")


def test_a_save_names_each_builtins_version_and_a_bare_name_means_the_first():
    assert json.loads(saved_game().read_bytes())["opponents"][0]["spec"] == "greedy@1"
    old = saved_games.load(SAMPLES / "free-bbab83f96c24.json")
    assert {opponent.spec for opponent in old.table.opponents} == {"planner@1"}

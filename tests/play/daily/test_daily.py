"""The daily game never changes. If a test here fails, mend the code and not the samples."""

import json
import os
import sqlite3
import tomllib
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.play.helpers import DAY, SAMPLES, play_daily, play_on, timid
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.play.daily import days
from tienlen_sim.play.daily.editions import builtin_scores, daily_seed, daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.saves import saved_games
from tienlen_sim.play.saves.lobby import take_seat
from tienlen_sim.rules import rules_from_settings

PINNED = json.loads((SAMPLES / "daily-pinned.json").read_bytes())


def test_the_deals_of_9_march_2025_are_fixed_for_good():
    table = daily_table(DAY)
    game, dealt = Game(table.rules, [load_entrant("random")] * 4, table.seed), []
    while not game.over:
        game.play_deal()
        dealt.append([" ".join(hand) for hand in game.record()["hands"]])
    assert dealt == PINNED["hands"]


@pytest.mark.parametrize("day", PINNED["games"])
def test_every_move_of_the_opponents_is_fixed_for_good(day):
    session = play_on(Session(daily_table(date.fromisoformat(day))))
    assert session.written_deals() == PINNED["games"][day]


def test_the_table_has_every_setting_and_parameter_that_the_first_release_pinned():
    (pinned,) = tomllib.loads((SAMPLES / "daily-edition-1.toml").read_text("utf-8"))["edition"]
    table = daily_table(DAY)
    assert table.rules == rules_from_settings(pinned["rules"])
    seated = [(each.name, each.spec, each.values) for each in table.opponents]
    assert seated == [("planner", "planner@1", pinned["parameters"])] * 3


def test_no_two_days_of_a_century_share_a_seed():
    assert len({daily_seed(DAY + timedelta(days)) for days in range(36_525)}) == 36_525


def test_the_day_is_the_one_in_utc(monkeypatch):
    class InHanoi(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2025, 3, 9, 23, tzinfo=UTC) if tz == UTC else datetime(2025, 3, 10, 6)

    monkeypatch.setattr(days, "datetime", InHanoi)
    assert days.read_day("today") == DAY
    assert days.read_day(" Yesterday") == date(2025, 3, 8)
    with pytest.raises(BadInput, match="has not begun"):
        days.read_day("2025-03-10")


def test_a_builtin_scores_what_a_player_would_who_made_its_moves():
    scores = builtin_scores(DAY)
    assert scores.keys() == set(builtin_names()) - {"cheater"}  # nobody may cheat in this game
    assert scores["greedy"] == play_daily("An", load_entrant("greedy").in_python()).view_of(
        0
    ).score(0)


def test_only_the_first_attempt_at_a_day_counts():
    first = play_daily("An", timid)
    second = play_daily("An")
    assert (first.practice, second.practice, play_daily("Binh").practice) == (False, True, False)
    assert Leaderboard().scores()[0].deals == tuple(first.written_deals())


def test_an_unfinished_first_attempt_cannot_be_started_again():
    table = daily_table(DAY, "An")
    with take_seat(table) as session:
        play_on(session, steps=8)
    with pytest.raises(BadInput, match="first attempt"), take_seat(table, new=True):
        pass
    saved_games.path_for(table).unlink()
    assert play_daily("An").practice
    assert Leaderboard().scores() == []


def test_the_score_is_entered_with_the_last_move_and_before_leaving():
    with take_seat(daily_table(DAY, "An")) as session:
        play_on(session)
        assert [score.points for score in Leaderboard().scores()] == [session.view_of(0).score(0)]


def test_the_leaderboard_is_checked_again_only_after_anothers_write(monkeypatch):
    statements, connect, board = [], sqlite3.connect, Leaderboard()

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    for player in ("An", "Binh"):
        board.note_attempt(DAY, player)
        board.players()
    assert not any("integrity_check" in each for each in statements)
    os.utime(board.path, (0, 0))
    assert board.players() == board.players() == ["An", "Binh"]
    assert sum("integrity_check" in each for each in statements) == 1


def test_the_player_is_whoever_played_last(monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "account")
    assert Leaderboard().usual_player() == "account"
    for player in ("An", "Binh", "An"):
        with take_seat(daily_table(DAY, player)):
            assert Leaderboard().usual_player() == player

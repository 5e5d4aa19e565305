"""Rooms as their people use them: seats, dropping out, rematches and the daily game."""

import contextlib
import json
import shutil
import sqlite3

import pytest
from websockets.exceptions import ConnectionClosed

from tests.play.helpers import SAMPLES, FakeClock, files_in, play_daily
from tests.play.web.visitors import play_out, seat_friends
from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.days import today
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import Score
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.play.web.messages import room_message
from tienlen_sim.play.web.room import Member, Room, RoomRecord
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.rules import PRESETS


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_played_to_its_end(server, preset):
    player = server.visitor().start(preset=preset)
    play_out(player)
    totals = [sum(deals) for deals in zip(*player.game["points"], strict=True)]
    assert [seat["score"] for seat in player.game["seats"]] == pytest.approx(totals)
    assert len(player.game["points"]) == 5


@pytest.mark.parametrize("level", menu.levels("fayetteville"))
def test_every_opponent_on_offer_takes_its_seats(server, level):
    player = server.visitor().start(preset="fayetteville", level=level)
    player.act()
    assert [each.function_name for each in server.session(player).table.opponents] == [level] * 3


def test_guests_take_the_free_seats_and_only_the_host_deals(server):
    host, guest, late = (
        server.visitor().start("friends", players=2),
        server.visitor(),
        server.visitor(),
    )
    assert guest.enter(host.room_id).do("join", name=" an ") == "name_taken"
    assert guest.do("join", name="Bình") is None
    assert late.enter(host.room_id).do("join", name="Chi") == "table_full"
    assert guest.do("start") == late.do("start") == "not_host"
    assert guest.do("leave") is late.do("join", name="Chi") is host.do("start") is None
    assert [seat["name"] for seat in host.game["seats"]] == ["An", "Chi"]
    assert guest.do("join", name="Bình") == late.do("leave") == "under_way"
    late.say("hint")
    assert late.hear("refused")["code"] == "no_hints"


def test_a_rematch_waits_for_everyone_and_adds_to_the_running_score(server):
    host, guest, late = server.visitor(), server.visitor(), server.visitor()
    seat_friends(host, guest, preset="nhat-an-tat", players=3)
    play_out(host, guest)
    first = [seat["score"] for seat in host.game["seats"]]
    assert late.enter(host.room_id).do("join", name="Chi") is late.game is None
    for person in (host, guest, late):
        assert not person.catch_up()["under_way"]
        person.do("ready", mark=person.room["mark"])
    play_out(host, guest, late)
    second = [seat["score"] for seat in host.game["seats"]]
    totals = [first[0] + second[0], first[1] + second[1], second[2]]
    assert [seat["total"] for seat in host.room["seats"]] == totals
    assert host.room["games_finished"] == 2


@pytest.fixture
def pair():
    """A room of two people and no clock, with its time in the test's hands."""
    members = [Member("a", "An"), Member("b", "Bình")]
    record = RoomRecord("id", "friends", "playpendium", "greedy@1", members, [0, 0])
    room = Room(record, 0, clock := FakeClock())
    room.attend({"a", "b"})
    room.start("a")

    def wait(seconds):
        clock.now += seconds
        room.tick()
        return room.flow.session

    return room, wait


def test_whoever_drops_out_is_knocked_after_30_seconds_and_gets_the_seat_back(pair):
    room, wait = pair
    seat = wait(0).game.turn
    gone, staying = "ab"[seat], "ba"[seat]
    room.attend({staying})
    assert wait(29).moves_made[seat] == 0
    assert wait(1).moves_made[seat] == 1
    room.move(staying, room.turn_mark(1 - seat), "pass")
    assert wait(2).moves_made[seat] == 2
    room.move(staying, room.turn_mark(1 - seat), "pass")
    room.attend({"a", "b"})
    assert wait(100).moves_made[seat] == 2
    assert len(room_message(room, gone)["game"]["hand"]) == 11


def test_the_next_deal_waits_15_seconds_for_whoever_is_not_ready(pair):
    room, wait = pair
    room.attend(set())
    while not wait(30).game.deal_over:
        pass
    room.attend({"a", "b"})
    assert wait(1000).game.deal == 0
    room.get_ready("a", room.turn_mark(0))
    assert wait(14).game.deal == 0
    assert wait(1).game.deal == 1


def test_the_next_deal_waits_for_a_friend_who_reloads(pair):
    room, wait = pair
    while not wait(120).game.deal_over:
        pass
    room.get_ready("a", room.turn_mark(0))
    room.attend({"a"})
    assert wait(1).game.deal == 0


def finish_game(room, wait):
    while not wait(120).game.over:
        room.get_ready("a", room.turn_mark(0))


def test_a_rematch_waits_30_seconds_for_a_friend_who_drops_out(pair):
    room, wait = pair
    finish_game(room, wait)
    room.get_ready("a", room.turn_mark(0))
    room.attend({"a"})
    assert wait(29).game.over
    assert room.due_in == 1
    assert not wait(1).game.over


@pytest.mark.parametrize(("name", "keeps_score"), [("bình", True), ("Chi", False)])
def test_a_seat_can_be_taken_between_games_once_its_owner_has_gone(pair, name, keeps_score):
    room, wait = pair
    finish_game(room, wait)
    room.record.totals[1] = 7
    room.attend({"a", "c"})
    wait(29)
    with pytest.raises(Refused, match="table_full"):
        room.join("c", name)
    wait(1)
    assert [seat["free"] for seat in room_message(room, "c")["seats"]] == [False, True]
    with pytest.raises(Refused, match="name_taken"):
        room.join("c", "An")
    room.join("c", name)
    assert (room.record.visitors, room.record.totals[1]) == (["a", "c"], 7 * keeps_score)
    assert room_message(room, "b")["game"] is room_message(room, "c")["game"] is None


def test_no_seat_can_be_taken_during_a_game(pair):
    room, wait = pair
    room.attend({"a", "c"})
    wait(31)
    with pytest.raises(Refused, match="under_way"):
        room.join("c", "Bình")


@pytest.mark.parametrize(
    "damage",
    [
        "'{'",
        "'[]'",
        "json_remove(content, '$.members')",
        "json_set(content, '$.game', 'one')",
        "json_set(content, '$.game', 1, '$.playing', "
        "json_extract(content, '$.members'), '$.deals[0]', 'pass')",
    ],
)
def test_a_damaged_room_is_refused_for_good_and_spoils_no_other(server, data_folder, damage):
    player = server.visitor()
    damaged, sound = (player.open_room()["id"] for _ in range(2))
    with contextlib.closing(sqlite3.connect(data_folder / "web" / "tables.sqlite")) as database:
        database.execute(f"UPDATE rooms SET content = {damage} WHERE id = ?", (damaged,))
        database.commit()
    assert sound in [room["id"] for room in player.ask("/api/home")["rooms"]]
    with pytest.raises(ConnectionClosed, match="damaged_room"):
        player.enter(damaged)


def test_a_new_name_is_neither_blank_nor_a_builtins_but_a_stored_one_opens(server):
    refused = {"\u3164": "bad_name", "\u2800 \u2800": "bad_name", "Master\u3164": "name_taken"}
    for name, code in refused.items():
        assert server.visitor().open_room("daily", name=name) == {"code": code}
    Leaderboard().add(Score(today(), name, 1, False, ()) for name in ("\u3164", "master"))
    board = server.visitor().ask("/api/leaderboard/today")
    assert [row["player"] for row in board["daily"]] == ["master", "\u3164"]


def test_the_daily_game_is_the_terminals_and_only_the_first_attempt_counts(server, tienlen):
    player = server.visitor().start("daily", name="Thảo")
    dealt = Session(daily_table(today())).game.record()["hands"][0]
    assert player.game["hand"] == dealt
    assert player.open_room("daily") == {"id": player.room_id}
    play_out(player)
    first, points = Leaderboard().scores(), player.game["seats"][0]["score"]
    assert [(score.player, score.points) for score in first] == [("Thảo", points)]
    assert player.do("ready", mark=player.room["mark"]) is None
    assert not player.room["under_way"]
    player.leave()
    assert player.start("daily", name="Another name").room["practice"]
    assert not player.game["hint_marks"]
    play_out(player)
    assert Leaderboard().scores() == first
    assert tienlen("leaderboard", "--json").json()["daily"][0]["player"] == "Thảo"


def test_an_attempt_counts_even_after_its_room_has_expired(server):
    player = server.visitor()
    player.open_room("daily")
    server.store.expire(-1, [])
    assert player.start("daily").room["practice"]


def test_a_hint_marks_the_daily_score(server):
    player = server.visitor().start("daily")
    player.say("hint")
    player.hear("hint")
    play_out(player)
    assert player.ask("/api/leaderboard/today")["daily"][0]["hinted"]


def test_a_name_on_the_leaderboard_is_nobody_elses_to_take(server):
    play_daily("Bình")
    assert "id" in server.visitor().open_room("daily", name="Thảo")
    for name in ("THẢO", "Tha\u0309o", "bình"):
        assert server.visitor().open_room("daily", name=name) == {"code": "name_taken"}
    assert Leaderboard().usual_player() == "Bình"


def test_the_leaderboard_of_the_first_release_is_shown_beside_the_builtins(server, data_folder):
    shutil.copy(SAMPLES / "leaderboard-1.sqlite", data_folder / "leaderboard.sqlite")
    scores = json.loads((SAMPLES / "scores-1.json").read_bytes())["scores"]
    board = server.visitor().ask(f"/api/leaderboard/{scores[0]['day']}")
    assert {row["player"] for row in board["all_time"]} == {score["player"] for score in scores}
    assert board["daily"]
    assert board["strategies"]


def test_the_rooms_of_format_1_go_on(data_folder, serve):
    (data_folder / "web").mkdir(parents=True)
    shutil.copy(SAMPLES / "tables-1.sqlite", data_folder / "web" / "tables.sqlite")
    server = serve(idle_seconds=10**10)
    player = server.visitor()
    player.cookie = f"tienlen={'a' * 43}"
    home = player.ask("/api/home")
    assert (home["name"], len(home["rooms"])) == ("Thảo", 3)
    for room in home["rooms"]:
        assert len(player.enter(room["id"]).game["hand"]) < 13
        if room["kind"] != "friends":
            play_out(player)
        player.leave()
    assert [score.player for score in Leaderboard().scores()] == ["Thảo"]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("PRAGMA user_version = 2", "newer tienlen"),
        ("PRAGMA application_id = 1", "another program"),
        (None, "not a database"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_and_left_alone(tmp_path, damage, complaint):
    path = tmp_path / "tables.sqlite"
    WebStore(path).close()
    if damage:
        database = sqlite3.connect(path)
        database.execute(damage)
        database.close()
    else:
        path.write_text("not a database " * 100)
    before = files_in(tmp_path)
    with pytest.raises(BadInput, match=rf"tables\.sqlite.*{complaint}"):
        WebStore(path)
    assert files_in(tmp_path) == before

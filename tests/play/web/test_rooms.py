"""Rooms as their people use them: seats, dropping out, rematches and the daily game."""

import contextlib
import json
import shutil
import sqlite3
from datetime import timedelta

import pytest
from websockets.exceptions import ConnectionClosed

from tests.play.helpers import SAMPLES, FakeClock, files_in, play_daily
from tests.play.web.visitors import play_out, seat_friends
from tienlen_sim.cards import card_code
from tienlen_sim.deals.reading import deals_in
from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.days import today
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import Score
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.play.web.messages import room_message
from tienlen_sim.play.web.owners import name_for_terminal
from tienlen_sim.play.web.record import Member, RoomRecord
from tienlen_sim.play.web.room import Room
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.rules import PRESETS, load_rules


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_played_to_its_end(server, preset):
    player = server.visitor().start(preset=preset)
    play_out(player)
    totals = [sum(deals) for deals in zip(*player.game["points"], strict=True)]
    assert [seat["score"] for seat in player.game["seats"]] == pytest.approx(totals)
    assert len(player.game["points"]) == 5


@pytest.mark.parametrize("level", menu.levels(load_rules("fayetteville")))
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
    assert guest.do("join", name="Bình") == "table_full"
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
    room.wake(gone)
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


@pytest.mark.parametrize("name", ["Bình", "Chi"])
def test_an_absent_friends_seat_passes_only_by_the_hosts_leave(pair, name):
    room, wait = pair
    finish_game(room, wait)
    room.record.totals[1] = 7
    room.attend({"a", "c"})
    wait(1000)
    with pytest.raises(Refused, match="table_full"):
        room.join("c", name)
    with pytest.raises(Refused, match="not_host"):
        room.free_seat("c", 1, "Bình")
    room.free_seat("a", 1, "Bình")
    room.join("c", name)
    assert (room.record.visitors, room.record.totals[1]) == (["a", "c"], 0)
    assert room_message(room, "b")["game"] is room_message(room, "c")["game"] is None
    room.leave("c")
    room.join("b", "Bình")
    assert room.record.totals[1] == 7


def test_a_host_who_is_away_keeps_the_seat_and_stays_host(pair):
    room, wait = pair
    finish_game(room, wait)
    room.attend({"b", "c"})
    wait(1000)
    with pytest.raises(Refused, match="table_full"):
        room.join("c", "An")
    with pytest.raises(Refused, match="not_host"):
        room.free_seat("b", 0, "An")
    room.leave("a")
    room.join("c", "Chi")
    assert room.record.members[room.record.host].name == "Bình"


@pytest.mark.parametrize("present", [{"a", "b"}, {"b"}])
def test_the_first_deal_comes_a_minute_after_a_guest_is_ready_whatever_the_host_does(present):
    members = [Member("a", "An"), Member("b", "Bình")]
    record = RoomRecord("id", "friends", "playpendium", "greedy@1", members, [0, 0])
    room = Room(record, 0, clock := FakeClock())
    room.attend(present)
    room.get_ready("b", "")
    for clock.now, under_way in [(59, False), (60, True)]:
        room.tick()
        assert record.under_way == under_way


def test_a_rematch_comes_a_minute_after_a_guest_is_ready_though_the_host_sits_still(pair):
    room, wait = pair
    finish_game(room, wait)
    room.get_ready("b", room.turn_mark(1))
    assert (wait(59).game.over, wait(1).game.over) == (True, False)


def test_whoever_lets_the_clock_run_out_has_five_seconds_a_turn_until_they_act(pair):
    room, wait = pair
    seat = wait(0).game.turn
    wait(120)
    room.move("ba"[seat], room.turn_mark(1 - seat), "pass")
    assert room.due_in == 5
    room.wake("ab"[seat])
    assert room.due_in == 120


def test_a_friend_who_left_long_ago_is_not_waited_for_in_the_next_game(pair):
    room, wait = pair
    finish_game(room, wait)
    room.flow.idle.clear()
    room.attend({"a"})
    wait(30)
    room.start("a")
    if room.flow.session.game.turn == 0:
        room.move("a", room.turn_mark(0), room_message(room, "a")["game"]["hand"][0])
    assert room.due_in == 2


def test_the_host_gives_an_absent_friends_hand_to_a_computer_in_the_middle_of_a_game(
    server, monkeypatch
):
    host, guest = server.visitor(), server.visitor()
    seat_friends(host, guest, players=2, changes={"deals_per_game": 2})
    for person in (host, guest) * 3:
        person.catch_up()
        person.act()
    assert host.do("free", seat=1, name="Guest 0") == "cannot_free"
    monkeypatch.setattr("tienlen_sim.play.web.room.RETURN_SECONDS", 0)
    guest.leave()
    while not host.room["seats"][1]["can_be_freed"]:
        host.hear("room")
    held = host.game["hand"]
    assert host.do("free", seat=1, name="Guest 0") is None
    assert (host.game["hand"], host.game["seats"][1]["name"]) == (held, None)
    play_out(host)
    assert guest.enter(host.room_id).do("join", name="Guest 0") is None


def test_a_guest_whom_the_host_removes_cannot_sit_down_again(server):
    host, guest = server.visitor().start("friends"), server.visitor()
    guest.enter(host.room_id).do("join", name="Pest")
    assert host.do("free", seat=1, name="Somebody else") == "cannot_free"
    assert host.do("free", seat=1, name="Pest") is None
    assert guest.do("join", name="Pest again") == "barred"


@pytest.mark.parametrize(("players", "waits"), [(1, True), (2, False)])
def test_the_clock_waits_for_a_reader_who_plays_alone(server, players, waits):
    people = [server.visitor() for _ in range(players)]
    seat_friends(*people, preset="fayetteville")
    people[0].do("reading", reading=True)
    assert (people[0].room["seconds_left"] is None) == waits
    people[0].do("reading", reading=False)
    assert people[0].game["turn_seconds"] == 42


def test_a_private_link_brings_the_name_and_the_seats_to_another_browser(server):
    old, new = server.visitor().start("daily", name="Minh"), server.visitor()
    link = old.ask("/api/link", {})
    assert new.ask("/api/link/check", link) == {"name": "Minh", "tables": 1, "is_you": False}
    assert new.ask("/api/link/take", {"key": "x" * 43}) == {"code": "bad_link"}
    assert new.ask("/api/home")["name"] is None
    new.ask("/api/link/take", link)
    assert new.ask("/api/home")["name"] == "Minh"
    assert new.enter(old.room_id).game["hand"] == old.game["hand"]


def test_the_terminal_and_the_browser_have_one_rule_for_names(server, tienlen):
    server.visitor().open_room("daily", name="Minh")
    play_daily("Earl")
    assert "in a browser" in tienlen("play", "--daily", "--name", "minh\u200b").refusal()
    assert "taken" in tienlen("play", "--daily", "--name", "You").refusal()
    assert name_for_terminal("earl") == "Earl"
    assert server.visitor().start("daily", name="🐯" * 40).room["seats"][0]["name"] == "🐯" * 40


def test_the_servers_owner_can_free_a_name_for_one_newcomer(server, tienlen):
    play_out(server.visitor().start("daily", name="Minh"))
    assert "Minh" in tienlen("leaderboard", "free", "Mihn").refusal()
    assert "Minh is free" in tienlen("leaderboard", "free", "minh").out
    newcomer = server.visitor().start("daily", name="MINH")
    assert (newcomer.room["seats"][0]["name"], newcomer.room["practice"]) == ("Minh", True)
    assert server.visitor().open_room("daily", name="Minh") == {"code": "name_taken"}


def test_a_page_from_yesterday_starts_no_attempt_and_tomorrow_is_named(server):
    player = server.visitor()
    assert player.open_room("daily", day=str(today() - timedelta(1))) == {"code": "new_day"}
    assert not player.ask("/api/home")["attempted"]
    assert player.ask(f"/api/leaderboard/{today() + timedelta(1)}") == {"code": "day_to_come"}


def test_an_unfinished_attempt_is_listed_behind_newer_tables_and_its_results_are_kept(server):
    player = server.visitor().start("daily")
    for _ in range(6):
        player.open_room()
    assert player.ask("/api/home")["rooms"][-1]["id"] == player.room_id
    play_out(player)
    assert player.ask("/api/home")["results"] == player.room_id


def test_a_bill_shows_its_payee_and_only_its_cards_and_every_deal_opens_again(server, deal):
    deal("3S", "4S 5C 5D 6S 6H 7C 7D 7H KH 2H")
    player = server.visitor().start(preset="dem-la", players=2, changes={"deals_per_game": 2})
    assert player.do("deal", number=1) == player.do("write") == "under_way"
    player.act()
    ended, bill = player.game, player.game["story"][-1]
    assert (bill["to"], bill["total"]) == (0, (10 + 20 + 30) * 2 * 3)
    assert bill["shown"] == ["5C", "5D", "6S", "6H", "7C", "7D", "2H"]
    play_out(player)
    player.say("deal", number=1)
    assert player.hear("deal")["game"].items() <= ended.items()


def test_a_chops_payment_shows_all_that_was_chopped(server, deal):
    deal("3S 4S 2H 9S 9C 9D 9H", "KS 5S 5C 6S 6C 7S 7C 8D")
    people = [server.visitor(), server.visitor()]
    seat_friends(*people, preset="southern", players=2)
    for turn, move in enumerate(["3S", "KS", "2H", "5S 5C 6S 6C 7S 7C", "9S 9C 9D 9H", "pass"]):
        people[turn % 2].catch_up()
        assert people[turn % 2].move(move) is None
    assert people[1].game["for_place"] == 0
    paid = people[1].game["story"][-1]
    assert (paid["amount"], " ".join(paid["shown"])) == (2 + 3, "2H 5S 5C 6S 6C 7S 7C")


def test_a_finished_game_is_written_as_a_deal_that_can_be_read(server):
    player = server.visitor().start(preset="southern", changes={"deals_per_game": 2})
    dealt = player.game["hand"]
    play_out(player)
    player.say("write")
    table = deals_in(player.hear("written")["text"])
    assert (table.players, len(table.deals), table.rules.scoring) == (4, 2, "stakes")
    assert list(map(card_code, table.deals[0].hands[0])) == dealt


def test_a_hint_lists_no_two_moves_of_the_same_ranks(server, deal):
    deal("3S 3C 3D 3H 9S", "4S 5S")
    player = server.visitor().start(players=2)
    player.say("hint")
    sizes = [len(move["cards"]) for move in player.hear("hint")["moves"]]
    assert sorted(sizes) == [1, 2, 3, 4]


def test_a_persons_move_waits_for_the_disk_and_a_month_away_loses_nothing(serve, data_folder):
    server, asked = serve(), []
    player = server.visitor().start()
    server.store._database.set_trace_callback(asked.append)
    player.act()
    assert asked[0] == "PRAGMA synchronous = FULL"
    server.store._database.execute("UPDATE rooms SET touched = touched - 31 * 86400")
    server.store._database.commit()
    returning = serve().visitor()
    returning.cookie = player.cookie
    assert returning.enter(player.room_id).game == player.game


def test_a_guest_who_reloads_in_a_game_cannot_lose_the_seat(pair):
    room, _ = pair
    room.attend({"a"})
    for room._clock.now, can in [(29, False), (30, True)]:
        assert room.can_be_freed(1) == can


def test_a_latecomer_starts_a_lone_hosts_clock_and_is_dealt_in_at_the_next_deal():
    record = RoomRecord(
        "id", "friends", "playpendium", "greedy@1", [Member("a", "An"), None], [0, 0]
    )
    room = Room(record, 0, clock := FakeClock())
    room.attend({"a", "b"})
    room.start("a")
    room.tick()
    assert room.due_in is None
    room.join("b", "Bình")
    while len(record.deals) < 2:
        assert room_message(room, "b")["game"] is None
        clock.now += room.due_in
        room.tick()
    assert len(room_message(room, "b")["game"]["hand"]) == 13
    while record.under_way:
        room.get_ready("b", room.turn_mark(1))
        clock.now += room.due_in
        room.tick()
    assert record.totals[1] == sum(deal[1] for deal in room.flow.session.points[1:])


def test_leaving_in_a_game_keeps_the_deals_that_were_played_on_the_running_score(server, deal):
    deal("3S", "4S 2H")
    host, guest = server.visitor(), server.visitor()
    seat_friends(host, guest, preset="dem-la", players=2)
    host.act()
    assert guest.do("leave") is guest.do("join", name="Back") is None
    assert guest.room["seats"][1]["total"] == -(2 + 20) * 2 * 3
    stored = server.store.load(host.room_id)
    assert (stored.waiting, stored.scored_before) == ([1], {1: -132})


def test_an_onlooker_does_not_make_the_clock_run(server):
    people = [server.visitor(), server.visitor()]
    seat_friends(*people, players=2)
    onlooker = server.visitor().enter(people[0].room_id)
    for person in people:
        person.leave()
    while not all(seat["away"] for seat in onlooker.room["seats"]):
        onlooker.hear("room")
    server.site.live_rooms.live[onlooker.room_id].room.flow.turn_began -= 1000
    onlooker.do("wake")
    assert server.session(onlooker).written_deals() == [""]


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


def test_an_attempt_counts_even_after_its_game_is_discarded(server):
    player = server.visitor()
    assert player.ask(f"/api/rooms/{player.open_room('daily')['id']}/discard", {}) == {}
    assert player.ask("/api/home")["rooms"] == []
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
    disguised = [f"Thảo{unseen}" for unseen in "\u2060\u200b\xad\u3164\ufe0f"]
    for name in ("THẢO", "Tha\u0309o", "bình", "You", *disguised):
        assert server.visitor().open_room("daily", name=name) == {"code": "name_taken"}
    assert Leaderboard().usual_player() == "Bình"


def test_the_leaderboard_of_the_first_release_is_shown_beside_the_builtins(server, data_folder):
    shutil.copy(SAMPLES / "leaderboard-1.sqlite", data_folder / "leaderboard.sqlite")
    scores = json.loads((SAMPLES / "scores-1.json").read_bytes())["scores"]
    board = server.visitor().ask(f"/api/leaderboard/{scores[0]['day']}")
    assert {row["player"] for row in board["all_time"]} == {score["player"] for score in scores}
    assert board["daily"]
    assert board["strategies"]


def test_the_rooms_of_format_1_go_on(stored):
    _, player = stored("tables-1.sqlite")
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

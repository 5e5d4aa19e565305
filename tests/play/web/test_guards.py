"""What the server refuses, and that a refusal harms nothing."""

import sqlite3
import threading
import time

import pytest
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.play.helpers import FakeClock
from tests.play.web.visitors import PATIENCE, play_out, seat_friends
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.web import conversation, menu
from tienlen_sim.play.web.limits import Allowance, Limits, Rate, Refused
from tienlen_sim.play.web.live_rooms import Guest
from tienlen_sim.play.web.server import configure


def closing_of(visitor):
    with pytest.raises(ConnectionClosed) as closed:
        visitor.hear("nothing")
    return closed.value.rcvd


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("path", ["/", "/healthz", "/static/main.js", "/api/home", "/missing"])
def test_every_answer_has_the_content_security_policy(server, path):
    policy = server.visitor().request(path).getheader("Content-Security-Policy")
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


def test_the_cookie_is_kept_from_scripts_other_sites_and_the_database(serve, data_folder):
    player = serve(url="https://cards.example").visitor().start()
    cookie = player.request("/api/home").getheader("Set-Cookie")
    assert all(word in cookie for word in ("HttpOnly", "SameSite=lax", "Secure"))
    stored = b"".join(path.read_bytes() for path in data_folder.glob("web/tables*"))
    assert player.room_id.encode() in stored
    assert player.cookie.partition("=")[2].encode() not in stored


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_another_origin_is_refused(server, origin):
    player = server.visitor()
    assert (
        player.request("/api/rooms", {"kind": "daily", "name": "An"}, Origin=origin).status == 403
    )
    with pytest.raises(InvalidStatus, match="403"):
        player.knock(player.open_room()["id"], origin=origin)


def test_the_server_answers_only_to_its_own_names(serve):
    player = serve(url="https://cards.example").visitor()
    assert player.request("/", Host="other.example", Origin="http://other.example").status == 403
    assert player.request("/", Host="cards.example", Origin="https://cards.example").status == 200
    assert player.request("/", Origin="https://cards.example").status == 200
    assert player.request("/", Host="localhost:8000").status == 200


@pytest.mark.parametrize(
    "wanted",
    [
        {"preset": "house.toml"},
        {"preset": "./playpendium"},
        {"level": "bot.py"},
        {"level": "cmd:true"},
        {"level": "planner:hold_twos=false"},
        {"level": "cheater"},
        {"kind": "friends", "players": 53},
        {"kind": "friends", "players": True},
    ],
)
def test_a_visitor_can_name_nothing_that_is_not_on_offer(server, tmp_path, monkeypatch, wanted):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text("hand_size = 5")
    (tmp_path / "bot.py").write_text("open('ran', 'w')")
    assert server.visitor().open_room(**wanted) == {"code": "not_on_offer"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{", "bad_request"),
        (b"\xff\xfe\xfd", "bad_request"),
        (b"[" * 1900, "bad_request"),
        ({"kind": "solo", "preset": ["x"], "level": 1}, "bad_request"),
        ({"kind": "daily", "name": "\x1b[2J"}, "bad_name"),
        ({"kind": "daily", "name": "\ud800"}, "bad_name"),
        (b" " * 2001, "too_large"),
    ],
)
def test_a_bad_request_for_a_room_gets_a_named_refusal(server, body, code):
    assert server.visitor().ask("/api/rooms", body) == {"code": code}
    assert server.store.count_rooms() == 0


@pytest.mark.parametrize("asked", ["house.toml/2", "playpendium/1", "playpendium/many"])
def test_only_rules_on_offer_are_explained(server, asked):
    player = server.visitor()
    assert player.ask(f"/api/rules/{asked}") == {"code": "not_on_offer"}


def test_a_bad_move_changes_nothing_and_the_table_goes_on(server):
    player = server.visitor().start(preset="fayetteville")
    before, card = server.session(player).written_deals(), player.game["hand"][0]
    odd = ["", "xyz", f"{card} " * 17, "2H " * 300, "peek 99", "peek ²", "pocket", "sneak 3S"]
    for move in [*odd, "pocket 3S 4S", "\ud800", f"{card}, {card}"]:
        assert player.move(move) == "illegal", move
        assert player.do("check", cards=move) in ("illegal", None)
    player.socket.send(b"\x00")
    assert player.hear("refused")["code"] == "bad_request"
    assert server.session(player).written_deals() == before
    player.act()
    assert server.session(player).written_deals() != before


def test_a_game_played_alone_is_no_room_to_anyone_else(server):
    owner, other = server.visitor().start(), server.visitor()
    assert closing_of(other.knock(owner.room_id)).reason == "no_room"
    owner.leave()
    eventually(lambda: not server.site.live_rooms.live)
    assert closing_of(other.knock(owner.room_id)).reason == "no_room"
    assert other.ask(f"/api/rooms/{owner.room_id}/qr.svg") == {"code": "no_room"}
    other.cookie = "tienlen=short"
    assert closing_of(other.knock(owner.room_id)).reason == "no_cookie"


def test_a_message_over_the_limit_closes_the_connection(server):
    player = server.visitor().start()
    player.say("check", cards="x" * 2000)
    assert closing_of(player).code == 1009


def test_too_many_messages_close_the_connection(serve):
    player = serve(messages=Rate(3, 0.01)).visitor().start()
    for _ in range(4):
        player.say("nonsense")
    assert closing_of(player).reason == "too_fast"


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ({"new_rooms": Rate(2, 0.01)}, "too_many_rooms"),
        ({"rooms": 2}, "server_full"),
        ({"requests": Rate(3, 0.01)}, "too_fast"),
    ],
)
def test_a_room_past_a_limit_is_refused(serve, limit, code):
    player = serve(**limit).visitor()
    assert [player.open_room().get("code") for _ in range(3)] == [None, None, code]


@pytest.mark.parametrize(
    ("limit", "code"),
    [("connections_per_address", "too_many_connections"), ("connections", "server_full")],
)
def test_a_connection_past_a_limit_is_refused_until_another_closes(serve, limit, code):
    server = serve(**{limit: 1})
    first, second = server.visitor().start(), server.visitor()
    room = second.open_room()["id"]
    assert closing_of(second.knock(room)).reason == code
    first.leave()
    eventually(lambda: not server.site.live_rooms.live)
    assert second.enter(room).game["turn"]


def test_a_hint_past_the_limit_is_refused(serve):
    player = serve(hints=Rate(1, 0.01)).visitor().start()
    player.say("hint")
    player.hear("hint")
    assert player.do("hint") == "too_many_hints"


def test_an_allowance_comes_back_at_its_rate():
    allowance = Allowance(Rate(at_once=2, per_minute=6), "no", clock := FakeClock())

    def spent(key):
        try:
            allowance.spend(key)
        except Refused:
            return False
        return True

    assert [spent("a"), spent("a"), spent("a"), spent("b")] == [True, True, False, True]
    clock.now = 10
    allowance.forget_the_idle()
    assert [spent("a"), spent("a")] == [True, False]


def test_a_table_goes_only_when_room_is_needed_and_a_finished_game_goes_first(serve):
    player = serve(rooms=3, idle_seconds=-1).visitor()
    oldest = player.open_room()["id"]
    play_out(player.start(changes={"deals_per_game": 1}))
    finished = player.room_id
    player.leave()
    newer = [player.open_room()["id"] for _ in range(2)]
    assert {room["id"] for room in player.ask("/api/home")["rooms"]} == {oldest, *newer}
    assert closing_of(player.knock(finished)).reason == "no_room"
    player.open_room()
    assert closing_of(player.knock(oldest)).reason == "no_room"


def test_refused_names_and_a_resumed_daily_use_up_no_new_tables(serve):
    player = serve(new_rooms=Rate(1, 0.01)).visitor()
    for name in ("You", "", "greedy"):
        assert player.open_room("daily", name=name)["code"] in ("name_taken", "bad_name")
    opened = player.open_room("daily")
    assert player.open_room() == {"code": "too_many_rooms"}
    assert player.open_room("daily") == {"id": opened["id"]}


@pytest.mark.parametrize("proxy", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_a_proxy_on_this_machine_is_believed_however_it_connects(server, proxy):
    trusted = configure(server.site, Limits()).forwarded_allow_ips
    assert proxy in ProxyHeadersMiddleware(None, trusted).trusted_hosts


@pytest.fixture
def blocked():
    """`stall` stands in for slow work: it does not return until the test ends."""
    entered, released = threading.Event(), threading.Event()

    def stall(*_):
        entered.set()
        released.wait()
        raise Refused("busy")

    yield stall, entered
    released.set()


def test_hints_that_never_end_hold_up_no_table_and_the_next_is_refused(serve, blocked, monkeypatch):
    stall, entered = blocked
    monkeypatch.setattr(conversation, "advise", stall)
    server = serve(waiting_hints=1)
    asker, other = server.visitor().start(), server.visitor().start("daily")
    asker.say("hint")
    assert entered.wait(PATIENCE)
    other.say("hint")
    assert other.hear("refused")["code"] == "busy"
    assert not other.game["hinted"]
    assert not asker.catch_up()["game"]["hinted"]
    for player in (asker, other):
        assert player.move(player.lowest_move()) is None


def test_slow_opponents_hold_up_no_other_table(server, blocked, monkeypatch):
    (stall, entered), advance = blocked, Session.advance
    monkeypatch.setattr(menu, "levels", lambda _: ["greedy", "search"])
    slow = [server.visitor().start(level="search") for _ in range(3)]
    quick = server.visitor().start()
    monkeypatch.setattr(
        Session, "advance", lambda game: (stall if game.table.opponents[0].slow else advance)(game)
    )
    for player in slow:
        player.say("move", mark=player.room["mark"], move=player.lowest_move())
    assert entered.wait(PATIENCE)
    for _ in range(5):
        quick.act()
    assert server.session(quick).moves_made[0] == 5


def test_a_client_that_has_stopped_reading_is_dropped_and_not_waited_for():
    guest = Guest("someone", most_unsent=2)
    for number in range(3):
        assert not guest.dropped.is_set()
        guest.show({"number": number}, None)
    assert guest.dropped.is_set()


def test_a_move_that_cannot_be_stored_is_confirmed_to_nobody(server, monkeypatch):
    def full(*_, **__):
        raise sqlite3.OperationalError("database or disk is full")

    people = [server.visitor(), server.visitor()]
    seat_friends(*people, players=2)
    mover = next(person for person in people if person.game["turn"])
    with monkeypatch.context() as patch:
        patch.setattr(server.store, "save", full)
        mover.say("move", mark=mover.room["mark"], move=mover.game["hand"][0])
        assert [closing_of(person).code for person in people] == [1012, 1012]
    assert [person.game["told"] for person in people] == [0, 0]
    assert len(mover.enter(mover.room_id).game["hand"]) == 13
    assert mover.move(mover.game["hand"][0]) is None

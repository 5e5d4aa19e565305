"""A visitor without a browser: the same requests that the page makes."""

import json
from http.client import HTTPConnection

from websockets.sync.client import connect

PATIENCE = 60  # seconds; a busy machine must not fail a test


class Visitor:
    """`heard` is everything that the server has sent it, as text."""

    def __init__(self, port):
        self.port, self.cookie, self.heard = port, "", []
        self.socket = self.room = None
        self.home = self.ask("/api/home")

    def request(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        content = json.dumps(body) if isinstance(body, dict) else body
        method = "GET" if body is None else "POST"
        connection.request(method, path, content, {"Cookie": self.cookie, **headers})
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        self.cookie = (response.getheader("Set-Cookie") or self.cookie).partition(";")[0]
        self.heard.append(response.text)
        return response

    def ask(self, path, body=None, **headers):
        return json.loads(self.request(path, body, **headers).text)

    def open_room(self, kind="solo", **wanted):
        usual = {"preset": "playpendium", "level": "greedy", "players": 4, "name": "An"}
        return self.ask("/api/rooms", {"kind": kind, **usual, **wanted})

    def knock(self, room_id, **options):
        url, headers = f"ws://127.0.0.1:{self.port}/api/rooms/{room_id}", {"Cookie": self.cookie}
        opening = connect(url, additional_headers=headers, proxy=None, max_queue=None, **options)
        self.room_id, self.socket = room_id, opening.__enter__()
        return self

    def enter(self, room_id):
        self.knock(room_id).hear("room")
        return self

    def start(self, kind="solo", **wanted):
        return self.enter(self.open_room(kind, **wanted)["id"])

    def leave(self):
        if self.socket:
            self.socket.close()

    def say(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def hear(self, *kinds):
        """The next message of one of these types."""
        while True:
            self.heard.append(self.socket.recv(PATIENCE))
            message = json.loads(self.heard[-1])
            if message["type"] == "room":
                self.room = message
            if message["type"] in kinds:
                return message

    def do(self, kind, **fields):
        """Make a request, and read all that it brought. Returns the code of any refusal."""
        self.say(kind, **fields)
        self.say("nonsense")
        code = self.hear("refused")["code"]
        if code != "bad_request":
            self.hear("refused")
            return code
        return None

    def catch_up(self):
        self.say("nonsense")
        self.hear("refused")
        return self.room

    @property
    def game(self):
        return self.room["game"]

    def move(self, move):
        return self.do("move", mark=self.room["mark"], move=move)

    def lowest_move(self):
        turn, pile = self.game["turn"], self.game["pile"]
        if turn["usable"] and len(pile) <= 1:
            self.say("check", cards=turn["usable"][0])
            if self.hear("verdict")["legal"]:
                return turn["usable"][0]
        return "pass"

    def act(self):
        if self.game["turn"]:
            too_late = "not_your_turn" if self.game["chop_window"] else None
            assert self.move(self.lowest_move()) in (None, too_late)
        elif self.game["phase"] == "deal_over":
            self.do("ready", mark=self.room["mark"])


def play_out(*visitors):
    for _ in range(5000):
        for visitor in visitors:
            visitor.catch_up()
            visitor.act()
        if all(visitor.game["phase"] == "over" for visitor in visitors):
            return
    raise AssertionError("the game has stalled")


def seat_friends(host, *guests, **wanted):
    host.start("friends", **wanted)
    for number, guest in enumerate(guests):
        assert guest.enter(host.room_id).do("join", name=f"Guest {number}") is None
    assert host.do("start") is None
    for guest in guests:
        guest.catch_up()

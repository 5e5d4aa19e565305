"""What a visitor does outside a room: opening one, signing up, and reading the leaderboard."""

import secrets
import threading
import unicodedata
from datetime import date
from functools import lru_cache
from typing import Any, Literal

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.versions import builtin_names
from tienlen_sim.play.daily import days
from tienlen_sim.play.daily.editions import builtin_scores, daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import read_name
from tienlen_sim.play.daily.standings import standings
from tienlen_sim.play.game.table import DEFAULT_PLAYERS
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Limits, Refused
from tienlen_sim.play.web.room import Member, RoomRecord
from tienlen_sim.play.web.store import WebStore

_ROOMS_LISTED, _ROWS_LISTED = 5, 100
# Unicode counts these as letters and symbols, but they are drawn as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"

_builtin_scores = lru_cache(maxsize=64)(builtin_scores)  # `master` takes its time


def read_player_name(text: str) -> str:
    """A new name. It is stricter than `read_name`, which must open every stored one."""
    try:
        name = read_name(text)
    except BadInput:
        raise Refused("bad_name") from None
    if not _as_seen(name):
        raise Refused("bad_name")
    return name


def _as_seen(name: str) -> str:
    """The characters that show, in one form and letter case."""
    shown = (c for c in name if unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS)
    return unicodedata.normalize("NFKC", "".join(shown)).casefold()


class VisitorRequests:
    """Its methods wait for the disk, so call them from a thread."""

    def __init__(self, store: WebStore, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._opening = threading.Lock()  # two quick taps must not make two first attempts

    def home(self, visitor: str) -> dict[str, Any]:
        today = days.today()
        rooms = [
            {"id": room.id, "kind": room.kind, "preset": room.preset, "day": room.day}
            | {"deal": len(room.deals) if room.under_way else 0}
            for room in self._open_rooms(visitor)[:_ROOMS_LISTED]
        ]
        return {
            "presets": menu.offers(),
            "words": menu.words(),
            "name": self._store.player_name(visitor),
            "today": str(today),
            "attempted": self._store.has_attempted(visitor, today),
            "rooms": rooms,
        }

    def open_room(self, visitor: str, request: object) -> str:
        """The id of the room that the request describes."""
        with self._opening:
            match request:
                case {"kind": "solo", "preset": str(preset), "level": str(level)}:
                    return self._free("solo", Member(visitor, ""), preset, level, DEFAULT_PLAYERS)
                case {
                    "kind": "friends",
                    "preset": str(preset),
                    "level": str(level),
                    "players": int(players),
                    "name": str(name),
                }:
                    host = Member(visitor, read_player_name(name))
                    return self._free("friends", host, preset, level, players)
                case {"kind": "daily", "name": str(name)}:
                    return self._daily(visitor, name, days.today())
        raise Refused("bad_request")

    def leaderboard(self, visitor: str, day: str) -> dict[str, Any]:
        """As `leaderboard --json`, with the best of a long table and the visitor's own row."""
        try:
            chosen = days.read_day(day)
        except BadInput:
            raise Refused("bad_request") from None
        you = self._store.player_name(visitor)
        found = standings(chosen, _builtin_scores).summary()
        if chosen == days.today():  # the scores to beat, even before anyone has played
            scores = _builtin_scores(chosen).items()
            found["strategies"] = [{"name": name, "points": points} for name, points in scores]
        for table in ("daily", "all_time"):
            rows = enumerate(found[table])
            found[table] = [row for n, row in rows if n < _ROWS_LISTED or row["player"] == you]
        return found | {"you": you, "today": str(days.today())}

    def _open_rooms(self, visitor: str) -> list[RoomRecord]:
        return [
            room
            for room in self._store.rooms_of(visitor)
            if visitor in room.visitors
            and (room.kind == "friends" or room.under_way or not room.game)
        ]

    def _free(
        self, kind: Literal["solo", "friends"], host: Member, preset: str, level: str, players: int
    ) -> str:
        menu.check_players(preset, players)
        if level not in menu.levels(preset):
            raise Refused("not_on_offer")
        return self._add(kind, host, preset, str(menu.opponent(level).spec), players)

    def _daily(self, visitor: str, name: str, day: date) -> str:
        for room in self._open_rooms(visitor):
            if room.day == str(day):
                return room.id
        name = self._store.player_name(visitor) or self._sign_up(visitor, read_player_name(name))
        tried = self._store.has_attempted(visitor, day) or Leaderboard().has_attempted(day, name)
        table = daily_table(day)
        about = (table.rules.name, str(table.opponents[0].spec), table.players)
        return self._add("daily", Member(visitor, name), *about, day=str(day), practice=tried)

    def _sign_up(self, visitor: str, name: str) -> str:
        """A name from the terminal or from an import is taken too, as is a built-in's."""
        on_the_board = {each.casefold() for each in Leaderboard().players()}
        taken = name.casefold() in on_the_board or _as_seen(name) in builtin_names()
        if taken or not self._store.claim_name(visitor, name):
            raise Refused("name_taken", 409)
        return name

    def _add(
        self, kind: Any, host: Member, preset: str, opponent: str, players: int, **daily: Any
    ) -> str:
        if self._store.count_rooms() >= self._limits.rooms:
            raise Refused("server_full", 503)
        room_id, members = secrets.token_urlsafe(16), [host, *[None] * (players - 1)]
        record = RoomRecord(room_id, kind, preset, opponent, members, [0] * players, **daily)
        self._store.save(room_id, record.as_json(), record.visitors)
        return room_id

"""What a visitor does outside a room: opening one, signing up, and reading the leaderboard."""

import secrets
import threading
from collections.abc import Callable
from datetime import date
from functools import lru_cache, partial
from typing import Any

from tienlen_sim.drivers.positions.judge import usual_players
from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.play.daily import days
from tienlen_sim.play.daily.editions import builtin_scores, daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.names import NameTaken, new_name
from tienlen_sim.play.daily.scores import BadName
from tienlen_sim.play.daily.standings import standings
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.limits import Limits, Refused
from tienlen_sim.play.web.owners import name_for_browser
from tienlen_sim.play.web.record import Member, RoomRecord
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.rules import PRESETS

_ROWS_LISTED = 100

_builtin_scores = lru_cache(maxsize=64)(builtin_scores)  # `master` takes its time


def read_player_name(text: str, read: Callable[[str], str] = new_name) -> str:
    try:
        return read(text)
    except NameTaken:
        raise Refused("name_taken", 409) from None
    except BadName:
        raise Refused("bad_name") from None


class VisitorRequests:
    """Its methods wait for the disk, so call them from a thread."""

    def __init__(self, store: WebStore, limits: Limits, offered: menu.Menu) -> None:
        self._store, self._limits, self._menu = store, limits, offered
        self._opening = threading.Lock()  # two quick taps must not make two first attempts

    def home(self, visitor: str) -> dict[str, Any]:
        today, rooms = days.today(), self._store.rooms_of(visitor)
        listed = [_listed(room, visitor, used) for room, used in rooms if _is_open(room)]
        try:
            attempted = self._has_attempted(visitor, today)
        except (BadInput, RunFailed):  # a broken leaderboard must not keep anyone from playing
            attempted = False
        return {
            "presets": self._menu.offers(),
            "words": menu.words(),
            "name": self._store.player_name(visitor),
            "today": str(today),
            "seconds_to_next_day": days.seconds_to_next_day(),
            "attempted": attempted,
            "results": _finished_attempt(rooms, today),
            "rooms": listed[:_ROWS_LISTED],
        }

    def who_is(self, visitor: str) -> dict[str, Any]:
        """What a private link would bring."""
        name, rooms = self._store.player_name(visitor), self._store.rooms_of(visitor)
        if not (name or rooms):
            raise Refused("bad_link", 404)
        names = (m.name for room, _ in rooms for m in room.members if m and m.visitor == visitor)
        tables = sum(_is_open(room) for room, _ in rooms)
        return {"name": name or next(filter(None, names), None), "tables": tables}

    def open_room(self, visitor: str, request: object, pay: Callable[[], None]) -> str:
        """The id of the room that the request describes. `pay` is called only for a new one."""
        with self._opening:
            match request:
                case {"kind": "solo", "preset": str(), "level": str()}:
                    return self._add(self._chosen(Member(visitor, ""), request), pay)
                case {"kind": "friends", "preset": str(), "level": str(), "name": str(name)}:
                    host = Member(visitor, read_player_name(name))
                    return self._add(self._chosen(host, request), pay)
                case {"kind": "daily", "name": str(name), **others}:
                    today = days.today()
                    if others.get("day", str(today)) != str(today):  # the page was left open
                        raise Refused("new_day", 409)
                    return self._daily(visitor, name, today, pay)
        raise Refused("bad_request")

    def leaderboard(self, visitor: str, day: str) -> dict[str, Any]:
        """As `leaderboard --json`, with the best of a long table and the visitor's own row."""
        try:
            chosen = days.read_day(day)
        except days.DayToCome:
            raise Refused("day_to_come") from None
        except BadInput:
            raise Refused("bad_day") from None
        you = self._store.player_name(visitor)
        found = standings(chosen, _builtin_scores).summary()
        if chosen == days.today():  # the scores to beat, even before anyone has played
            scores = _builtin_scores(chosen).items()
            found["strategies"] = [{"name": name, "points": points} for name, points in scores]
        for table in ("daily", "all_time"):
            rows = enumerate(found[table])
            found[table] = [row for n, row in rows if n < _ROWS_LISTED or row["player"] == you]
        results = _finished_attempt(self._store.rooms_of(visitor), chosen)
        return found | {"you": you, "today": str(days.today()), "results": results}

    def _chosen(self, host: Member, request: Any) -> RoomRecord:
        name, players = request["preset"], request.get("players")
        if players is None and request["kind"] == "solo":
            players = usual_players(self._menu.named(name))
        if not isinstance(players, int):
            raise Refused("bad_request")
        rules = self._menu.table(name, request.get("changes", {}), players).rules
        if request["level"] not in menu.levels(rules):
            raise Refused("not_on_offer")
        record = _new(
            request["kind"], host, name, str(menu.opponent(request["level"]).spec), players
        )
        record.changed = rules != self._menu.named(name)
        # Stored whole, so that the table goes on whatever becomes of the file.
        record.settings = rules.settings() if record.changed or name not in PRESETS else None
        return record

    def _daily(self, visitor: str, typed: str, day: date, pay: Callable[[], None]) -> str:
        for room, _ in self._store.rooms_of(visitor):
            if room.day == str(day) and _is_open(room):
                return room.id
        owned = self._store.player_name(visitor)
        name = owned or read_player_name(typed, partial(name_for_browser, store=self._store))
        table, player = daily_table(day), Member(visitor, name)
        record = _new(
            "daily", player, table.rules.name, str(table.opponents[0].spec), table.players
        )
        record.day, record.practice = str(day), self._has_attempted(visitor, day, name)
        self._make_room(pay)
        if not owned:
            self._store.claim_name(visitor, name)
        self._store.save(record.id, record.as_json(), record.visitors)
        return record.id

    def _has_attempted(self, visitor: str, day: date, name: str | None = None) -> bool:
        name = name or self._store.player_name(visitor)
        tried_here = self._store.has_attempted(visitor, day)
        return tried_here or (name is not None and Leaderboard().has_attempted(day, name))

    def _add(self, record: RoomRecord, pay: Callable[[], None]) -> str:
        self._make_room(pay)
        self._store.save(record.id, record.as_json(), record.visitors)
        return record.id

    def _make_room(self, pay: Callable[[], None]) -> None:
        pay()
        is_full = self._store.count_rooms() >= self._limits.rooms
        if is_full and not self._store.delete_one_idle(self._limits.idle_seconds):
            raise Refused("server_full", 503)


def _new(kind: Any, host: Member, preset: str, opponent: str, players: int) -> RoomRecord:
    members = [host, *[None] * (players - 1)]
    return RoomRecord(secrets.token_urlsafe(16), kind, preset, opponent, members, [0] * players)


def _is_open(room: RoomRecord) -> bool:
    return room.kind == "friends" or room.under_way or not room.game


def _listed(room: RoomRecord, visitor: str, used: float) -> dict[str, Any]:
    shown = {
        key: getattr(room, key) for key in ("id", "kind", "preset", "changed", "day", "practice")
    }
    return shown | {
        "level": room.level,
        "used": None if room.kind == "friends" else used,  # it would show a friend's secret move
        "friends": [each.name for each in room.members if each and each.visitor != visitor],
        "deal": len(room.deals) if room.under_way else 0,
    }


def _finished_attempt(rooms: list[tuple[RoomRecord, float]], day: date) -> str | None:
    counted = (room for room, _ in rooms if room.day == str(day) and not room.practice)
    return next((room.id for room in counted if not _is_open(room)), None)

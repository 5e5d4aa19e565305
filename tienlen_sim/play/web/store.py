"""The server's own SQLite file: its rooms, and who owns each name on the leaderboard."""

import contextlib
import json
import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from tienlen_sim.environment import data_folder
from tienlen_sim.errors import BadInput
from tienlen_sim.play.game.documents import check_version, checked
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.play.web.record import RoomRecord

SCHEMA_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"TLwb", "big")
# A visitor is the hash of a cookie, so a copy of this file gives nobody a seat.
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE rooms (id TEXT PRIMARY KEY, touched REAL NOT NULL, content TEXT NOT NULL);
    CREATE TABLE members (
        visitor TEXT NOT NULL, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        PRIMARY KEY (visitor, room));
    CREATE INDEX members_by_room ON members (room);
    CREATE TABLE players (
        visitor TEXT PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE);
    CREATE TABLE attempts (visitor TEXT NOT NULL, day TEXT NOT NULL, PRIMARY KEY (visitor, day));
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {SCHEMA_VERSION};
    COMMIT;
"""

_FREED = "freed:"  # begins what stands for the visitor of a name that anyone may claim
_IS_FINISHED = """json_valid(content) AND json_extract(content, '$.kind') != 'friends'
    AND json_extract(content, '$.game') > 0
    AND json_extract(content, '$.game') = json_extract(content, '$.games_finished')"""

_log = logging.getLogger(__name__)


def store_path() -> Path:
    return data_folder() / "web" / "tables.sqlite"


class WebStore:
    """Any thread may call it. Each method is one transaction."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            with contextlib.ExitStack() as on_failure:
                self._database = sqlite3.connect(path, check_same_thread=False)
                on_failure.callback(self._database.close)
                self._check_or_create()
                on_failure.pop_all()
        except (sqlite3.Error, BadInput) as error:
            raise BadInput(
                f"The server's tables in {path} cannot be used: {str(error).rstrip('.')}. Nothing "
                "was changed. Restore the file from a copy, or move it away to start afresh. "
                "Players then get their names back through 'tienlen leaderboard free NAME'."
            ) from None

    def close(self) -> None:
        """This folds SQLite's log into the file, which is then whole by itself."""
        with self._lock:
            self._database.close()

    def save(
        self, room: str, content: dict[str, Any], visitors: list[str], *, durable: bool = True
    ) -> None:
        """The same transaction notes a daily game as its visitor's attempt at the day."""
        with self._transaction(durable=durable) as database:
            database.execute(
                "INSERT INTO rooms VALUES (?1, ?2, ?3) "
                "ON CONFLICT (id) DO UPDATE SET touched = ?2, content = ?3",
                (room, time.time(), json.dumps(content)),
            )
            for visitor in visitors:
                database.execute("INSERT OR IGNORE INTO members VALUES (?, ?)", (visitor, room))
                if day := content["day"]:
                    database.execute("INSERT OR IGNORE INTO attempts VALUES (?, ?)", (visitor, day))

    def load(self, room: str) -> RoomRecord | None:
        content = self._one("SELECT content FROM rooms WHERE id = ?", room)
        return None if content is None else _read_room(content)

    def rooms_of(self, visitor: str) -> list[tuple[RoomRecord, float]]:
        """Those in which the visitor has a seat, and when each was last used. The latest first."""
        query = "SELECT content, touched FROM members JOIN rooms ON room = id WHERE visitor = ?"
        with self._transaction() as database:
            rows = database.execute(f"{query} ORDER BY touched DESC", (visitor,)).fetchall()
        rooms = []
        for content, touched in rows:
            with contextlib.suppress(Refused):
                rooms.append((_read_room(content), touched))
        return [(room, touched) for room, touched in rooms if visitor in room.visitors]

    def count_rooms(self) -> int:
        return int(self._one("SELECT count(*) FROM rooms"))

    def delete(self, room: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM rooms WHERE id = ?", (room,))

    def delete_one_idle(self, idle_seconds: float) -> bool:
        """Make room: the oldest finished game of one player, or else the oldest table of all."""
        idle = f"SELECT id FROM rooms WHERE touched < ? ORDER BY ({_IS_FINISHED}) DESC, touched"
        with self._transaction() as database:
            query = f"DELETE FROM rooms WHERE id = ({idle} LIMIT 1)"
            return database.execute(query, (time.time() - idle_seconds,)).rowcount == 1

    def player_name(self, visitor: str) -> str | None:
        name: str | None = self._one("SELECT name FROM players WHERE visitor = ?", visitor)
        return name

    def names(self, *, freed: bool = False) -> list[str]:
        """Those that browsers own, or those that have been freed."""
        with self._transaction() as database:
            query = "SELECT name FROM players WHERE (visitor LIKE ?) = ?"
            return [name for (name,) in database.execute(query, (f"{_FREED}%", freed))]

    def claim_name(self, visitor: str | None, name: str) -> None:
        """Take it from whoever has it. Without a visitor it goes to the terminal."""
        with self._transaction() as database:
            database.execute("DELETE FROM players WHERE folded = ?", (name.casefold(),))
            if visitor:
                row = (visitor, name, name.casefold())
                database.execute("INSERT INTO players VALUES (?, ?, ?)", row)

    def free_name(self, name: str) -> None:
        self.claim_name(_FREED + name.casefold(), name)

    def has_attempted(self, visitor: str, day: date) -> bool:
        query = "SELECT 1 FROM attempts WHERE visitor = ? AND day = ?"
        return bool(self._one(query, visitor, str(day)))

    def _one(self, query: str, *values: str) -> Any:
        with self._transaction() as database:
            row = database.execute(query, values).fetchone()
        return row and row[0]

    @contextlib.contextmanager
    def _transaction(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """Any commit outlives a killed process. A durable one also waits for the disk."""
        with self._lock, self._database as database:
            database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            yield database

    def _check_or_create(self) -> None:
        if not self._one("SELECT count(*) FROM sqlite_master"):
            self._database.executescript(_SCHEMA)
        if self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise BadInput("It is another program's database")
        check_version(self._one("PRAGMA user_version"), SCHEMA_VERSION)
        if self._one("PRAGMA quick_check(1)") != "ok":
            raise BadInput("It fails SQLite's integrity check")
        # Without fullfsync, macOS leaves a write in the drive's own cache.
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON"
        )


def damaged_room(error: Exception) -> Refused:
    """Log the cause, and give the refusal after which a page does not try again."""
    _log.error("A stored table is damaged, and cannot be opened: %r", error)
    return Refused("damaged_room", 410)


def _read_room(content: str) -> RoomRecord:
    try:
        return checked(RoomRecord, json.loads(content))
    except ValueError as error:
        raise damaged_room(error) from None

"""The leaderboard: an SQLite file in the user's data folder."""

import contextlib
import getpass
import math
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from pathlib import Path

from tienlen_sim.environment import data_folder
from tienlen_sim.errors import BadInput, RunFailed
from tienlen_sim.play.daily.scores import Score, read_name
from tienlen_sim.play.game.documents import check_version
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU

SCHEMA_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"TLen", "big")
_SCHEMA = (
    # Every daily game begun here, finished or not.
    "CREATE TABLE attempts (day TEXT NOT NULL, player TEXT NOT NULL, UNIQUE (day, player))",
    # `deals` holds a line of moves for each deal.
    """CREATE TABLE scores (
        day TEXT NOT NULL, player TEXT NOT NULL, points REAL NOT NULL,
        hinted INTEGER NOT NULL, deals TEXT NOT NULL, PRIMARY KEY (day, player))""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_SELECT_SCORES = "SELECT day, player, points, hinted, {deals} FROM scores"
_NOT_ITS_FAULT = ("BUSY", "LOCKED", "FULL", "READONLY", "CANTOPEN", "IOERR", "PERM")

# The integrity check reads the whole file, so it is repeated only after another's write.
_sound_as_of: dict[Path, tuple[int, ...] | None] = {}
_stored_name = lru_cache(maxsize=10_000)(read_name)


class Leaderboard:
    """Each method is one transaction. Reading never makes the file."""

    def __init__(self) -> None:
        self.path = data_folder() / "leaderboard.sqlite"

    def scores(self, *, with_moves: bool = True) -> list[Score]:
        select = _SELECT_SCORES.format(deals="deals" if with_moves else "''")
        with self._open() as database:
            query = f"{select} ORDER BY day, player"
            return [_score_of(*row) for row in database.execute(query)]

    def score_of(self, day: date, player: str) -> Score | None:
        with self._open() as database:
            query = f"{_SELECT_SCORES.format(deals='deals')} WHERE day = ? AND player = ?"
            row = database.execute(query, (str(day), player)).fetchone()
            return _score_of(*row) if row else None

    def players(self) -> list[str]:
        """Everyone who has a score, or has begun a daily game in the terminal."""
        with self._open() as database:
            query = "SELECT player FROM attempts UNION SELECT player FROM scores"
            return [str(player) for (player,) in database.execute(query)]

    def add(self, scores: Iterable[Score]) -> None:
        """Enter the scores, except where the player already has one for the day."""
        rows = [(str(s.day), s.player, s.points, s.hinted, "\n".join(s.deals)) for s in scores]
        with self._open(writing=True) as database:
            database.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?, ?, ?, ?)", rows)

    def has_attempted(self, day: date, player: str) -> bool:
        both = "SELECT day, player FROM attempts UNION SELECT day, player FROM scores"
        with self._open() as database:
            query = f"SELECT 1 FROM ({both}) WHERE day = ? AND player = ?"
            return database.execute(query, (str(day), player)).fetchone() is not None

    def note_attempt(self, day: date, player: str) -> None:
        with self._open(writing=True) as database:
            database.execute("INSERT OR REPLACE INTO attempts VALUES (?, ?)", (str(day), player))

    def usual_player(self) -> str:
        """Who played the last daily game here; before that, the name of the user's account."""
        with self._open() as database:
            query = "SELECT player FROM attempts ORDER BY rowid DESC LIMIT 1"
            if row := database.execute(query).fetchone():
                return read_name(str(row[0]))
        try:
            return read_name(getpass.getuser())
        except (OSError, KeyError, ImportError, BadInput):
            raise BadInput("Say who is playing, with --name.") from None

    def _stamp(self) -> tuple[int, ...] | None:
        """Changes when the file is written to or replaced."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    @contextlib.contextmanager
    def _open(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        if writing:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        place = self.path if writing or self.path.exists() else ":memory:"
        try:
            # Closing without a commit undoes everything, the schema of a new file included.
            with contextlib.closing(sqlite3.connect(place, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                stamp = self._stamp()
                _check_or_create(database, known_sound=stamp == _sound_as_of.get(self.path, ()))
                _sound_as_of[self.path] = stamp
                yield database
                if writing:
                    database.execute("COMMIT")
                    _sound_as_of[self.path] = self._stamp()
        except BadInput as error:
            raise BadInput(f"The leaderboard {self.path} cannot be used. {error}") from None
        except (sqlite3.Error, ValueError, TypeError) as error:
            if any(word in getattr(error, "sqlite_errorname", "") for word in _NOT_ITS_FAULT):
                raise RunFailed(f"The leaderboard {self.path} cannot be used: {error}.") from None
            raise BadInput(
                f"The leaderboard {self.path} is damaged ({str(error)[:80]}). Nothing was changed. "
                "Restore it from a copy, or move it away to start a new one."
            ) from None


def enter_score(session: Session) -> None:
    """Put a game on the leaderboard, if it is a finished daily game that counts."""
    table = session.table
    if table.day and session.game.over and not session.practice:
        points, deals = session.view_of(YOU).score(YOU), tuple(session.written_deals())
        score, board = Score(table.day, table.player, points, session.hinted, deals), Leaderboard()
        board.add([score])
        # A score under this name may have been imported since the game began.
        session.practice = board.score_of(table.day, table.player) != score


def _check_or_create(database: sqlite3.Connection, *, known_sound: bool) -> None:
    def ask(question: str) -> object:
        return database.execute(question).fetchone()[0]

    version = ask("PRAGMA user_version")
    if not version and not ask("SELECT count(*) FROM sqlite_master"):
        for statement in _SCHEMA:
            database.execute(statement)
        return
    if ask("PRAGMA application_id") != _APPLICATION_ID or not isinstance(version, int):
        raise BadInput("It is another program's database. Move it away.")
    check_version(version, SCHEMA_VERSION)
    if not known_sound and ask("PRAGMA integrity_check(1)") != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's integrity check")


def _score_of(day: str, player: str, points: float, hinted: int, deals: str) -> Score:
    if not math.isfinite(points):
        raise ValueError("a score is not a number")
    lines = tuple(str.splitlines(deals))
    return Score(date.fromisoformat(day), _stored_name(str(player)), points, bool(hinted), lines)

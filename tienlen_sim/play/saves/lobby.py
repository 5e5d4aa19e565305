"""Taking a seat: finding the game to continue or begin, and keeping it safe while it lasts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import Score
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU, Table
from tienlen_sim.play.saves import saved_games


@contextlib.contextmanager
def take_seat(table: Table, *, new: bool = False, latest: bool = False) -> Iterator[Session]:
    """The unfinished game at this table, or else a new one. Every move of it is saved.

    `new` gives the unfinished game up. `latest` prefers the one played last, at any table.
    """
    with _only_game_in_progress():
        path = (saved_games.latest_path() if latest else None) or saved_games.path_for(table)
        session = _begin(table, path) if new or not path.exists() else saved_games.load(path)
        day, player = session.table.day, session.table.player
        if day:
            Leaderboard().scores()  # if it is damaged, say so now and not after five deals
        session.on_change = lambda: _keep(session, path)
        session.on_change()
        if day:
            Leaderboard().note_attempt(day, player)
        yield session
        if session.game.over:
            session.on_change()  # fails again if the score could not be entered
            path.unlink()


def table_after(session: Session) -> Table:
    """Where "New game" leads: the same rules and opponents with fresh cards, and not a daily."""
    return Table(session.table.rules, session.table.seats)


@contextlib.contextmanager
def _only_game_in_progress() -> Iterator[None]:
    folder = saved_games.games_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise BadInput("A game is open in another terminal. Leave that one first.") from None
    except OSError as error:
        raise BadInput(
            f"Games cannot be saved in {folder}: {error.strerror}. "
            "Set TIENLEN_DATA_DIR to another folder."
        ) from None
    with held:
        yield


def _begin(table: Table, path: Path) -> Session:
    if table.day and path.exists() and not saved_games.load(path).practice:
        raise BadInput(
            f"Only the first attempt at a day counts, and yours at {table.day} is unfinished. "
            "Leave out --new to continue it."
        )
    session = Session(table)
    if table.day:
        session.practice = Leaderboard().has_attempted(table.day, table.player)
    return session


def _keep(session: Session, path: Path) -> None:
    saved_games.save(session, path)
    table = session.table
    if table.day and session.game.over and not session.practice:
        points, deals = session.view_of(YOU).score(YOU), tuple(session.written_deals())
        score = Score(table.day, table.player, points, session.hinted, deals)
        board = Leaderboard()
        board.add([score])
        # A score under this name may have been imported since the game began.
        session.practice = score not in board.scores()

"""Taking a seat: finding the game to continue or begin, and keeping it safe while it lasts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.play.daily.leaderboard import Leaderboard, enter_score
from tienlen_sim.play.game.documents import sole_use_of
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import Table
from tienlen_sim.play.saves import saved_games


@contextlib.contextmanager
def take_seat(table: Table, *, new: bool = False, latest: bool = False) -> Iterator[Session]:
    """The unfinished game at this table, or else a new one. Every move of it is saved.

    `new` gives the unfinished game up. `latest` prefers the one played last, at any table.
    """
    folder = saved_games.games_folder()
    with sole_use_of(folder, "A game is open in another terminal. Leave that one first."):
        path = (saved_games.latest_path() if latest else None) or saved_games.path_for(table)
        is_new = new or not path.exists()
        session = _begin(table, path) if is_new else saved_games.load(path, table.opponents)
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
    enter_score(session)

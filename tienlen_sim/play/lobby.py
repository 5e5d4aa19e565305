"""Taking a seat: finding the game to continue or begin, and keeping it safe while it lasts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from tienlen_sim.errors import BadInput
from tienlen_sim.play import saves
from tienlen_sim.play.leaderboard import Leaderboard
from tienlen_sim.play.scores import Score
from tienlen_sim.play.sitting import Sitting
from tienlen_sim.play.table import YOU, Table


@contextlib.contextmanager
def take_seat(table: Table, *, new: bool = False, latest: bool = False) -> Iterator[Sitting]:
    """The unfinished game at this table, or else a new one. Every move of it is saved.

    `new` gives the unfinished game up. `latest` prefers the one played last, at any table.
    """
    with _only_game_in_progress():
        path = (saves.latest_path() if latest else None) or saves.path_for(table)
        sitting = _begin(table, path) if new or not path.exists() else saves.load(path)
        day, player = sitting.table.day, sitting.table.player
        if day:
            Leaderboard().scores()  # if it is damaged, say so now and not after five deals
        sitting.on_change = lambda: _keep(sitting, path)
        sitting.on_change()
        if day:
            Leaderboard().note_attempt(day, player)
        yield sitting
        if sitting.game.over:
            sitting.on_change()  # fails again if the score could not be entered
            path.unlink()


def table_after(sitting: Sitting) -> Table:
    """Where "New game" leads: the same rules and opponents with fresh cards, and not a daily."""
    return Table(sitting.table.rules, sitting.table.opponents)


@contextlib.contextmanager
def _only_game_in_progress() -> Iterator[None]:
    folder = saves.games_folder()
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


def _begin(table: Table, path: Path) -> Sitting:
    if table.day and path.exists() and not saves.load(path).practice:
        raise BadInput(
            f"Only the first attempt at a day counts, and yours at {table.day} is unfinished. "
            "Leave out --new to continue it."
        )
    sitting = Sitting(table)
    if table.day:
        sitting.practice = Leaderboard().has_attempted(table.day, table.player)
    return sitting


def _keep(sitting: Sitting, path: Path) -> None:
    saves.save(sitting, path)
    table = sitting.table
    if table.day and sitting.game.over and not sitting.practice:
        points, deals = sitting.view.score(YOU), tuple(sitting.written_deals())
        score = Score(table.day, table.player, points, sitting.hinted, deals)
        board = Leaderboard()
        board.add([score])
        # A score under this name may have been imported since the game began.
        sitting.practice = score not in board.scores()

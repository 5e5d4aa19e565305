"""Pooling scores with friends: a small JSON file out, and checked scores in.

A file names only days, players and moves. The rules and the opponents come from the day.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.files import write_whole
from tienlen_sim.play.daily.days import read_day
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.names import same_name
from tienlen_sim.play.daily.scores import Score, points_text, read_name
from tienlen_sim.play.game.documents import checked, document_text, read_document
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU

FORMAT, FORMAT_VERSION = "tienlen-scores", 1
MAX_SCORES = 3_000


@dataclass
class _File:
    scores: list[object]


@dataclass(frozen=True)
class Imported:
    added: list[Score]
    known: list[Score]
    later_attempts: list[Score]  # left out: the player already has another game for the day


def scores_to_export(player: str | None = None, since: date | None = None) -> list[Score]:
    scores = Leaderboard().scores()
    players = sorted({score.player for score in scores})
    if players and player is not None and player not in players:
        raise unknown("player", player, players)
    wanted = [s for s in scores if s.day >= (since or date.min) and player in (None, s.player)]
    if not wanted:
        raise BadInput("There is no such score to export. 'tienlen play --daily' makes one.")
    if len(wanted) > MAX_SCORES:
        raise BadInput(f"A file holds at most {MAX_SCORES:,} scores. Use --since or --name.")
    return wanted


def export_text(scores: Sequence[Score]) -> str:
    records = [{**vars(score), "day": str(score.day)} for score in scores]
    return document_text(FORMAT, FORMAT_VERSION, {"scores": records})


def export_file(scores: Sequence[Score], path: Path, *, overwrite: bool = False) -> None:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file. Name one, such as scores.json.")
        if path.exists() and not overwrite:
            raise BadInput(f"{path} already exists. Choose another name, or add --force.")
        write_whole(path, export_text(scores))
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def import_files(paths: Sequence[Path]) -> Imported:
    """Enter the scores of these files: all that are new or, if any is false, none."""
    board = Leaderboard()
    held = {(score.day, score.player): score for score in board.scores()}
    outcome, players = Imported([], [], []), board.players()
    spelled = cache(lambda name: same_name(name, players) or name)
    for path in paths:
        try:
            for written in _read_scores(path):
                score = replace(written, player=spelled(written.player))
                first = held.get((score.day, score.player))
                proven = score if score == first else _replayed(score)
                if first is None:
                    held[score.day, score.player] = proven
                    outcome.added.append(proven)
                else:
                    (outcome.known if proven == first else outcome.later_attempts).append(proven)
        except BadInput as error:
            raise BadInput(f"{path}: {error} Nothing was imported.") from None
    if outcome.added:
        board.add(outcome.added)
    return outcome


def _read_scores(path: Path) -> list[Score]:
    records = checked(_File, read_document(path, FORMAT, FORMAT_VERSION)).scores
    if len(records) > MAX_SCORES:
        raise BadInput(f"It holds over {MAX_SCORES:,} scores, which is the limit.")
    return [_read_score(number, record) for number, record in enumerate(records, 1)]


def _read_score(number: int, record: object) -> Score:
    try:
        score = checked(Score, record)
        return replace(score, day=read_day(str(score.day)), player=read_name(score.player))
    except BadInput as error:
        raise BadInput(f"Score {number}: {error}") from None


def _replayed(score: Score) -> Score:
    """The score with its moves written the standard way, if the day's game bears it out."""
    table = daily_table(score.day)
    try:
        session = Session(table, score.deals)
        if not session.game.over:
            raise BadInput("The moves stop before the game ends.")
        if (earned := session.view_of(YOU).score(YOU)) != score.points:
            raise BadInput(f"The moves earn {points_text(earned)}, not {score.points:g}.")
    except BadInput as error:
        whose = f"The score of {score.player} for {score.day}"
        raise BadInput(f"{whose} does not match that day's game. {error}") from None
    return replace(score, deals=tuple(session.written_deals()))

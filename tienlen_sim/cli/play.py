"""`tienlen play`: take a seat."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tienlen_sim.cli.options import DEFAULT_RULES, Players, Seed, Settings, chosen_rules
from tienlen_sim.cli.output import note, safe
from tienlen_sim.errors import BadInput, StrategyFailed

if TYPE_CHECKING:
    from tienlen_sim.play.game.session import Session
    from tienlen_sim.play.game.table import Table

DEFAULT_PACE, _SLOWEST_PACE = 0.8, 10

Pace = Annotated[
    float, Option("--pace", metavar="SECONDS", help="How long an opponent takes to move.")
]


def play(
    against: Annotated[
        list[str] | None,
        Option(
            "--against",
            metavar="STRATEGY",
            help="An opponent. Repeatable; the last fills the table.  [default: planner]",
        ),
    ] = None,
    daily: Annotated[
        bool, Option("--daily", help="Play today's game, the same for everyone (by UTC).")
    ] = False,
    day: Annotated[
        str | None, Option("--date", metavar="YYYY-MM-DD", help="Play an earlier day's game.")
    ] = None,
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="You, on the leaderboard.  [default: as last time]"),
    ] = None,
    new: Annotated[
        bool, Option("--new", help="Give up the unfinished game at this table, and deal anew.")
    ] = False,
    rules: Annotated[
        str | None,
        Option(
            "--rules",
            metavar="NAME|FILE",
            help=f"A preset or a TOML rules file.  [default: {DEFAULT_RULES}]",
        ),
    ] = None,
    settings: Settings = None,
    players: Players = None,
    seed: Seed = None,
    pace: Pace = DEFAULT_PACE,
) -> None:
    """Play a game against the computer, or continue the one that you left."""
    check_pace(pace)
    choices = {
        "--against": against,
        "--rules": rules,
        "--set": settings,
        "--players": players,
        "--seed": seed,
    }
    chosen = [option for option, value in choices.items() if value is not None]
    if daily or day is not None:
        if chosen:
            raise BadInput(f"The daily game is the same for everyone, so leave out {chosen[0]}.")
        table = _daily_table("today" if day is None else day, name)
    elif name is not None:
        raise BadInput("--name is for the leaderboard, which takes daily games. Add --daily.")
    else:
        from tienlen_sim.play.game.table import free_table

        house = chosen_rules(DEFAULT_RULES if rules is None else rules, settings)
        table = free_table(house, against or (), players, seed)
    _need_terminal()
    _sit_down(table, pace, new=new, latest=not (chosen or new or table.day))


def check_pace(pace: float) -> None:
    if not 0 <= pace <= _SLOWEST_PACE:
        raise BadInput(f"--pace is from 0 to {_SLOWEST_PACE} seconds, not {pace:g}.")


def _daily_table(day: str, name: str | None) -> "Table":
    from tienlen_sim.play.daily.days import read_day
    from tienlen_sim.play.daily.editions import daily_table
    from tienlen_sim.play.daily.leaderboard import Leaderboard
    from tienlen_sim.play.web.owners import name_for_terminal

    chosen = read_day(day)
    player = name_for_terminal(Leaderboard().usual_player() if name is None else name)
    return daily_table(chosen, player)


def _need_terminal() -> None:
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if not at_terminal or os.environ.get("TERM") == "dumb":
        raise BadInput(
            "tienlen play needs an interactive terminal. From a script, try 'tienlen advise'."
        )


def _sit_down(table: "Table", pace: float, *, new: bool, latest: bool) -> None:
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.play.game.warm_up import warm_up
    from tienlen_sim.play.saves.lobby import table_after, take_seat
    from tienlen_sim.play.terminal.app import play_in_terminal

    say_when_compiling()
    while True:
        try:
            with take_seat(table, new=new, latest=latest) as session:
                warm_up(session.table.decks)
                again = play_in_terminal(session, pace)
        except StrategyFailed as error:
            way_out = "Mend the strategy to continue, or start afresh: tienlen play --new"
            raise StrategyFailed(f"{error}\n{way_out}") from None
        _say_goodbye(session)
        if not again:
            return
        table, new, latest = table_after(session), False, False


def _say_goodbye(session: "Session") -> None:
    from tienlen_sim.play.terminal.prompts import game_outcome, title_of

    if not session.game.over:
        note(f"Saved ({title_of(session)}). 'tienlen play' continues it.")
        return
    print(safe(f"{game_outcome(session)} ({title_of(session)})"))
    if session.practice:
        note("That was practice: only the first attempt at a day counts.")
    elif session.table.day:
        note(f"See where that stands: tienlen leaderboard --date {session.table.day}")

"""Unfinished games on disk: one file for each table, rewritten after every move."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from tienlen_sim.environment import data_folder
from tienlen_sim.errors import BadInput
from tienlen_sim.files import write_whole
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import load_stored
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.scores import read_name
from tienlen_sim.play.game.documents import checked, document_text, read_document
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import Table
from tienlen_sim.rules import load_rules, rules_from_settings

FORMAT, FORMAT_VERSION = "tienlen-game", 1

# A file's name has always hashed these settings. A later one counts only away from its default.
_FIRST_SETTINGS = """
    deals_per_game decks hand_size twos_in_sequences pair_runs twos_in_pair_runs follow_suit chops
    pass_locks_out chop_after_pass opening_includes_lowest later_leader after_going_out
    deal_ends finish_on_twos instant_wins scoring chop_payments rotten_payments frozen
    cheating shots auto_knock_seconds price_black_two price_red_two price_three_pairs
    price_quad price_four_pairs price_frozen price_instant_win catch_chance courtesy_chance
    blunder_chance
"""


@dataclass
class _DailyGame:
    day: date
    player: str
    practice: bool
    hinted: bool
    deals: list[str]


@dataclass
class _Opponent:
    name: str
    spec: str


@dataclass
class _FreeGame:
    rules_name: str
    rules: dict[str, Any]
    opponents: list[_Opponent]
    seed: int
    hinted: bool
    deals: list[str]


def games_folder() -> Path:
    return data_folder() / "games"


def path_for(table: Table) -> Path:
    """Where this table's game is kept, so that playing at another never loses it."""
    identity = table.player if table.day else _identity(table)
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return games_folder() / f"{table.day or 'free'}-{digest[:12]}.json"


def _identity(table: Table) -> list[object]:
    """What the user asked for, which neither a new setting nor a built-in's new version changes."""
    defaults, first = load_rules().settings(), _FIRST_SETTINGS.split()
    settings = {k: v for k, v in table.rules.settings().items() if k in first or v != defaults[k]}
    opponents = [
        re.sub(r"@\d+", "", each.spec or "") if each.builtin and "@" not in each.name else each.spec
        for each in table.opponents
    ]
    return [settings, opponents, table.seed]


def latest_path() -> Path | None:
    """The unfinished game that was played last."""
    found = games_folder().glob("*.json")
    return max(found, key=lambda path: path.stat().st_mtime_ns, default=None)


def save(session: Session, path: Path) -> None:
    table = session.table
    if table.day:
        about = {"day": str(table.day), "player": table.player, "practice": session.practice}
    else:
        about = {
            "rules_name": table.rules.name,
            "rules": table.rules.settings(),
            "opponents": [{"name": each.name, "spec": each.spec} for each in table.opponents],
            "seed": session.seed,
        }
    content = {**about, "hinted": session.hinted, "deals": session.written_deals()}
    write_whole(path, document_text(FORMAT, FORMAT_VERSION, content))


def load(path: Path, named: Sequence[Entrant] = ()) -> Session:
    """A `cmd:` bot takes its seat again only if it is among the opponents now `named`."""
    try:
        content = read_document(path, FORMAT, FORMAT_VERSION)
        saved = checked(_DailyGame, content) if "day" in content else checked(_FreeGame, content)
        session = Session(_table_of(saved, named), saved.deals)
        session.hinted = saved.hinted
        session.practice = isinstance(saved, _DailyGame) and saved.practice
    except ValueError as error:
        raise BadInput(
            f"The saved game {path} cannot be continued. {error}\n"
            "To give that game up, delete the file."
        ) from None
    return session


def _table_of(saved: _DailyGame | _FreeGame, named: Sequence[Entrant]) -> Table:
    if isinstance(saved, _DailyGame):
        return daily_table(saved.day, read_name(saved.player))
    rules = rules_from_settings(saved.rules, saved.rules_name)
    seats = [(each.spec, each.name) for each in saved.opponents]
    bots = {each.spec: each for each in named if each.command}
    loaded = {
        seat: replace(bots.get(seat[0]) or load_stored(seat[0]), name=seat[1])
        for seat in dict.fromkeys(seats)
    }
    return Table(rules, (None, *(loaded[seat] for seat in seats)), saved.seed)

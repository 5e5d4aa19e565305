"""The daily game: the same cards, opponents and rules for everyone on a date, for good."""

import hashlib
import tomllib
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

from tienlen_sim.drivers.game import Game
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.play.game.table import YOU, Table
from tienlen_sim.rules import rules_from_settings

EDITIONS = Path(__file__).with_name("daily.toml")


@dataclass(frozen=True)
class _Edition:
    first_day: date
    table: Table


def daily_table(day: date, player: str = "") -> Table:
    edition = [each for each in _editions() if each.first_day <= day][-1]
    return replace(edition.table, seed=daily_seed(day), day=day, player=player)


def daily_seed(day: date) -> int:
    digest = hashlib.sha256(f"tienlen daily {day.isoformat()}".encode()).digest()
    return int.from_bytes(digest[:6], "big")


def builtin_scores(day: date) -> dict[str, float]:
    """What each built-in strategy, as it is today, scores in the player's seat. Best first."""
    table, scores = daily_table(day), {}
    for name in builtin_names():
        game = Game(table.rules, [load_entrant(name), *table.opponents], daily_seed(day))
        while not game.over:
            game.play_deal()
        scores[name] = game.view_of(YOU).score(YOU)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


@cache
def _editions() -> list[_Edition]:
    editions = []
    for written in tomllib.loads(EDITIONS.read_text(encoding="utf-8"))["edition"]:
        rules = rules_from_settings(written["rules"], written["rules_name"])
        opponent = load_entrant(written["opponent"]).with_values(written["parameters"])
        seats = (replace(opponent, name=written["opponent"]),) * (written["players"] - 1)
        editions.append(_Edition(written["first_day"], Table(rules, (None, *seats))))
    return editions

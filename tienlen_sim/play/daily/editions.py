"""The daily game: the same cards, opponents and rules for everyone on a date, for good."""

import hashlib
import tomllib
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.play.game.table import YOU, Table
from tienlen_sim.rules import load_rules

EDITIONS = Path(__file__).with_name("daily.toml")


def daily_table(day: date, player: str = "") -> Table:
    table = [table for first_day, table in _editions() if first_day <= day][-1]
    return replace(table, seed=daily_seed(day), day=day, player=player)


def daily_seed(day: date) -> int:
    digest = hashlib.sha256(f"tienlen daily {day.isoformat()}".encode()).digest()
    return int.from_bytes(digest[:6], "big")


def builtin_scores(day: date) -> dict[str, float]:
    """What each built-in strategy, as it is today, scores in the player's seat. Best first."""
    table, scores = daily_table(day), {}
    for name in builtin_names():
        if name == "cheater" and not table.rules.cheating:
            continue  # it would only repeat the score of `planner`
        game = Game(table.rules, [load_entrant(name), *table.opponents], daily_seed(day))
        while not game.over:
            game.play_deal()
        scores[name] = game.view_of(YOU).score(YOU)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


@cache
def _editions() -> list[tuple[date, Table]]:
    editions = []
    for written in tomllib.loads(EDITIONS.read_text(encoding="utf-8"))["edition"]:
        spec = written["opponent"]
        opponent = replace(load_entrant(spec), name=spec.partition("@")[0])
        seats = (None, *[opponent] * (written["players"] - 1))
        editions.append((written["first_day"], Table(load_rules(written["rules"]), seats)))
    return editions

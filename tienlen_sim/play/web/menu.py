"""The rules and opponents on offer. A visitor picks from these, and can name nothing else."""

from functools import cache
from typing import Any

from tienlen_sim.engine.setup import set_up
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.versions import builtin_names
from tienlen_sim.play.game.how_to_play import how_to_play
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.rules import INSTANT_WINS, MAX_PLAYERS, MIN_PLAYERS, PRESETS, Rules, load_rules
from tienlen_sim.rules.setting import LANGUAGES
from tienlen_sim.rules.telling import REASONS, hand_name, said

LADDER = ("greedy", "planner", "champion", "master")  # weakest first


@cache
def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise Refused("not_on_offer")
    return load_rules(name)


@cache
def opponent(spec: str) -> Entrant:
    """Never call this with a visitor's text."""
    return load_entrant(spec)


def prepare(spec: str, name: str, players: int) -> None:
    """Compile an opponent for a table of this size, or load it from the cache."""
    opponent(spec).prepare(set_up(preset(name), players).words)


@cache
def levels(name: str) -> list[str]:
    wanted = [*LADDER, "cheater"] if preset(name).cheating else LADDER
    return [level for level in wanted if level in builtin_names()]


@cache
def most_players(name: str) -> int:
    rules = preset(name)
    for players in range(MIN_PLAYERS, MAX_PLAYERS):
        try:
            rules.for_table(players + 1)
        except BadInput:
            return players
    return MAX_PLAYERS


def check_players(name: str, players: int) -> None:
    if not MIN_PLAYERS <= players <= most_players(name):
        raise Refused("not_on_offer")


def offers() -> list[dict[str, Any]]:
    return [{"name": n, "levels": levels(n), "most_players": most_players(n)} for n in PRESETS]


def rules_to_explain(name: str, players: int) -> dict[str, Any]:
    """How to play, in each language."""
    check_players(name, players)
    table = preset(name).for_table(players)
    return {each: list(map(vars, how_to_play(table, each))) for each in LANGUAGES}


def words() -> dict[str, Any]:
    """In each language, the names that the page needs for what the rules bring about."""
    return {
        language: {
            "reasons": {key: said(language, texts) for key, texts in REASONS.items()},
            "hands": {hand: hand_name(hand, language) for hand in INSTANT_WINS},
        }
        for language in LANGUAGES
    }

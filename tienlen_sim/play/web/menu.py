"""The rules and opponents on offer. A visitor starts from these, and can name nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tienlen_sim.engine.setup import set_up
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.kit.versions import builtin_names
from tienlen_sim.play.web.limits import Refused
from tienlen_sim.rules import (
    INSTANT_WINS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    PRESETS,
    SETTINGS,
    Rules,
    Seated,
    load_rules,
)
from tienlen_sim.rules.setting import LANGUAGES
from tienlen_sim.rules.telling import REASONS, hand_name, said

LADDER = ("greedy", "planner", "champion", "master")  # weakest first
# Narrower than the settings' own limits. A table stores its whole game with every move, and a long
# clock would let one person hold up the rest.
VISITORS_MOST = {"deals_per_game": 20, "auto_knock_seconds": 120}


class Menu:
    """`files` are a family's own rules. They come first, each under its name without `.toml`."""

    def __init__(self, files: Sequence[str] = ()) -> None:
        self._rules: dict[str, Rules] = {}
        for file in files:
            rules = load_rules(file)
            if rules.name in PRESETS and not Path(file).is_file():
                raise BadInput(
                    f"Every preset is on offer already. --rules names a file, not {file}."
                )
            name = Path(rules.name).stem.strip(". ")
            if not name or name.casefold() in map(str.casefold, (*PRESETS, *self._rules)):
                raise BadInput(f"Rules called {name!r} are on offer already. Rename {rules.name}.")
            if not sizes(rules):
                rules.for_table(MIN_PLAYERS)  # raises, with the reason
            self._rules[name] = replace(rules, name=name)
        self._rules |= {name: load_rules(name) for name in PRESETS}

    def offers(self) -> list[dict[str, Any]]:
        rules = self._rules.items()
        return [{"name": name, "levels": levels(it), "sizes": sizes(it)} for name, it in rules]

    def named(self, name: str) -> Rules:
        if name not in self._rules:
            raise Refused("not_on_offer")
        return self._rules[name]

    def table(self, name: str, changes: object, players: int) -> Seated:
        """The rules of that name, with a visitor's changes. Only values come from the visitor."""
        base = self.named(name)
        if not (isinstance(changes, dict) and changes.keys() <= SETTINGS.keys()):
            raise Refused("bad_rules")
        if isinstance(players, bool) or not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise Refused("not_on_offer")
        try:
            rules = load_rules(base, **changes)
            table = rules.for_table(players)
        except BadInput:
            raise Refused("bad_rules" if changes else "not_on_offer") from None
        too_much = any(getattr(rules, key) > most_for(key, base) for key in VISITORS_MOST)
        if too_much or any(isinstance(value, Mapping) for value in changes.values()):
            raise Refused("bad_rules")
        return table


def most_for(key: str, base: Rules) -> float:
    """The most that a visitor may set. The server's owner may have gone further in `base`."""
    return max(VISITORS_MOST[key], getattr(base, key)) if key in VISITORS_MOST else float("inf")


@cache
def opponent(spec: str) -> Entrant:
    """Never call this with a visitor's text."""
    return load_entrant(spec)


def prepare(spec: str, rules: Rules, players: int) -> None:
    """Compile an opponent for a table of this size, or load it from the cache."""
    opponent(spec).prepare(set_up(rules, players).words)


@lru_cache(maxsize=64)
def levels(rules: Rules) -> list[str]:
    wanted = [*LADDER, "cheater"] if rules.cheating else LADDER
    return [level for level in wanted if level in builtin_names()]


@lru_cache(maxsize=64)
def sizes(rules: Rules) -> list[int]:
    """The numbers of players that these rules can seat."""

    def fits(players: int) -> bool:
        try:
            return bool(rules.for_table(players))
        except BadInput:
            return False

    return list(filter(fits, range(MIN_PLAYERS, MAX_PLAYERS + 1)))


def words() -> dict[str, Any]:
    """In each language, the names that the page needs for what the rules bring about."""
    return {
        language: {
            "reasons": {key: said(language, texts) for key, texts in REASONS.items()},
            "hands": {hand: hand_name(hand, language) for hand in INSTANT_WINS},
        }
        for language in LANGUAGES
    }

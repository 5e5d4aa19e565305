"""Settings, instant wins and bills in a player's words."""

from collections.abc import Mapping
from typing import Any

from tienlen_sim.rules.kinds import Chance
from tienlen_sim.rules.ruleset import SETTINGS, WINNING_HAND_NAMES
from tienlen_sim.rules.setting import Role
from tienlen_sim.rules.telling import REASONS
from tienlen_sim.rules.writing import short_value

WINNING_HANDS = {hand: english for hand, (english, _) in WINNING_HAND_NAMES.items()}
PAID_FOR = {reason: english for reason, (english, _) in REASONS.items()}


def change_in_words(key: str, before: Any, after: Any) -> str:
    """A change of one setting as the subject of a sentence: "ending at the first player out".

    The values are plain data, as `Rules.settings` gives them.
    """
    setting = SETTINGS[key]
    if key == "instant_wins":
        return _instant_wins_changed(before, after)
    if key == "chops":
        return _chops_changed(after)
    if isinstance(after, list):
        return f"scoring the places {', '.join(map(short_value, after))}"
    if not isinstance(setting.words, str):
        return setting.words[after]
    if setting.role is Role.CAP and setting.is_off(after):
        return f"removing {setting.words}"
    if setting.role is Role.CAP and setting.is_off(before):
        return f"setting {setting.words} at {short_value(after)}"
    verb = "changing" if "auto" in (before, after) else "raising" if after > before else "lowering"
    is_chance = isinstance(setting.kind, Chance)
    old, new = (f"{100 * each:g}%" if is_chance else short_value(each) for each in (before, after))
    return f"{verb} {setting.words} from {old} to {new}"


def bill_in_words(bill: Mapping[str, Any]) -> str:
    """As in "(13 for the stake + 20 for rotten cards) × 2 for being frozen"."""
    parts = " + ".join(f"{part:g} for {PAID_FOR[name]}" for name, part in bill["parts"].items())
    factors = [f"{factor} for {PAID_FOR[name]}" for name, factor in bill["factors"].items()]
    owed = " × ".join([f"({parts})" if factors and len(bill["parts"]) > 1 else parts, *factors])
    return f"{owed}, less {bill['over_cap']:g} over the cap" if "over_cap" in bill else owed


def winning_hands_in_words(names: list[str], joint: str) -> str:
    *first, last = (WINNING_HANDS[name] for name in names)
    return f"{', '.join(first)} {joint} {last}" if first else last


def _instant_wins_changed(before: list[str], after: list[str]) -> str:
    added = [name for name in after if name not in before]
    dropped = [name for name in before if name not in after]
    if not after:
        return f"playing without {SETTINGS['instant_wins'].words}"
    if dropped and (added or len(after) <= len(dropped)):
        return f"letting only {winning_hands_in_words(after, 'or')} win at once"
    if dropped:
        return f"no longer letting {winning_hands_in_words(dropped, 'or')} win at once"
    return f"letting {winning_hands_in_words(added or after, 'or')} win at once"


def _chops_changed(table: str | dict[str, list[str]]) -> str:
    if table == "none":
        return "playing without chops"
    if isinstance(table, str):
        return f"using the {table} chops"
    rows = (f"{target} by {' or '.join(shapes)}" for target, shapes in table.items())
    return f"using {SETTINGS['chops'].words} ({'; '.join(rows)})"

"""House rules as data: the settings, the presets, and reading them from files."""

from tienlen_sim.rules.loading import (
    DEFAULT_PRESET,
    PRESETS,
    load_rules,
    parse_override,
    rules_from_settings,
)
from tienlen_sim.rules.ruleset import (
    INSTANT_WINS,
    SETTINGS,
    Rules,
    adjusts_bills,
    find_setting,
    has_payments,
)
from tienlen_sim.rules.seated import MAX_PLAYERS, MIN_PLAYERS, Seated
from tienlen_sim.rules.setting import Affects, Role, Setting

__all__ = [
    "DEFAULT_PRESET",
    "INSTANT_WINS",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "PRESETS",
    "SETTINGS",
    "Affects",
    "Role",
    "Rules",
    "Seated",
    "Setting",
    "adjusts_bills",
    "find_setting",
    "has_payments",
    "load_rules",
    "parse_override",
    "rules_from_settings",
]

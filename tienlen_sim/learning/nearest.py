"""What weights were trained for, and which of `champion@1`'s files fits a table best.

This imports no compiler, so that a stored run can be described without one.
"""

import json
import math
import zlib
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np

from tienlen_sim.kit.versions import BUILTINS, NETWORKS
from tienlen_sim.rules import SETTINGS, Rules, rules_from_settings
from tienlen_sim.rules.writing import rules_label

SHIPPED = BUILTINS / "weights"

# How much a difference in each setting changes good play, roughly. The others count for little.
_IMPORTANCE = {
    "follow_suit": 12.0,
    "scoring": 4.0,
    "deal_ends": 3.0,
    "pass_locks_out": 3.0,
    "finish_on_twos": 3.0,
    "rotten_payments": 2.0,
    "twos_in_sequences": 1.0,
    "after_going_out": 1.0,
}
_LITTLE = 0.2
_TWICE_THE_SEATS = 6.0
_PRICES = ("black_two", "red_two", "three_pairs", "quad", "four_pairs")
# Settings that version 1 takes to do nothing unless one of some others is on. The declarations
# know better, but this decides which file it plays by, and so may not change.
_NEEDS = {
    **{f"price_{name}": ("chop_payments", "rotten_payments") for name in _PRICES},
    "price_frozen": ("frozen",),
    "frozen_factor": ("frozen",),
    "rotten_bombs": ("rotten_payments",),
    "twos_in_pair_runs": ("pair_runs",),
    "chop_after_pass": ("pass_locks_out",),
}


@dataclass(frozen=True)
class TrainedFor:
    """The rules and the size of table that weights are for."""

    rules: Rules
    players: int

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TrainedFor":
        rules = rules_from_settings(dict(stored["rules"]), str(stored["rules_name"]))
        return cls(rules, rules.for_table(stored["players"]).players)

    def __str__(self) -> str:
        return f"{rules_label(self.rules)} at {self.players} seats"

    def as_json(self) -> dict[str, Any]:
        rules = {"rules_name": self.rules.name, "rules": self.rules.settings()}
        return {**rules, "players": self.players}

    @property
    def par(self) -> float:
        return self.rules.for_table(self.players).par

    @property
    def key(self) -> int:
        """The same for two tables that call for the same play."""
        return zlib.crc32(json.dumps([self.players, self._settings()]).encode())

    def distance(self, other: "TrainedFor") -> float:
        """Zero if weights for one are just what the other needs."""
        ours, theirs = self._settings(), other._settings()
        differences = sum(_IMPORTANCE.get(key, _LITTLE) for key in ours if ours[key] != theirs[key])
        seats = _TWICE_THE_SEATS * abs(math.log2(self.players / other.players))
        return round(differences + seats, 6)

    def _settings(self) -> dict[str, Any]:
        settings = self.rules.settings() | {"decks": self.rules.for_table(self.players).decks}
        idle = [key for key, needs in _NEEDS.items() if not any(map(settings.get, needs))]
        unlearned = [key for key, setting in SETTINGS.items() if not setting.learned]
        return settings | dict.fromkeys([*unlearned, *idle])


@cache
def shipped_tables() -> dict[str, TrainedFor]:
    """By the name of the file."""
    return {path.name: table_in(path.read_bytes()) for path in sorted(SHIPPED.glob("*.npz"))}


def table_in(content: bytes) -> TrainedFor:
    """Of a weights file that is known to be whole."""
    with np.load(BytesIO(content)) as stored:
        return TrainedFor.from_json(json.loads(stored["about"].tobytes()))


@cache
def nearest_shipped(table: TrainedFor) -> str:
    tables = shipped_tables()
    return min(tables, key=lambda name: tables[name].distance(table))


def is_network(version: str) -> bool:
    """Whether a built-in, given as `champion@1`, plays by the shipped weights."""
    return version.partition("@")[0] in NETWORKS

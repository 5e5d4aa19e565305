"""Players who trained long for one rule set, and owe nothing to the weights of today's champion."""

import zlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from reports.lab import Lab, Pending
from tienlen_sim.experiments.common.planning import Conditions, line_up
from tienlen_sim.experiments.effects.changes import Request, changes_asked
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.measures import COUNTERS
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.experiments.effects.seating import at_main_table, with_mixed_table
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor, nearest_shipped
from tienlen_sim.learning.training import train_weights
from tienlen_sim.rules import load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Variant
from tienlen_sim.runs.seating import Lineup

TRAIN_GAMES = 40_000
GAMES = 24_000  # that measure a trained player, at both tables together
_SEATS = (0, 0, 0, 0)


class LongTraining(NamedTuple):
    preset: str
    change: str = BASE
    number: int = 1  # among the trainings for this rule set

    def start(self, lab: Lab) -> Pending[Effects]:
        return lab.start(train_and_play, *self, train_games(lab), games=GAMES)


def train_games(lab: Lab) -> int:
    return max(round(TRAIN_GAMES * lab.scale), 20)


def train_and_play(
    preset: str,
    change: str,
    number: int,
    train_games: int,
    *,
    games: int,
    seed: int,
    workers: int,
    keep: str,
    out: Path,
) -> Effects:
    """Train from the nearest file of champion@1, and play both tables of `effects` as the base."""
    table = Variant(BASE, load_rules(preset), Lineup(_SEATS))
    if change != BASE:
        (asked,) = changes_asked(table.rules, table.players, Request([change]))
        table = replace(at_main_table(asked, table.rules, _SEATS), name=BASE)
    start = (SHIPPED / nearest_shipped(TrainedFor(table.rules, table.players))).read_bytes()
    its_seed = zlib.crc32(f"{seed} {preset} {change} {number}".encode())
    with TemporaryDirectory(prefix="tienlen-") as scratch:
        file = Path(scratch, "trained.npz")
        file.write_bytes(
            train_weights(table.rules, table.players, start=start, games=train_games, seed=its_seed)
        )
        entrants, variants = with_mixed_table(line_up([str(file)], table.players)[0], [table])
        conditions = Conditions(table.rules, table.players, games, seed, keep)
        plan = conditions.plan("effects", entrants, variants, mixed=True, skipped={})
        return Effects.play(replace(plan, counters=COUNTERS), Machine(workers), out)

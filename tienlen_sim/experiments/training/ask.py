"""`train`: from what the user asks to a plan."""

import os
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import Conditions, choose_games, choose_seed, enter
from tienlen_sim.experiments.training.checks import SCRATCH, WEIGHTS_FILE
from tienlen_sim.experiments.training.result import Training
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import MOST_GAMES, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup

DEFAULT_START = "champion"
_DEFAULT_CARDS = 20_800_000  # to be dealt in all: 80,000 games at the usual table


def train(
    start: str | os.PathLike[str] = DEFAULT_START,
    *,
    rules: str | Path | Rules = DEFAULT_PRESET,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
) -> Training:
    """Teach `champion` these rules by self-play, and confirm the gain on fresh shuffles.

    `start` is "champion", "scratch", or the `best` of an earlier training. The result's `best` is
    the strategy to use. Without `out`, it is kept in a new folder under runs/.
    """
    plan = plan_training(start, Conditions(rules, players, games, seed))
    return Training.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_training(start: str | os.PathLike[str], asked: Conditions) -> Plan:
    """A plan of no blocks, which seats only the opponent that progress is measured against."""
    from tienlen_sim.experiments.training.stages import starting_weights

    if not isinstance(start, str | os.PathLike):
        raise BadInput(f"Train from champion, scratch or a weights file, not {start!r:.40}.")
    seated, typed = asked.table(), os.fspath(start)
    typed = SCRATCH if typed.strip().lower() == SCRATCH else typed
    if Path(typed, WEIGHTS_FILE).is_file() and typed not in (SCRATCH, DEFAULT_START):
        typed = str(Path(typed, WEIGHTS_FILE))
    cards = seated.rules.deals_per_game * seated.players * seated.hand_size
    usual = int(float(f"{_DEFAULT_CARDS / max(cards, 130):.2g}"))
    games = usual if asked.games is None else choose_games(asked.games, ())
    if games > MOST_GAMES:
        raise BadInput(f"A training plays at most {MOST_GAMES:,} games.")
    table = Variant("table", seated.rules, Lineup((0,) * seated.players))
    options = {"start": typed, "games": games}
    plan = Plan(
        "train", choose_seed(asked.seed), enter(["planner"]), (table,), 0, "totals", options
    )
    starting_weights(plan)  # refuses what cannot be trained, before any folder is made
    return plan

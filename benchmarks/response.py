"""How far `champion` can be exploited, by a network that trains against nothing else."""

from collections.abc import Iterator

import tienlen_sim as tl
from benchmarks.commands import new_folder
from benchmarks.strength import lone_seat
from benchmarks.table import Row, scaled, short
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.training import Trainer
from tienlen_sim.rules import DEFAULT_PRESET

SEED = 4001
GAMES = 60_000


def measure(scale: float) -> Iterator[Row]:
    rules = tl.load_rules()
    champion = fitting(rules, 4)
    games = scaled(champion.games, scale)
    trainer = Trainer(TrainedFor(rules, 4), champion, games, SEED, opponent=champion)
    while not trainer.is_done:
        trainer.step()
    file = new_folder() / "response.npz"
    file.write_bytes(trainer.trained().content())
    points = lone_seat(str(file), "champion", DEFAULT_PRESET, scaled(GAMES, scale), SEED + 1)
    label = f"Gain of a best response, after {short(games)} games"
    row = Row.at_most(label, points.mean - points.par, 0.03, "{:+.3f}")
    yield row.noting(f"{points.low - points.par:+.3f} to {points.high - points.par:+.3f}")

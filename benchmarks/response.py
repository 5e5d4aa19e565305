"""How far `champion` can be exploited, and what a training gains beyond its range."""

import time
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
GAMES, TRAINING_GAMES = 60_000, 2_200_000
FAR_SCORING = (1, 3, 0, 0)  # nothing that ships plays for second place


def measure(scale: float) -> Iterator[Row]:
    rules = tl.load_rules()
    champion = fitting(rules, 4)
    games = scaled(TRAINING_GAMES, scale)
    trainer = Trainer(TrainedFor(rules, 4), champion, games, SEED, opponent=champion)
    while not trainer.is_done:
        trainer.step()
    file = new_folder() / "response.npz"
    file.write_bytes(trainer.trained().content())
    points = lone_seat(str(file), "champion", DEFAULT_PRESET, scaled(GAMES, scale), SEED + 1)
    label = f"Gain of a best response, after {short(games)} games"
    row = Row.at_most(label, points.mean - points.par, 0.03, "{:+.3f}")
    yield row.noting(f"{points.low - points.par:+.3f} to {points.high - points.par:+.3f}")
    yield from _adapting(scaled(80_000, scale), SEED + 2)


def _adapting(games: int, seed: int) -> Iterator[Row]:
    started = time.monotonic()
    result = tl.train(rules=tl.load_rules(scoring=FAR_SCORING), games=games, seed=seed, workers=1)
    gain = result.summary()["gain"]
    figure = "{mean:+.3f} ({low:+.3f} to {high:+.3f})".format(**gain)
    yield Row("Gain of `train` under `scoring=1+3+0+0`", figure, "above 0", gain["low"] > 0)
    yield Row("That training and its checks, by the clock", f"{time.monotonic() - started:.0f} s")

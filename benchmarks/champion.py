"""How strong and how quick the self-taught players are, and how quickly they learn."""

import time
from collections.abc import Iterator
from itertools import count

import tienlen_sim as tl
from benchmarks.speed import against_the_yardstick
from benchmarks.strength import FAST_GAMES, TIMED_GAMES, ladder_rows, lone_seat, thinking_time
from benchmarks.table import Row, scaled
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.training import Trainer
from tienlen_sim.rules import DEFAULT_PRESET, PRESETS

FIRST_SEED = 3001  # training uses smaller ones
SLOW_GAMES = 1200
PRESET_GAMES = 6000
LADDER = (
    ("champion", "planner", 5 * FAST_GAMES, Row.at_least, 1.82),
    ("planner", "champion", 2 * FAST_GAMES, Row.at_most, 1.14),
    ("search", "champion", SLOW_GAMES // 2, Row.at_most, 1.40),
    ("master", "champion", SLOW_GAMES, Row.at_least, 1.57),
)
# Nothing that ships plays for second place.
FAR_SCORING = (1, 3, 0, 0)


def measure(scale: float) -> Iterator[Row]:
    seeds = count(FIRST_SEED)
    yield from ladder_rows(LADDER, scale, seeds)
    found = lone_seat("master", "greedy", DEFAULT_PRESET, scaled(SLOW_GAMES, scale), next(seeds))
    row = Row.at_least("`master` first against three `greedy`", found.first["mean"], 0.6, "{:.1%}")
    yield row.noting("{low:.1%} to {high:.1%}".format(**found.first))
    yield from thinking_time("master", scaled(TIMED_GAMES, scale), next(seeds))
    for preset in PRESETS:
        yield _against_planner(preset, scaled(PRESET_GAMES, scale), next(seeds))
    yield against_the_yardstick("champion", 100_000, "rows", 0.012, scale)
    yield _training_speed(scaled(10_000, scale))
    yield from _adapting(scaled(80_000, scale), next(seeds))


def _against_planner(preset: str, games: int, seed: int) -> Row:
    """Points above par: of a lone champion, and up to four seats of a lone planner too."""
    figures, is_met = [], True
    for players in (2, 3, 4, 6, 8):
        ours = lone_seat("champion", "planner", preset, games * 4 // max(players, 4), seed, players)
        figure, is_met = f"{ours.mean - ours.par:+.2f}", is_met and ours.low > ours.par
        if players in (3, 4):  # at two seats, one's gain is the other's loss
            theirs = lone_seat("planner", "champion", preset, games // 2, seed, players)
            figure += f"/{theirs.mean - theirs.par:+.2f}"
            is_met = is_met and theirs.high < theirs.par
        figures.append(figure)
    return Row(
        f"`{preset}` at 2, 3, 4, 6 and 8 seats", ", ".join(figures), "beats `planner`", is_met
    )


def _training_speed(games: int) -> Row:
    rules = tl.load_rules()
    trainer = Trainer(TrainedFor(rules, 4), fitting(rules, 4), games + 100, seed=1)
    trainer.step()  # loads the compiled code
    started, before = time.thread_time(), trainer.games_played
    while not trainer.is_done:
        trainer.step()
    rate = rules.deals_per_game * (trainer.games - before) / (time.thread_time() - started)
    return Row.at_least("Self-play on one core", rate, 3500, "{:,.0f} deals per CPU s")


def _adapting(games: int, seed: int) -> Iterator[Row]:
    started = time.monotonic()
    result = tl.train(rules=tl.load_rules(scoring=FAR_SCORING), games=games, seed=seed, workers=1)
    gain = result.summary()["gain"]
    figure = "{mean:+.3f} ({low:+.3f} to {high:+.3f})".format(**gain)
    yield Row("Gain of `train` under `scoring=1+3+0+0`", figure, "above 0", gain["low"] > 0)
    yield Row("That training and its checks, by the clock", f"{time.monotonic() - started:.0f} s")

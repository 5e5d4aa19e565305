"""How strong and how quick the self-taught players are, and how quickly they learn."""

import time
from collections.abc import Iterator
from itertools import count
from statistics import fmean

import tienlen_sim as tl
from benchmarks.commands import new_folder
from benchmarks.strength import FAST_GAMES, TIMED_GAMES, ladder_rows, lone_seat, timed_turns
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
    ("master", "champion", SLOW_GAMES, Row.at_least, 1.58),
)
LOOK_GAMES = 100_000


def measure(scale: float) -> Iterator[Row]:
    seeds = count(FIRST_SEED)
    yield from ladder_rows(LADDER, scale, seeds)
    found = lone_seat("master", "greedy", DEFAULT_PRESET, scaled(SLOW_GAMES, scale), next(seeds))
    row = Row.at_least("`master` first against three `greedy`", found.first["mean"], 0.63, "{:.1%}")
    yield row.noting("{low:.1%} to {high:.1%}".format(**found.first))
    yield _time_of_master(scaled(TIMED_GAMES, scale), next(seeds))
    for preset in PRESETS:
        yield _against_planner(preset, scaled(PRESET_GAMES, scale), next(seeds))
    yield _cost_of_the_first_look(scaled(LOOK_GAMES, scale), next(seeds))
    yield _training_speed(scaled(10_000, scale))


def _time_of_master(games: int, seed: int) -> Row:
    """Game about, so that both meet the same load."""
    times: dict[str, list[float]] = {"master@1": [], "master": []}
    for game in range(games):
        for name, found in times.items():
            found += [seconds for seconds, moves in timed_turns(name, 1, seed + game) if moves > 1]
    old, new = (1000 * fmean(found) for found in times.values())
    row = Row.at_most("CPU time of `master` for a choice, over `master@1`", new / old, 1, "{:.2f}×")
    return row.noting(f"{new:.1f} ms against {old:.1f} ms")


def _cost_of_the_first_look(games: int, seed: int) -> Row:
    file = new_folder() / "whole.npz"  # a weights file has no first look
    file.write_bytes(fitting(tl.load_rules(), 4).content())
    points = lone_seat("champion", str(file), DEFAULT_PRESET, games, seed)
    row = Row.at_most(
        "Points a deal lost by the first look", points.par - points.mean, 0.005, "{:.4f}"
    )
    return row.noting(f"±{points.high - points.mean:.4f}")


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

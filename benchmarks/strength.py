"""How well the built-in strategies play, and how long `search` thinks."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from statistics import fmean
from typing import NamedTuple

import tienlen_sim as tl
from benchmarks.rules import OTHER_PRESETS
from benchmarks.table import Row, scaled
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import DEFAULT_PRESET

FIRST_SEED = 1001  # tuning uses smaller ones
FAST_GAMES = 20_000
SEARCH_GAMES = 600  # for about ±0.035 points
TIMED_GAMES = 30
FEWEST_BLOCKS = 10  # so that every scale gives an interval

# Who plays alone, against three of whom, for how many games, and what it must score.
LADDER = (
    ("planner", "greedy", FAST_GAMES, Row.at_least, 1.85),
    ("greedy", "planner", FAST_GAMES, Row.at_most, 1.25),
    ("search", "greedy", SEARCH_GAMES, Row.at_least, 2.15),
    ("search", "planner", SEARCH_GAMES, Row.at_least, 1.75),
)


class Points(NamedTuple):
    """The lone seat's points per deal."""

    mean: float
    low: float
    high: float
    par: float  # the mean of all seats
    first: dict[str, float]  # its share of first places, as an estimate

    @property
    def interval(self) -> str:
        return f"{self.low:.3f} to {self.high:.3f}"


def measure(scale: float) -> Iterator[Row]:
    seeds = count(FIRST_SEED)
    yield from ladder_rows(LADDER, scale, seeds)
    for preset in OTHER_PRESETS:
        for alone, others in (("planner", "greedy"), ("greedy", "planner")):
            points = lone_seat(alone, others, preset, scaled(FAST_GAMES, scale), next(seeds))
            wins = alone == "planner"
            yield Row(
                f"`{alone}` against three `{others}`, `{preset}`",
                f"{points.mean:.3f}",
                f"{'above' if wins else 'below'} par, {points.par:z.2f}",
                points.low > points.par if wins else points.high < points.par,
            ).noting(points.interval)
    yield from thinking_time("search", scaled(TIMED_GAMES, scale), next(seeds))


def ladder_rows(
    ladder: Iterable[tuple[str, str, int, Callable[..., Row], float]],
    scale: float,
    seeds: Iterator[int],
) -> Iterator[Row]:
    for alone, others, games, held_to, limit in ladder:
        points = lone_seat(alone, others, DEFAULT_PRESET, scaled(games, scale), next(seeds))
        row = held_to(f"`{alone}` against three `{others}`", points.mean, limit, "{:.3f}")
        yield row.noting(points.interval)


def lone_seat(
    alone: str, others: str, rules: str, games: int, seed: int, players: int = 4
) -> Points:
    games = max(games, FEWEST_BLOCKS * players)
    result = tl.simulate(
        [alone, others], rules=rules, players=players, games=games, seed=seed, keep="totals"
    )
    lone = result.summary()["strategies"][0]
    return Points(**lone["points_per_deal"], par=result.par, first=lone["places"][0])


def thinking_time(strategy: str, games: int, seed: int) -> Iterator[Row]:
    turns = list(timed_turns(strategy, games, seed))
    every = [seconds for seconds, _ in turns]
    chosen = [seconds for seconds, moves in turns if moves > 1]
    for label, times in (("turn offered", every), ("decision with a choice", chosen)):
        row = Row.at_most(
            f"`{strategy}`, CPU time per {label}", 1000 * fmean(times), 5, "{:.1f} ms"
        )
        yield row.noting(f"mean of {len(times):,}")


def timed_turns(strategy: str, games: int, seed: int) -> Iterator[tuple[float, int]]:
    """The CPU seconds and the number of legal moves of each turn, against three `planner`."""
    rules, seats = tl.load_rules(), [load_entrant(strategy), *[load_entrant("planner")] * 3]
    Game(rules, seats, seed, block=games).play_deal()  # loads the compiled code
    for block in range(games):
        game = Game(rules, seats, seed, block)
        while not game.over:
            if game.deal_over:
                game.start_deal()
                continue
            started = time.thread_time()
            move = game.decide()
            if game.turn == 0:
                yield time.thread_time() - started, len(game.view.legal_moves())
            game.step(move)

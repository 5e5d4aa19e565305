"""Decisions per CPU second with random players, beside two libraries that play Dou Dizhu."""

import random
import time
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from statistics import median

from benchmarks.commands import SEED
from benchmarks.table import Row
from benchmarks.turns import turns_per_cpu_second
from tienlen_sim.rules import DEFAULT_PRESET

SECONDS, PAIRS = 0.5, 9
CAVEAT = "a related game with more combinations"


def measure(scale: float) -> Iterator[Row]:
    def ours() -> float:
        return turns_per_cpu_second("random", DEFAULT_PRESET, 4, SECONDS * scale)

    usual = median(ours() for _ in range(PAIRS))
    yield Row("tienlen, four `random`", f"{usual:,.0f} decisions per CPU s")
    for name, package, game, pace, least in (
        ("OpenSpiel", "open_spiel", "dou_dizhu", _open_spiel, 10),
        ("RLCard", "rlcard", "doudizhu", _rlcard, None),
    ):
        try:
            label = f"{name} {version(package)}, `{game}` ({CAVEAT})"
        except PackageNotFoundError:
            yield Row.skipped(name, f"`{package}` is not installed; it is in the extra `bench`")
            continue
        pairs = [(ours(), pace(SECONDS * scale)) for _ in range(PAIRS)]
        yield Row(label, f"{median(theirs for _, theirs in pairs):,.0f} decisions per CPU s")
        ratio = median(own / theirs for own, theirs in pairs)
        yield Row.at_least(f"tienlen against {name}", ratio, least, "{:,.1f}×")


def _open_spiel(seconds: float) -> float:
    """Each game is played whole in C++. Counting its decisions is not timed."""
    import pyspiel

    game = pyspiel.load_game("dou_dizhu")
    bots = [
        pyspiel.make_uniform_random_bot(seat, SEED + seat) for seat in range(game.num_players())
    ]
    seeds, decisions, spent = random.Random(SEED), 0, 0.0
    while spent < seconds:
        started = time.process_time()
        states = [game.new_initial_state() for _ in range(200)]
        for state in states:
            pyspiel.evaluate_bots(state, bots, seeds.getrandbits(31))
        spent += time.process_time() - started
        # Dealing is recorded as moves of a player below zero.
        decisions += sum(move.player >= 0 for state in states for move in state.full_history())
    return decisions / spent


def _rlcard(seconds: float) -> float:
    """Through its game and not its environment, which would also encode each observation."""
    import rlcard

    game = rlcard.make("doudizhu", config={"seed": SEED}).game
    choose, decisions = random.Random(SEED).choice, 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds or not decisions:
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(choose(state["actions"]))
            decisions += 1
    return decisions / spent

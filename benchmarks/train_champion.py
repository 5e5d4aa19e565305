"""Teaches the stack of `champion@2` by self-play at random tables, in half an hour of two cores.

It keeps a checkpoint in the folder, and goes on from it when it is run again. It uses BLAS, so
another machine reaches weights that are as good, and not the same.
"""

import argparse
import math
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.random_tables import random_table
from tienlen_sim.engine.native.functions import entry_point
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.native.vectors import Wide, aligned_zeros
from tienlen_sim.kit.scene import Scene, new_scene
from tienlen_sim.kit.split import Splitter
from tienlen_sim.learning import selfplay
from tienlen_sim.learning.first_look import LOOK_ROWS
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor
from tienlen_sim.learning.rewards import leads_again, set_rewards
from tienlen_sim.learning.stack import Stack, stack_file
from tienlen_sim.learning.terms import terms_of
from tienlen_sim.learning.training import new_lesson, unbiased
from tienlen_sim.learning.weights import Floats, flat, new_memory, read_weights, set_flat
from tienlen_sim.rules import load_rules

STEPS, THREADS = 6000, 2
TABLES, TABLES_A_STEP, CARDS_A_TABLE = 12_000, 32, 16 * 260  # that is 16 games of the usual table
USUAL_TABLES_A_STEP, MOST_GAMES_A_TABLE = 3, 40
# Each of these moves in a straight line, from the first step to the last.
RATE, ENTROPY_BONUS, TRACE = (5.5e-4, 5e-6), (0.015, 0.004), (0.78, 0.9)
FORFEIT_CHANCE = 0.015
CHECKPOINT_STEPS = 250
USUAL = TrainedFor(load_rules(), 4)


class LayerPace(NamedTuple):
    speed: float  # times the rate
    decay: float  # of the weights


# The base of the networks starts well trained, and that of the first look from nothing.
BASE, LAYER = LayerPace(0.25, 0.005), LayerPace(1, 0.2)
LOOK_BASE, LOOK_LAYER = LayerPace(14, 0.01), LayerPace(2, 0.8)
LONE_LAYER = LayerPace(6, 0.05)  # it must move as far as all of them do together
LOOK_SIZE = LOOK_ROWS * Wide.lanes


class TrainingTable(NamedTuple):
    table: TrainedFor
    scene: Scene
    terms: Floats


_splitters: dict[object, Splitter] = {}


def table_numbered(number: int) -> TrainedFor:
    return random_table(Random(number)) if number else USUAL


@cache
def prepared(number: int) -> TrainingTable:
    table = table_numbered(number)
    scene = new_scene(table.rules, table.players)
    # Tables that split hands alike share what has been found, which saves time and memory.
    setup = scene.state.rules
    runs = tuple(setup.run_ranks[width] for width in range(5))
    alike = number % THREADS, setup.follow_suit, setup.shortest_sequence, setup.bombs, runs
    scene.splitter = _splitters.setdefault(alike, scene.splitter)
    return TrainingTable(table, scene, term_values(table))


def term_values(table: TrainedFor) -> Floats:
    return np.array(list(terms_of(table).values()), np.float32)


def zeros(*shape: int) -> Floats:
    return aligned_zeros(4 * int(np.prod(shape))).view(np.float32).reshape(shape)


def first_stack() -> Floats:
    """The usual table's weights of `champion@1`, and a ridge regression on its other files."""
    files = [read_weights(path.read_bytes()) for path in sorted(SHIPPED.glob("*.npz"))]
    base = flat(next(each for each in files if each.table == USUAL).memory)
    terms = np.array([term_values(each.table)[1:] for each in files])
    changes = np.array([flat(each.memory) - base for each in files])
    ridge = np.linalg.solve(terms.T @ terms + 2 * np.eye(terms.shape[1]), terms.T)
    base[:LOOK_SIZE] = np.random.default_rng(0).normal(0, 0.05, LOOK_SIZE)
    return np.vstack([base, ridge.astype(np.float32) @ changes])


def layers_of(stack: Stack) -> Floats:
    """A term that is new since it was trained starts from nothing."""
    blank = np.zeros_like(stack.layer("base"))
    return np.array([stack.layer(n) if n in stack.lead_worths else blank for n in terms_of(USUAL)])


@cache
def tables_with(term: str, thread: int) -> list[int]:
    """A table always goes to the same thread, as its scene cannot be shared."""
    numbers = range(thread, TABLES, THREADS)
    return [number for number in numbers if terms_of(table_numbered(number))[term]]


def drawn_tables(seed: int, only: str | None) -> list[list[int]]:
    random, each = Random(seed), TABLES_A_STEP // THREADS
    drawn = [random.sample(tables_with(only or "base", n), each) for n in range(THREADS)]
    if not only:
        drawn[0][:USUAL_TABLES_A_STEP] = [0] * USUAL_TABLES_A_STEP
    return drawn


class Practice(NamedTuple):
    """What a table's games showed, beside their gradient."""

    games: int
    later_deals: float
    opener_edge: float  # in units


class SelfPlayer:
    """One for each thread."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._model, self._gradient = new_memory(), new_memory()
        self._lesson = new_lesson(self._model, self._gradient)
        self._lesson.forfeit_chance, self._lesson.model.look_margin = FORFEIT_CHANCE, math.inf

    def practise(
        self, at: TrainingTable, weights: Floats, lead_worth: float, done: float, first_game: int
    ) -> Practice:
        """Replaces the weights by their gradient."""
        lesson, table, setup = self._lesson, at.table, at.scene.state.rules
        set_flat(self._model, weights)
        self._gradient[:] = 0
        lesson.scene, lesson.later_deals, lesson.opener_edge = at.scene, 0, 0
        lesson.entropy_bonus, lesson.trace = between(ENTROPY_BONUS, done), between(TRACE, done)
        set_rewards(lesson.model, table)
        unit, cards = lesson.model.unit, setup.deals_per_game * setup.players * setup.cards_each
        lesson.model.lead_worth = unit * lead_worth * leads_again(table)
        games = min(CARDS_A_TABLE // cards, MOST_GAMES_A_TABLE)
        entry_point(selfplay.practise, setup.words)(lesson, self._seed, first_game, games)
        weights[:] = flat(self._gradient)
        edge = lesson.opener_edge / unit * table.players / (table.players - 1)
        return Practice(games, lesson.later_deals, edge)


def between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * done


class StackTrainer:
    def __init__(self, steps: int, earlier: Stack | None, only: str | None) -> None:
        self._earlier, self._only = earlier, only
        start = layers_of(earlier) if earlier else first_stack()
        self.steps, self.step, self.games = steps, 0, earlier.games if earlier else 0
        self.stack, self.gradient, self.means, self.squares = (
            zeros(*start.shape) for _ in range(4)
        )
        self.stack[:] = start
        # What opening a deal is worth is a ridge regression on the terms too.
        self.lead_squares, self.lead_sums = 3000 * np.eye(len(start)), np.zeros(len(start))
        self.lead_sums[0] = 3000 * 0.35
        self._players = [SelfPlayer(seed=self.games) for _ in range(THREADS)]
        self._pool = ThreadPoolExecutor(THREADS)
        self._weights = zeros(TABLES_A_STEP, start.shape[1])

    def lead_worths(self) -> Floats:
        return np.linalg.solve(self.lead_squares, self.lead_sums).astype(np.float32)

    def take_step(self) -> None:
        self.step += 1
        shares = [
            [prepared(number) for number in each] for each in drawn_tables(self.games, self._only)
        ]
        terms = np.array([each.terms for share in shares for each in share])
        practised = self._pool.map(self._practise, range(THREADS), shares)
        games, deals, edges = np.array([each for share in practised for each in share]).T
        self.games += int(games.sum())
        self.lead_squares += (terms.T * deals) @ terms
        self.lead_sums += edges @ terms
        list(self._pool.map(self._learn, range(THREADS), [terms] * THREADS))

    def _practise(self, thread: int, tables: list[TrainingTable]) -> list[Practice]:
        first, done = thread * len(tables), self.step / self.steps
        terms = np.array([each.terms for each in tables])
        weights = np.matmul(terms, self.stack, out=self._weights[first : first + len(tables)])
        lead_worths, player = (terms @ self.lead_worths()).tolist(), self._players[thread]
        first_games = count(
            MOST_GAMES_A_TABLE * (TABLES_A_STEP * self.step + first), MOST_GAMES_A_TABLE
        )
        return list(map(player.practise, tables, weights, lead_worths, repeat(done), first_games))

    def _learn(self, thread: int, terms: Floats) -> None:
        """Each thread changes its share of the layers."""
        rate = between(RATE, self.step / self.steps) * min(self.step / 30, 1)
        ours = slice(*(len(self.stack) * n // THREADS for n in (thread, thread + 1)))
        np.matmul(terms.T[ours], self._weights, out=self.gradient[ours])
        for layer, name in list(enumerate(terms_of(USUAL)))[ours]:
            if self._only not in (None, name):
                continue
            networks, look = (BASE, LOOK_BASE) if layer == 0 else (LAYER, LOOK_LAYER)
            if self._only:
                networks = look = LONE_LAYER
            self._follow((layer, slice(LOOK_SIZE, None)), rate, networks)
            self._follow((layer, slice(None, LOOK_SIZE)), rate, look)

    def _follow(self, part: tuple[int, slice], rate: float, pace: LayerPace) -> None:
        arrays = self.stack, self.gradient, self.means, self.squares
        stack, gradient, means, squares = (Array.over(Wide, each[part]) for each in arrays)
        vectors, kept = self.stack[part].size // Wide.lanes, 1 - rate * pace.speed * pace.decay
        rate = unbiased(rate * pace.speed, self.step)
        selfplay.follow_gradient(stack, gradient, means, squares, vectors, rate, kept)

    def content(self) -> bytes:
        names = list(terms_of(USUAL))
        lead_worths = dict(zip(names, self.lead_worths().tolist(), strict=True))
        if self._only and self._earlier:  # so that no other table's weights change
            lead_worths = dict.fromkeys(names, 0.0) | self._earlier.lead_worths
        return stack_file(dict(zip(names, self.stack, strict=True)), lead_worths, self.games)

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, **{name: getattr(self, name) for name in _SAVED})
        partial.replace(path)

    def restore(self, path: Path) -> None:
        with np.load(path) as stored:
            self.step, self.games = int(stored["step"]), int(stored["games"])
            for name in _SAVED[2:]:
                getattr(self, name)[:] = stored[name]


_SAVED = ("step", "games", "stack", "means", "squares", "lead_squares", "lead_sums")


def main(folder: Path, steps: int, start: Path | None, only: str | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    earlier = Stack(start.read_bytes()) if start else None
    trainer, checkpoint = StackTrainer(steps, earlier, only), folder / "checkpoint.npz"
    if checkpoint.exists():
        trainer.restore(checkpoint)
    started = time.monotonic()
    while trainer.step < steps:
        trainer.take_step()
        if trainer.step % CHECKPOINT_STEPS == 0 or trainer.step == steps:
            trainer.save(checkpoint)
        if trainer.step % 50 == 0:
            print(
                f"step {trainer.step}: {trainer.games:,} games, {time.monotonic() - started:.0f} s",
                flush=True,
            )
    (folder / "stack_2.zip").write_bytes(trainer.content())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the checkpoint and the result")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--start", type=Path, help="an earlier result, to train further")
    parser.add_argument("--only", metavar="TERM", help="train one layer, where its term is not 0")
    main(**vars(parser.parse_args()))

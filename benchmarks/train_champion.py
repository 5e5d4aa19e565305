"""Teaches the stack of `champion@2` by self-play at random tables, in about an hour of one core.

It keeps a checkpoint in the folder, and goes on from it when it is run again. It uses BLAS, so
another machine reaches weights that are as good, and not the same.
"""

import argparse
import time
from functools import cache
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
from tienlen_sim.learning.stack import stack_file
from tienlen_sim.learning.terms import terms_of
from tienlen_sim.learning.training import new_lesson, unbiased
from tienlen_sim.learning.weights import Floats, flat, new_memory, read_weights, set_flat
from tienlen_sim.rules import load_rules

STEPS = 6000
TABLES, TABLES_A_STEP, CARDS_A_TABLE = 6000, 32, 16 * 260  # that is 16 games of the usual table
USUAL_TABLES_A_STEP = 2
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
    alike = setup.follow_suit, setup.shortest_sequence, setup.bombs, runs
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


class StackTrainer:
    def __init__(self, steps: int) -> None:
        start = first_stack()
        self.steps, self.step, self.games = steps, 0, 0
        self.stack, self.gradient, self.means, self.squares = (
            zeros(*start.shape) for _ in range(4)
        )
        self.stack[:] = start
        # What opening a deal is worth is a ridge regression on the terms too.
        self.lead_squares, self.lead_sums = 3000 * np.eye(len(start)), np.zeros(len(start))
        self.lead_sums[0] = 3000 * 0.35
        self._model, self._table_gradient = new_memory(), new_memory()
        self._lesson = new_lesson(self._model, self._table_gradient)
        self._lesson.forfeit_chance, self._lesson.model.has_first_look = FORFEIT_CHANCE, True
        self._weights = zeros(TABLES_A_STEP, start.shape[1])

    def lead_worths(self) -> Floats:
        return np.linalg.solve(self.lead_squares, self.lead_sums).astype(np.float32)

    def take_step(self) -> None:
        self.step += 1
        rate, self._lesson.entropy_bonus, self._lesson.trace = (
            first + (last - first) * self.step / self.steps
            for first, last in (RATE, ENTROPY_BONUS, TRACE)
        )
        drawn = Random(self.step).sample(range(1, TABLES), TABLES_A_STEP - USUAL_TABLES_A_STEP)
        tables = [prepared(number) for number in [0] * USUAL_TABLES_A_STEP + drawn]
        terms, lead_worths = np.array([each.terms for each in tables]), self.lead_worths()
        np.matmul(terms, self.stack, out=self._weights)
        for table, weights in zip(tables, self._weights, strict=True):
            weights[:] = self._practise(table, weights, float(table.terms @ lead_worths))
        np.matmul(terms.T, self._weights, out=self.gradient)
        rate *= min(self.step / 30, 1)
        for layer in range(len(self.stack)):
            networks, look = (BASE, LOOK_BASE) if layer == 0 else (LAYER, LOOK_LAYER)
            self._follow((layer, slice(LOOK_SIZE, None)), rate, networks)
            self._follow((layer, slice(None, LOOK_SIZE)), rate, look)

    def _practise(self, prepared: TrainingTable, weights: Floats, lead_worth: float) -> Floats:
        """The gradient at one table."""
        lesson, (table, scene, terms), setup = self._lesson, prepared, prepared.scene.state.rules
        set_flat(self._model, weights)
        self._table_gradient[:] = 0
        lesson.scene, lesson.later_deals, lesson.opener_edge = scene, 0, 0
        set_rewards(lesson.model, table)
        unit, deals = lesson.model.unit, setup.deals_per_game
        lesson.model.lead_worth = unit * lead_worth * leads_again(table)
        games = min(CARDS_A_TABLE // (deals * setup.players * setup.cards_each), 40)
        entry_point(selfplay.practise, setup.words)(lesson, 2, self.games, games)
        self.games += games
        edge = lesson.opener_edge / unit * table.players / (table.players - 1)
        self.lead_squares += lesson.later_deals * np.outer(terms, terms)
        self.lead_sums += edge * terms
        return flat(self._table_gradient)

    def _follow(self, part: tuple[int, slice], rate: float, pace: LayerPace) -> None:
        arrays = self.stack, self.gradient, self.means, self.squares
        stack, gradient, means, squares = (Array.over(Wide, each[part]) for each in arrays)
        count, kept = self.stack[part].size // Wide.lanes, 1 - rate * pace.speed * pace.decay
        rate = unbiased(rate * pace.speed, self.step)
        selfplay.follow_gradient(stack, gradient, means, squares, count, rate, kept)

    def content(self) -> bytes:
        names = list(terms_of(USUAL))
        lead_worths = dict(zip(names, self.lead_worths().tolist(), strict=True))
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


def main(folder: Path, steps: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    trainer, checkpoint = StackTrainer(steps), folder / "checkpoint.npz"
    if checkpoint.exists():
        trainer.restore(checkpoint)
    while trainer.step < steps:
        trainer.take_step()
        if trainer.step % CHECKPOINT_STEPS == 0 or trainer.step == steps:
            trainer.save(checkpoint)
        if trainer.step % 50 == 0:
            print(
                f"step {trainer.step}: {trainer.games:,} games, {time.process_time():.0f} CPU s",
                flush=True,
            )
    (folder / "stack_2.zip").write_bytes(trainer.content())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the checkpoint and the result")
    parser.add_argument("--steps", type=int, default=STEPS)
    main(**vars(parser.parse_args()))

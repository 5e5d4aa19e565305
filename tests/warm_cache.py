"""Compiles the engine and the built-in strategies into the cache, ahead of the tests."""

import compileall
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import tienlen_sim
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.play.game.warm_up import warm_up
from tienlen_sim.rules import load_rules

DECKS = {4: 1, 8: 2, 16: None}  # by seats; each has its own form of the code


def compile_for(players):
    Batch(load_rules(), players, [load_entrant(name) for name in builtin_names()]).prepare()
    if decks := DECKS[players]:
        warm_up(decks=decks)


if __name__ == "__main__":
    # Tests start hundreds of processes. Where Python keeps no bytecode, each would make its own.
    compileall.compile_dir(Path(tienlen_sim.__file__).parent, quiet=1)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(compile_for, DECKS))

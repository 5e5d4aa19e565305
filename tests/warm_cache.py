"""Compiles the engine and the built-in strategies into the cache, ahead of the tests."""

from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.play.game.warm_up import warm_up
from tienlen_sim.rules import load_rules

if __name__ == "__main__":
    for players in (4, 8, 16):  # each has its own form of the code
        Batch(load_rules(), players, [load_entrant(name) for name in builtin_names()]).prepare()
    warm_up(decks=1)
    warm_up(decks=2)

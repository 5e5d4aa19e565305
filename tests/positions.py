"""Positions and batches for the tests of the kit and the strategies."""

import tienlen_sim as tl
from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.positions.position import position
from tienlen_sim.drivers.seats.seated_entrant import seated_at
from tienlen_sim.kit.loader import load_entrant


def view_of(hand, pile="", left=(9, 9, 9), seen="", rules="playpendium", **options):
    cards = {"pile": parse_cards(pile), "seen": parse_cards(seen)}
    return position(tl.load_rules(rules), parse_cards(hand), left, **cards, **options)


def move_of(strategy, view):
    return seated_at(view, load_entrant(strategy)).decide(view)


def rows_of(strategies, rules="playpendium", players=4, games=20, seed=1):
    """The strategies take the seats in turn."""
    batch = Batch(tl.load_rules(rules), players, [load_entrant(each) for each in strategies])
    seating = [seat % len(strategies) for seat in range(players)]
    return batch.play(seed, 0, games, [[seating]], bucket_width=1, keep_rows=True).rows

"""The engine's shuffles against the odds that were counted."""

from math import sqrt

import numpy as np
import pytest

from tienlen_sim import load_rules, odds
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.kit.loader import load_entrant


def dealt_rows(rules, players, games):
    batch = Batch(rules, players, [load_entrant("greedy")])
    return batch.play(1, 0, games, [[[0] * players]], bucket_width=games, keep_rows=True).rows


def assert_as_often(held, chance):
    expected = len(held) * chance
    assert expected > 50
    assert abs(np.count_nonzero(held) - expected) < 4 * sqrt(expected * (1 - chance))


@pytest.mark.parametrize(("players", "decks", "hand_size"), [(4, 1, 13), (6, 2, 17)])
def test_hands_are_dealt_as_often_as_counting_says(players, decks, hand_size):
    rules = load_rules(decks=decks, hand_size=hand_size, deal_ends="first_out")
    rows, counted = dealt_rows(rules, players, 20_000 // decks), odds(rules, players=players).hand
    held = {
        "dragon": rows["dragon"],
        "four_twos": rows["twos_dealt"] >= 4,
        "quad": rows["quads_dealt"],
        "run_of_3_pairs": rows["pair_runs_dealt"],
        "bomb": rows["quads_dealt"] + rows["pair_runs_dealt"],
    }
    for event, seats in held.items():
        assert_as_often(seats, counted[event].probability)


def test_deals_are_won_at_once_as_often_as_somebody_holds_such_a_hand():
    rules = load_rules(instant_wins=["dragon"], deal_ends="first_out")
    won = dealt_rows(rules, 4, 20_000)["instant_win"].reshape(-1, 4).any(axis=1)
    somebody = odds(rules, table=True, deals=1).table["somebody_instant_win"]
    assert somebody.exact
    assert_as_often(won, somebody.probability)

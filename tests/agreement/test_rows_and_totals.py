"""What a batch stores, against what the reference makes of the same games."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.agreement.mixes import TABLE_SIZES, random_move, random_rules
from tests.agreement.referee import Referee
from tests.reference.counts import row_of, totals_of
from tienlen_sim import load_rules, strategy
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.counting import counters
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import PRESETS

FIRST_BLOCK = 5


@strategy
def wild(view):
    """Chop, hoard bombs and cheat, at random."""
    return random_move(view, Random(view.random_below(2**30)))


def spelled_out(name, key):
    if name == "bomb_fate":
        return counters.BOMB_KINDS[key // 4], counters.BOMB_FATES[key % 4]
    if name in ("chop_made", "chop_suffered"):
        return tuple(map(str, counters.chop_of(key)))
    return counters.CHEATS[key] if name in ("cheat_tried", "cheat_caught") else key


def stored_totals(played):
    totals = Counter()
    columns = (played.totals[name].tolist() for name in ("counter", "entrant", "key", "value"))
    for counter, entrant, key, value in zip(*columns, strict=True):
        name = counters.COUNTERS[counter].name
        totals[entrant, name, spelled_out(name, key)] += value
    return totals


def refereed(game, openers):
    referee = Referee(game)
    while not game.over:
        referee.play_deal(game.decide)
        opener = next(openers)
        if referee.deal.won_at_once and game.rules.for_table(game.players).decks > 1:
            referee.deal.opener = opener  # the record does not show whom the shuffle drew
    return referee.reference


def check_batch(rules, players, seed, blocks):
    """Returns the names of the counters that were compared and not zero."""
    entrants = [load_entrant(each) for each in ("greedy", wild, "random")]
    seatings = [[(seat + shift) % 3 for seat in range(players)] for shift in range(2)]
    played = Batch(rules, players, entrants).play(
        seed, FIRST_BLOCK, blocks, [seatings], bucket_width=2, keep_rows=True
    )
    openers = iter(played.rows["position"].reshape(-1, players).argmin(axis=1).tolist())
    rows, totals, scores = [], Counter(), []
    for block in range(FIRST_BLOCK, FIRST_BLOCK + blocks):
        for number, ids in enumerate(seatings):
            seats = [entrants[index] for index in ids]
            game = refereed(Game(rules, seats, seed, block, number, ids), openers)
            for deal in game.deals:
                rows += [row_of(deal, seat) | {"entrant": ids[seat]} for seat in game.seats]
            for seat, entrant in enumerate(ids):
                share = totals_of(game, seat, ids)
                totals.update({(entrant, *key): value for key, value in share.items()})
                scores.append((entrant, game.totals()[seat]))
    check_rows(played.rows, rows)
    stored = stored_totals(played)
    check_scores(stored, scores, rules, players)
    compared = {key for key in {*stored, *totals} if key[1] not in ("play_digest", "game_score")}
    assert {key: stored[key] for key in compared} == pytest.approx(
        {key: totals[key] for key in compared}, abs=1e-9
    )
    return {key[1] for key in compared if totals[key]}


def check_rows(stored, rows):
    assert stored.keys() <= {*rows[0], "digest"}
    for column in rows[0]:  # one that the rules cannot fill is left out
        values = stored.get(column, np.zeros(len(rows))).tolist()
        assert values == pytest.approx([row[column] for row in rows]), column


def check_scores(stored, scores, rules, players):
    bars = sorted(
        (entrant, counters.score_of(key, rules, players))
        for (entrant, name, key), games in stored.items()
        if name == "game_score"
        for _ in range(int(games))
    )
    half_a_bar = counters.score_step(rules, players) / 2 + 1e-6
    assert np.array(bars) == pytest.approx(np.array(sorted(scores)), abs=half_a_bar)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_batch_stores_what_happened_under_a_preset(preset):
    assert "bomb_fate" in check_batch(load_rules(preset), 4, seed=3, blocks=4)


def test_a_batch_stores_what_happened_under_random_rules_which_reach_every_counter():
    reached = {"play_digest", "game_score"}
    reached |= check_batch(load_rules(hand_size=17), 3, seed=1, blocks=8)  # for a dragon
    for seed in range(30):
        random = Random(f"batch {seed}")
        players = random.choice(TABLE_SIZES)
        reached |= check_batch(random_rules(random, players), players, seed, blocks=2)
    out_of_reach = counters.WATCHED | {"faults"}  # only a user's code raises
    assert reached == {counter.name for counter in counters.COUNTERS} - out_of_reach

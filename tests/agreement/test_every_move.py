"""The engine against the reference, move by move.

TIENLEN_AGREEMENT=20 plays twenty times as many games.
"""

import os
from collections import Counter
from math import sqrt
from random import Random

import pytest

from tests.agreement.mixes import TABLE_SIZES, random_move, random_rules, stacked_hands
from tests.agreement.referee import Referee
from tests.reference.counts import chops_in
from tienlen_sim import load_rules
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import INSTANT_WINS, PRESETS

SCALE = int(os.environ.get("TIENLEN_AGREEMENT", "1"))


def random_game(rules, players, seed):
    """A game of random moves, on stacked hands if the seed is odd."""
    random, game = Random(seed), Game(rules, [None] * players, seed)
    referee = Referee(game)

    def choose():
        if random.random() < 0.25:
            referee.check_table()
            referee.check_refusals(random)
        return random_move(game.view, random)

    while not game.over:
        referee.play_deal(
            choose, stacked_hands(random, referee.rules, players) if seed % 2 else None
        )
    return referee


def test_every_move_of_two_thousand_playpendium_deals():
    seats = [load_entrant(name) for name in ("greedy", "random", "greedy", "greedy")]
    chops = 0
    for block in range(400 * SCALE):
        game = Game(load_rules(), seats, seed=1, block=block)
        referee = Referee(game)
        while not game.over:
            referee.play_deal(game.decide)
            chops += len(list(chops_in(referee.deal)))
    assert chops > 20


@pytest.mark.parametrize("preset", PRESETS)
def test_every_move_under_a_preset(preset):
    games = [random_game(load_rules(preset), 4, seed) for seed in range(6 * SCALE)]
    assert any(list(chops_in(deal)) for game in games for deal in game.reference.deals)


@pytest.mark.parametrize(("preset", "players"), [("new-orleans", 50), ("southern", 52)])
def test_every_move_at_the_largest_tables(preset, players):
    rules = load_rules(preset, deals_per_game=1, instant_wins=[], cheating=False)
    assert len(random_game(rules, players, seed=2).deal.turns()) > players


@pytest.mark.parametrize("hand", INSTANT_WINS)
def test_the_same_hands_win_at_once(hand):
    size = 4 if hand == "one_colour" else 17
    rules, wins = load_rules("southern", instant_wins=[hand], hand_size=size), []
    for seed in range(300):
        referee = Referee(Game(rules, [None] * 3, seed))
        referee.start_deal(None)
        assert referee.game.deal_over == referee.deal.won_at_once
        if referee.deal.won_at_once:
            referee.check_record()
            wins.append(seed)
    assert wins


@pytest.fixture(scope="module")
def mixed_games():
    games = []
    for seed in range(200 * SCALE):
        random = Random(f"rules {seed}")
        players = random.choice(TABLE_SIZES)
        games.append(random_game(random_rules(random, players), players, seed))
    # Going out on the 3♠ is rare, unless it is a whole hand.
    one_card = {"hand_size": 1, "decks": 1, "later_leader": "lowest_card", "deals_per_game": 20}
    return [*games, random_game(load_rules("dem-la", **one_card), 13, seed=1)]


def test_every_move_under_random_rules_which_reach_every_kind_of_event(mixed_games):
    seen = Counter()
    for deal in (deal for game in mixed_games for deal in game.reference.deals):
        for event in deal.events:
            seen[event["type"], event.get("reason") or event.get("caught")] += 1
        seen["over-chop"] += any(under.chop for under, _ in chops_in(deal))
        seen["chop after a pass"] += any(over.after_pass for _, over in chops_in(deal))
        seen["tie"] += len(set(deal.places.values())) < len(deal.seats)
        seen["winner with cards"] += bool(deal.piles and deal.hands[deal.winner()])
    assert set(+seen) == {
        *((cheat, caught) for cheat in ("peek", "sneak", "pocket") for caught in (False, True)),
        *(("shot", reason) for reason in ("glass", "losses", "caught")),
        *(("payment", reason) for reason in ("chop", "rotten", "frozen", "instant_win")),
        *(("payment", f"{name}_factor") for name in ("frozen", "three_spades_win")),
        *(("payment", reason) for reason in ("three_spades_loss_factor", "must_block")),
        ("payment", "bill_cap"),
        *((kind, None) for kind in ("stuck", "failed_to_block")),
        *(
            (kind, None)
            for kind in ("swap", "courtesy_shot", "blunder", "dragon", "frozen", "instant_win")
        ),
        *("over-chop", "chop after a pass", "tie", "winner with cards"),
    }


@pytest.mark.parametrize("what", ["caught", "courtesy_shot", "blunder"])
def test_chance_strikes_as_often_as_the_rules_say(mixed_games, what):
    assert_fair([trial for game in mixed_games for trial in game.chances[what]])


def test_holders_of_the_same_lowest_card_open_equally_often():
    rules, trials = load_rules(decks=3, deals_per_game=1), []
    for seed in range(150):
        referee = Referee(Game(rules, [None] * 4, seed))
        referee.start_deal([[9], [5], [5], [5]])
        trials += referee.chances["opener"]
    assert_fair(trials)


def assert_fair(trials):
    expected = sum(chance for chance, _ in trials)
    spread = sqrt(sum(chance * (1 - chance) for chance, _ in trials))
    assert spread > 4
    assert abs(sum(outcome for _, outcome in trials) - expected) < 4 * spread

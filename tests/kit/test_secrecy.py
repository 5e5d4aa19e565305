"""A seat's view, and so its move, must not depend on cards that it cannot see."""

import random
from collections import Counter

import pytest

import tienlen_sim as tl
from tests.positions import move_of
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.kit.loader import load_entrant

HONEST = ["random", "greedy", "planner", "search:rollouts=30", "champion", "master:guesses=4"]
ABOUT_SEATS = ["cards_left", "has_passed", "place", "points", "score", "shots", "played_by"]


def positions(rules, players, strategy="random", seed=3):
    game = Game(tl.load_rules(rules), [load_entrant(strategy)] * players, seed)
    for _ in range(2):
        game.start_deal()
        while not game.deal_over:
            yield game
            game.step(game.decide())


def all_that_is_seen(view):
    seen = [view.hand, view.pile, view.pile_owner, view.history, view.played, view.unseen]
    seen += [getattr(view, name)(seat) for name in ABOUT_SEATS for seat in range(view.players)]
    guess, moves = view.guess(), view.legal_moves()
    seen += [moves, view.fewest_cards, view.random(), view.rollout(guess, moves[0])]
    seen += [guess.hand(seat) for seat in range(view.players)]
    seen += [view.can_be_beaten(move) for move in moves[:5] if move]
    return seen + [move_of(name, view) for name in HONEST]


@pytest.mark.parametrize(
    ("rules", "players"), [("playpendium", 4), ("southern", 3), ("southern", 6)]
)
def test_redealing_the_hidden_cards_changes_no_view_and_no_honest_move(rules, players):
    shuffler = random.Random(1)
    for game in positions(rules, players):
        view, seats = game.view, game._state.seats
        stream = seats[view.seat].stream
        before = all_that_is_seen(view)

        real = {seat: seats[seat].hand for seat in range(players) if seat != view.seat}
        pool = shuffler.sample(list(view.unseen), len(view.unseen))
        for seat, hand in real.items():
            seats[seat].hand = cards_of(pool.pop() for _ in hand)
        seats[view.seat].stream, game._scene.guess_stamp = stream, 0
        assert all_that_is_seen(view) == before
        for seat, hand in real.items():
            seats[seat].hand = hand


@pytest.mark.parametrize(("rules", "players"), [("playpendium", 2), ("new-orleans", 7)])
def test_a_guess_deals_unseen_cards_in_the_right_numbers(rules, players):
    for game in positions(rules, players, "cheater"):
        view = game.view
        guess = view.guess()
        hands = [guess.hand(seat) for seat in range(players)]
        assert [len(hand) for hand in hands] == [view.cards_left(seat) for seat in range(players)]
        assert hands.pop(view.seat) == view.hand
        assert Counter(card for hand in hands for card in hand) <= Counter(view.unseen)


def test_a_guess_keeps_what_was_peeked_at():
    game = Game(tl.load_rules("fayetteville", catch_chance=0), [None] * 4, seed=1)
    game.start_deal()
    view, victim = game.view, (game.turn + 1) % 4
    game.step(view.peek(victim))
    assert view.peeked(victim) == view.guess().hand(victim) == game.hand(victim)


def test_a_guess_gives_nobody_a_card_below_the_opening_one():
    game = Game(tl.load_rules(), [None] * 2, seed=1)
    game.start_deal(["9S KS AS", "10S JS QS"])
    game.step(game.view.move("9S"))
    nine = game.view.pile.top
    assert all(game.view.guess().hand(0).lowest > nine for _ in range(50))

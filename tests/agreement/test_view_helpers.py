"""The view's helpers under random rules, against what the reference allows."""

from collections import Counter
from random import Random

from tests.agreement.mixes import random_move, random_rules, stacked_hands
from tests.agreement.referee import Referee
from tests.agreement.test_every_move import SCALE
from tests.reference.plays import (
    TWO,
    is_chop,
    is_combination,
    is_sequence,
    may_play,
    pattern,
    patterns_in,
    rank,
    suits_are_right,
)
from tienlen_sim import PASS, load_rules, load_strategy
from tienlen_sim.drivers.games.game import Game

RARE_CASES = (
    {},
    {"triple_runs": True, "quad_runs": True, "decks": 1, "hand_size": 13, "instant_wins": []},
    {"finish_on_twos": "forbidden", "deal_ends": "last_player", "hand_size": 4},
)


def cards_of(move):
    return tuple(move.cards)


def kind_of(play):
    return pattern(play), rank(play[-1])


def check_answers(view, deal, legal):
    """`cheapest` and `next_answer` climb through the ranks, and miss none."""
    pile, answers, move = deal.pile[-1].cards, [], view.cheapest()
    while move:
        answers.append(cards_of(move))
        move = view.next_answer(move)
    assert set(answers) <= legal
    assert bool(answers) == bool(legal)
    higher = [play for play in legal if pattern(play) == pattern(pile) and play[-1] > pile[-1]]
    chops = [play for play in higher if is_chop(play, pile, False, deal.rules)]
    if higher and not chops:  # a table may list the pile's own shape, which then has no order
        assert answers[0][-1] == min(play[-1] for play in higher)
        assert set(map(kind_of, higher)) <= set(map(kind_of, answers))


def check_leads(view, deal, legal):
    lowest = deal.hands[view.seat][0]
    assert {cards_of(view.cheapest()), cards_of(view.lowest_set())} <= legal
    sets = [play for play in legal if play[0] == lowest and rank(play[-1]) == rank(lowest)]
    assert view.lowest_set().size == max(map(len, sets))
    sequences = [play for play in legal if play[0] == lowest and is_sequence(play)]
    assert view.longest_sequence().size == max(map(len, sequences), default=0)
    assert cards_of(view.longest_sequence()) in {*legal, ()}


def check_cheapest_moves(view, legal):
    listed = [cards_of(move) for move in view.cheapest_moves() if move]
    assert set(listed) <= legal
    assert set(map(kind_of, listed)) == set(map(kind_of, legal))


def check_split(view, rules):
    plays = [cards_of(play) for play in view.split(view.hand)]
    assert sorted(card for play in plays for card in play) == list(view.hand)
    assert all(is_combination(each, rules) and suits_are_right(each, None, rules) for each in plays)


def check_sure_winner(view, deal, move):
    """Nobody in fact holds an answer to a play that cannot be beaten."""
    play, pile = cards_of(move), deal.pile[-1] if deal.pile else None
    if view.can_be_beaten(move) or (pile and pile.chop):
        return
    chop = bool(pile) and is_chop(play, pile.cards, False, deal.rules)
    for seat in set(deal.still_in()) - {view.seat}:
        options = {"pile_is_a_chop": chop, "locked_out": deal.is_locked_out(seat)}
        held = patterns_in(deal.hands[seat])
        assert not [each for each in held if may_play(each, play, deal.rules, **options)]


def check_guess_and_rollout(view, deal, move):
    guess, greedy = view.guess(), load_strategy("greedy")
    hands = [guess.hand(seat) for seat in deal.seats]
    assert list(map(len, hands)) == list(map(len, deal.hands))
    assert all(rank(card) == TWO for seat in deal.stuck for card in hands[seat])
    imagined = view.imagine(guess).after(move)
    while not imagined.over:
        imagined = imagined.after(greedy(imagined))
    assert imagined.points(view.seat) == view.rollout(guess, move)


def check_a_game(seed, seen):
    random = Random(f"helpers {seed}")
    players = random.choice([2, 3, 4, 4, 6])
    rules = load_rules(random_rules(random, players), **RARE_CASES[seed % len(RARE_CASES)])
    game = Game(rules, [None] * players, seed)
    referee = Referee(game)

    def choose():
        view, deal = game.view, referee.deal
        legal = deal.legal_plays(view.seat)
        (check_answers if deal.pile else check_leads)(view, deal, legal)
        check_cheapest_moves(view, legal)
        move = random.choice(view.legal_moves())
        if move is not PASS:
            check_sure_winner(view, deal, move)
        if deal.stuck or random.random() < 0.1:
            check_split(view, deal.rules)
            check_guess_and_rollout(view, deal, move)
        seen.update(pattern(play).split()[-1] for play in legal)
        seen["stuck"] += bool(deal.stuck)
        return random_move(view, random)

    referee.play_deal(choose, stacked_hands(random, referee.rules, players) if seed % 2 else None)


def test_the_helpers_keep_to_random_rules():
    seen = Counter()
    for seed in range(90 * SCALE):
        check_a_game(seed, seen)
    assert set(+seen) >= {"pairs", "triples", "quads", "stuck"}

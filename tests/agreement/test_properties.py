from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agreement.mixes import random_move, random_rules
from tests.agreement.referee import codes, plain
from tests.reference.game import pack
from tests.reference.plays import ends_on_forbidden_twos, may_play, patterns_in, subsets_of
from tienlen_sim import judge, legal_plays
from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.games.game import Game

seeds = st.integers(0, 2**32)


@st.composite
def positions(draw):
    """Rules, a hand crowded into a few ranks, and a pile or none."""
    random = Random(draw(seeds))
    rules = random_rules(random, 4)
    cards = list(pack(plain(rules), 4).elements())
    low, span = draw(st.integers(0, 12)), draw(st.integers(3, 8))
    near = [card for card in cards if (card // 4 - low) % 13 < span]
    random.shuffle(near)
    held = draw(st.integers(6, 10))
    hand, other = tuple(sorted(near[:held])), tuple(sorted(near[held : held + 10]))
    leads = sorted(play for play in patterns_in(other) if may_play(play, None, plain(rules)))
    return rules, hand, draw(st.none() | st.sampled_from(leads))


@settings(max_examples=200)
@given(positions(), st.booleans())
def test_the_move_list_equals_brute_force(position, passed):
    rules, hand, pile = position
    passed = passed and pile is not None
    locked_out = passed and rules.pass_locks_out
    table = plain(rules)
    expected = [
        play
        for play in subsets_of(hand)
        if may_play(play, pile, table, locked_out=locked_out)
        and not ends_on_forbidden_twos(play, len(hand) - len(play), table)
    ]
    listed = legal_plays(codes(hand), pile and codes(pile), rules, passed=passed)
    assert sorted(tuple(move.cards) for move in listed) == sorted(expected)
    assert set(expected) <= patterns_in(hand)


@given(positions(), st.data())
def test_the_judge_allows_what_the_reference_does_and_always_says_why(position, data):
    rules, hand, pile = position
    shaped, anything = sorted(patterns_in(hand)), sorted(subsets_of(hand))
    play = data.draw(st.sampled_from(shaped) | st.sampled_from(anything))
    verdict = judge(codes(play), pile and codes(pile), rules)
    assert verdict.legal == may_play(play, pile, plain(rules))
    assert verdict.reason.endswith(".")


@settings(max_examples=60)
@given(seeds, st.integers(2, 9))
def test_every_card_dealt_is_played_hidden_or_still_held(seed, players):
    random = Random(seed)
    game = Game(random_rules(random, players), [None] * players, seed)
    game.start_deal()
    while not game.deal_over:
        game.step(random_move(game.view, random))
    record = game.record()
    dealt = [Counter(parse_cards(hand)) for hand in record["hands"]]
    assert sum(dealt, Counter()) <= pack(plain(game.rules), players)
    found = [Counter(game.hand(seat)) for seat in range(players)]
    for turn in (turn for pile in record["piles"] for turn in pile):
        found[turn["seat"]].update(parse_cards(turn["play"]))
    for event in record["events"]:
        if event["type"] in ("sneak", "pocket") and not event["caught"]:
            found[event["seat"]].update(parse_cards(event["card"]))
    assert found == dealt

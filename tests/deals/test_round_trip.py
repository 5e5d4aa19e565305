import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tienlen_sim.deals.reading import deals_in
from tienlen_sim.deals.reenacting import Reenactment
from tienlen_sim.deals.writing import write_deals
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.engine.move import PASS
from tienlen_sim.rules import PRESETS, load_rules

CHANGES = [
    {},
    {"finish_on_twos": "forbidden", "hand_size": 5},
    {"opening_includes_lowest": False},
    {"shots": True, "blunder_chance": 0.2},
    {"chops": {"2": ["4 of a kind", "3 pairs"], "22": ["4 pairs"]}},
    {"deal_ends": "last_player", "scoring": "places", "instant_wins": ["three_triples"]},
]


def played(rules, players, seed, most_moves=10**6):
    """A game of careless moves, and each deal's record."""
    game, luck, records = Game(rules, [None] * players, seed), random.Random(seed), []
    while not game.over and most_moves:
        game.start_deal()
        while not game.deal_over and most_moves:
            game.step(luck.choice(game.view.cheapest_moves()))
            most_moves -= 1
        records.append(game.record())
    return game, records


def read_back(text):
    file = deals_in(text)
    table, records = Reenactment(file.rules, file.players), []
    for deal in file.deals:
        table.play(deal)
        records.append(table.record())
    return table, records


def course(records):
    return [[record[key] for key in ("hands", "piles", "places", "points")] for record in records]


def plays(record):
    return [
        (turn["seat"], turn["play"]) for pile in record["piles"] for turn in pile if turn["play"]
    ]


def until_someone_is_out(record):
    left, turns = list(map(len, record["hands"])), []
    for number, pile in enumerate(record["piles"]):
        for turn in pile:
            if all(left):
                turns.append((number, turn))
                left[turn["seat"]] -= len(turn["play"])
    return turns


@pytest.mark.parametrize("preset", PRESETS)
@settings(max_examples=20)
@given(
    players=st.sampled_from([4, 2, 3, 6]),
    changes=st.sampled_from(CHANGES),
    seed=st.integers(0, 10**6),
    most_moves=st.just(10**6) | st.integers(1, 100),
)
def test_what_is_written_reads_back_to_the_same_moves_points_and_turn(
    preset, players, changes, seed, most_moves
):
    rules = load_rules(preset, deals_per_game=3, **changes)
    game, records = played(rules, players, seed, most_moves)
    written = write_deals(rules, records, to_move=None if game.deal_over else game.turn)
    table, again = read_back(written.text)
    assert deals_in(written.text).rules == rules
    assert course(again) == course(records)
    assert (table.turn, written.left_out) == (game.turn, [])


@pytest.mark.parametrize("preset", PRESETS)
@settings(max_examples=15)
@given(
    players=st.sampled_from([4, 2, 3, 6]),
    changes=st.sampled_from(CHANGES),
    seed=st.integers(0, 10**6),
)
def test_a_deal_without_its_passes_and_the_other_hands_has_the_same_plays(
    preset, players, changes, seed
):
    rules = load_rules(preset, deals_per_game=1, **changes)
    _, (record,) = played(rules, players, seed)
    heading, _, moves = write_deals(rules, [record]).text.partition("moves")
    lines = heading.strip().splitlines()
    lines[1 - players :] = [f"Seat {seat}: ?" for seat in range(1, players)]
    lines += ["moves", *(line for line in moves.splitlines() if not line.endswith("pass"))]
    _, (again,) = read_back("\n".join(lines))
    assert plays(again) == plays(record)
    # Until a seat leaves the deal, only one reading of the passes is possible.
    if rules.finish_on_twos != "forbidden":
        assert until_someone_is_out(again) == until_someone_is_out(record)


def test_a_bomb_that_was_led_after_declining_to_chop_does_not_read_back_as_a_chop():
    rules = load_rules(hand_size=5, chop_payments=True)
    game = Game(rules, [None] * 3, 1)
    game.start_deal(["3S 4S 5S 6S 2H", "9S 9C 9D 9H KS", "7C 8D JH QS AS"])
    for cards in ("3S 4S 5S", "", "", "6S", "", "7C", "2H", "", "", "9S 9C 9D 9H"):
        game.step(game.view.move(cards) if cards else PASS)
    assert len(game.record()["piles"]) == 3
    _, again = read_back(write_deals(rules, [game.record()]).text)
    assert course(again) == course([game.record()])


@pytest.mark.parametrize(("caught", "moves"), [(0, 2), (1, 3)])
def test_a_deal_stops_at_a_sneak_unless_it_was_caught(caught, moves):
    rules = load_rules("fayetteville", hand_size=3, catch_chance=caught)
    game = Game(rules, [None] * 2, 1)
    game.start_deal(["3S 6S 9S", "4S 5H KS"])
    game.step(game.view.move("3S"))
    game.step(game.view.move("4S"))
    game.step(game.view.sneak(game.view.move("6S"), "9S"))
    written = write_deals(rules, [game.record()], ["An", "Chi"])
    assert len(deals_in(written.text).deals[0].moves) == moves
    stopped = "Deal 1 stops where An sneaked a card, which cannot be written."
    assert written.left_out == ([] if caught else [stopped])
    assert (f"# {stopped}" in written.text) != caught


@settings(max_examples=60)
@given(
    st.lists(
        st.text(max_size=50) | st.sampled_from(["deal", "Set", "moves", "a:b", "1.", "- x", "An"]),
        min_size=3,
        max_size=3,
    )
)
def test_any_names_and_remarks_read_back_as_the_same_deal(names):
    rules = load_rules(deals_per_game=2, hand_size=2)
    _, records = played(rules, 3, 1)
    _, again = read_back(write_deals(rules, records, names, comments=names).text)
    assert course(again) == course(records)

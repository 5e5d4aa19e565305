"""A book of moves spares strategies some questions, and changes no game."""

from dataclasses import replace
from fnmatch import fnmatch

import pytest

import tienlen_sim as tl
from tienlen_sim.drivers import move_book
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.comparison import plan_comparison
from tienlen_sim.experiments.effects.ask import plan_effects
from tienlen_sim.experiments.effects.changes import Request, as_requests
from tienlen_sim.experiments.simulation.ask import plan_simulation
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import SETTINGS
from tienlen_sim.runs import books
from tienlen_sim.runs.pools.shard_player import ShardPlayer
from tienlen_sim.runs.shards import with_shard_size

OTHER_VALUES = {
    "scoring": "cards_left",
    "instant_wins": ["four_twos", "six_pairs"],
    "chop_after_pass": ["never", "four_pairs"],
    "later_leader": "lowest_card",
    "deal_ends": "first_out",
}


def asked(rules="playpendium", players=4, on_fault="stop", **settings):
    return Conditions(tl.load_rules(rules, **settings), players, 10**6, 7, "rows", on_fault)


def versions(**options):
    return plan_comparison("planner", "planner:hold_twos=false", asked(**options))


def effects(vary, strategies=(), **settings):
    request = Request(as_requests(vary), [], False, False)
    return plan_effects(strategies, request, asked(**settings), (), None, mixed=True)


def sharing(plan):
    """The variants that have a book, in groups that have the same one."""
    groups = {}
    for variant, book in sorted(books.books_for(plan).items()):
        groups.setdefault(book.address, []).append(variant)
    return list(groups.values())


def assert_plays_the_same(plan, shard=range(40, 190)):
    """Of two shards, so that the second finds the book used."""
    plan = replace(plan, shard_blocks=len(shard))
    plain, booked = ShardPlayer(replace(plan, blocks=1)), ShardPlayer(plan)
    booked.plan = plain.plan
    assert booked._books
    assert not plain._books
    for blocks in (range(1), shard):
        assert booked.play(blocks) == plain.play(blocks)
    assert all(book.used > 1 + 10 * book.blocks for book in booked._books.values())


@pytest.mark.parametrize("rules", ["playpendium", "northern", "southern", "dem-la"])
def test_two_versions_of_a_strategy_play_the_same_games_with_a_book(rules):
    assert_plays_the_same(versions(rules=rules))


def test_so_they_do_at_two_seats_without_a_lock_out():
    assert_plays_the_same(versions(players=2, pass_locks_out=False))


def test_so_they_do_once_the_book_is_full(monkeypatch):
    monkeypatch.setattr(move_book, "_MOST_LINES", 100)
    assert_plays_the_same(versions())


def test_so_they_do_in_a_field_that_draws_lots():
    plan = plan_comparison("planner:hold_twos=false", "planner", asked(), field="random")
    assert sharing(plan) == [[0, 1]]
    assert_plays_the_same(plan)


@pytest.mark.parametrize(
    "setting", [name for name in SETTINGS if any(fnmatch(name, each) for each in books.UNSEEN)]
)
def test_variants_of_a_setting_that_the_players_never_read_share_a_book(setting):
    paying = {"chop_payments": True, "rotten_payments": True, "frozen": True, "scoring": "pot"}
    paying["instant_wins"] = ["six_pairs"]
    now = getattr(tl.load_rules(**paying), setting)
    other = OTHER_VALUES.get(setting) or (not now if isinstance(now, bool) else now + 1)
    plan = effects({setting: other}, **paying)
    half = len(plan.variants) // 2
    assert sharing(plan) == [list(range(half)), list(range(half, 2 * half))]
    assert_plays_the_same(plan)


def test_variants_that_the_players_can_tell_apart_share_none():
    assert sharing(effects({"pass_locks_out": False})) == []


def test_no_other_strategy_is_looked_up():
    plan = effects({"chop_after_pass": "never"}, ["random", "planner"])
    assert {book.entrants for book in books.books_for(plan).values()} == {0b10}
    assert_plays_the_same(plan)


def test_each_mix_has_its_own_book_as_it_has_its_own_cards():
    assert sharing(versions()) == [[0], [1], [2]]


@pytest.mark.parametrize(
    "options", [{"players": 5}, {"cheating": True}, {"shots": True}, {"on_fault": "forfeit"}]
)
def test_there_is_no_book_where_the_moves_do_not_fix_the_position(options):
    assert sharing(versions(**options)) == []


def test_there_is_no_book_for_games_that_part_at_once():
    assert sharing(plan_comparison("planner", "greedy", asked())) == []
    assert sharing(plan_simulation(["planner"], asked())) == []


def test_a_chop_after_a_pass_is_not_taken_for_a_lead_of_the_same_bomb():
    request = Request(as_requests(["chop_after_pass"]), [], False, False)
    table = Conditions(tl.load_rules(decks=1), 5, 10**6, 1, "rows", "stop")
    plan = plan_effects((), request, table, (), None, mixed=False)
    assert_plays_the_same(plan, range(306_459, 306_460))


def test_an_entrant_is_not_asked_where_the_book_has_its_move():
    rules = tl.load_rules(chop_after_pass="never")  # a seat that has passed is always asked
    book = move_book.new_book([0], 50, 1, rules.deals_per_game)

    def places(strategy, book):
        batch = Batch(rules, 4, [load_entrant(strategy)], book=book)
        played = batch.play(1, 0, 50, [[[0] * 4]], bucket_width=64, keep_rows=True)
        return list(played.rows["place"])

    assert places("planner", book) == places("greedy", book) != places("greedy", None)


def test_the_books_of_the_longest_run_have_room_for_under_128_mib():
    plan = with_shard_size(replace(effects({"chop_after_pass": "never"}), blocks=10**9))
    rooms = {book.address: book.room for book in books.books_for(plan).values()}
    assert 0 < sum(rooms.values()) * move_book._Line.size < 128 * 2**20

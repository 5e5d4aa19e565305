from types import ModuleType
from typing import Annotated

import pytest

import tienlen_sim as tl
from tests.positions import move_of, rows_of, view_of
from tienlen_sim import PASS, Param, strategy
from tienlen_sim.errors import StrategyFailed
from tienlen_sim.kit.code_hash import code_hash
from tienlen_sim.kit.loader import load_entrant


def plays_left(view, move):
    return len(view.split(view.hand - move.cards))


def curious(view, shift: Annotated[int, Param(0, 9)] = 2, weight=0.5, careful=True):
    """Lets every part of the view decide its move."""
    guess, moves = view.guess(), view.cheapest_moves()
    view.memory[3] += 1
    total = view.memory[3] + view.random() + view.deal + view.pile_owner + view.fewest_cards
    total += len(view.played) + len(view.unseen) + view.rules.pass_locks_out + view.pile.size
    total += sum([card.rank + card.suit for card in view.hand.above(20)])
    total += max(moves, key=lambda move: move.size).rank + min(view.hand, key=lambda c: c.suit)
    total += any([move.is_twos for move in moves]) + all(moves)  # noqa: C419
    total += view.move(view.hand.highest).rank + len(view.hand - view.hand.lowest)
    for seat, move in view.history:
        total += move.size + view.cards_left(seat) + view.has_passed(seat) + view.place(seat)
        total += view.score(seat) + len(view.played_by(seat)) + guess.hand(seat).count(tl.TWO)
    for move in moves:
        total += weight * view.rollout(guess, move)
        if careful and move is not PASS:
            total += view.is_bomb(move) + view.breaks_bomb(move) + view.can_be_beaten(move)
            total += plays_left(view, move) + move.top + move.width + (move == view.cheapest())
    return moves[(int(10 * total) + shift) % len(moves)]


# One to four decks: on both sides of each change in how many words count a card's copies.
@pytest.mark.parametrize(
    ("rules", "players"),
    [("playpendium", 4), ("fayetteville", 6), ("playpendium", 12), ("playpendium", 16)],
)
def test_plain_and_compiled_play_the_same_games(rules, players):
    def digests(compiled):
        entrant = load_entrant(strategy(compiled=compiled)(curious)).with_values({"shift": 5})
        return rows_of([entrant, "greedy"], rules, players, games=4)["digest"].tolist()

    assert digests(compiled=False) == digests(compiled=True)


@pytest.mark.parametrize("name", ["random", "greedy", "planner", "cheater", "search:rollouts=10"])
def test_a_built_in_plays_the_same_games_uncompiled(name):
    built_in = load_entrant(name)
    choose = built_in.in_python()
    rows = [
        rows_of([each, "greedy"], "new-orleans", games=1) for each in (name, lambda v: choose(v))
    ]
    for column in ("place", "cards_left", "twos_played", "cheats"):
        assert rows[0][column].tolist() == rows[1][column].tolist()


def highest_pair(view):
    best, five = None, None
    for move in view.legal_moves():
        if move.size == 2 and (not best or move.rank > best.rank):
            best = move
    for card in view.hand.of_rank(2):
        five = card
    if five and best != view.cheapest() and not view.cheapest() == best:  # noqa: SIM201
        return view.legal_moves()[-1]
    return best or view.cheapest()


def test_a_variable_that_starts_as_none_compiles_to_the_same_games():
    plain, compiled = (
        rows_of([strategy(compiled=flag)(highest_pair), "greedy"], games=8)["digest"].tolist()
        for flag in (False, True)
    )
    assert plain == compiled


@pytest.mark.parametrize("compiled", [False, True])
def test_a_script_can_call_a_loaded_strategy_with_parameters_in_a_worker(compiled):
    def points(entrant):
        run = tl.simulate([entrant, "greedy"], games=20, seed=1, workers=2)
        return run.deals.collect()["points"].to_list()

    spec = "planner:pass_to_keep=false,two=0.5"
    loaded = tl.load_strategy(spec)
    calling = strategy(compiled=compiled)(lambda view: loaded(view))
    assert points(calling) == points(loaded) == points(spec) != points("planner")


def test_a_compiled_helper_may_have_keyword_only_defaults():
    def nth(view, first=0, *, more=1, required):
        return view.legal_moves()[first + more + required]

    chosen = strategy(compiled=True)(lambda view: nth(view, required=1))
    assert str(move_of(chosen, view_of("3S 4S 9H"))) == "9♥"


def test_a_changed_constant_is_not_served_from_the_cache():
    def choosing(index):
        return strategy(compiled=True)(lambda view: view.legal_moves()[index])

    view = view_of("3S 4S 9H")
    assert [str(move_of(choosing(index), view)) for index in (0, 2)] == ["3♠", "9♥"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("view.notes['seen'] = 1", "notes"),
        ("open('log.txt')", "open"),
        ("view.cards_left(0.5)", "seat must be"),
        ("view.rules.cheating = True", "cheating"),
        ("import json", "import"),
        ("random.choice(view.legal_moves())", "view.random_move"),
        ("random.random()", "view.random()"),
        ("np.random.rand()", "view.random()"),
        ("uniform(0, 1)", "view.random()"),
        ("seen = {}; seen[view.hand] = 1", "no dict; use an array"),
        ("sizes = {move: 1 for move in view.legal_moves()}", "no dict; use an array"),
        ("max(view.legal_moves(), key=lambda move: len(move))", "key= function of max"),
        ("view.move([card for card in view.hand])", "cannot be a list"),
        ("min(view.hand, key=lambda card: card + view.seat)", "cannot use the variable view"),
    ],
)
def test_what_cannot_compile_is_named_with_the_users_line(tmp_path, line, reason):
    file = tmp_path / "bot.py"
    file.write_text(
        "import random, numpy as np; from random import uniform; from tienlen_sim import strategy\n"
        f"def helper(view):\n    {line}\n    return view.cheapest()\n"
        "@strategy(compiled=True)\ndef bot(view):\n    return helper(view)\n"
    )
    with pytest.raises(tl.BadInput) as refusal:
        load_entrant(file).prepare()
    cause, place, *_ = str(refusal.value).splitlines()
    assert reason in cause.lower()
    assert place == f"  {file}, line 3: {line}"


def test_a_helper_that_calls_itself_is_refused():
    def deepen(depth):
        return depth and deepen(depth - 1)

    with pytest.raises(tl.BadInput, match="deepen calls itself"):
        load_entrant(strategy(compiled=True)(lambda view: deepen(2))).prepare()


def test_a_compiled_strategy_must_return_a_move():
    with pytest.raises(tl.BadInput, match="must return a Move"):
        load_entrant(strategy(compiled=True)(lambda view: 0)).prepare()


def overreaching(view):
    view.memory[256] = 1
    return view.cheapest()


@pytest.mark.parametrize("compiled", [False, True])
def test_an_exception_stops_the_batch_with_the_line_and_the_position(compiled):
    with pytest.raises(StrategyFailed) as failure:
        rows_of([strategy(compiled=compiled)(overreaching)])
    for expected in ("overreaching raised IndexError", "view.memory[256] = 1", "hand: 3♠"):
        assert expected in str(failure.value)
    assert (failure.value.block, failure.value.seating) == (0, 0)


def doubling(view):
    lowest = view.cheapest().cards
    return view.move(lowest + lowest)


@pytest.mark.parametrize(
    ("function", "compiled", "reason"),
    [
        (lambda view: PASS, True, "The leader must play"),
        (doubling, True, "The hand lacks 3♠"),
        (lambda view: view.peek(0), True, "no cheating"),
        (lambda view: view.move(view.hand), False, "no combination"),
        (lambda view: None, False, "must return a Move"),
        (lambda view: 0, False, "must return a Move"),
    ],
)
def test_an_illegal_move_is_never_turned_into_a_pass(function, compiled, reason):
    with pytest.raises(StrategyFailed, match=reason):
        rows_of([strategy(compiled=compiled)(function)])


def test_compiled_division_by_zero_stops_the_batch():
    def dividing(view):
        return view.cheapest() if 1 / view.deal else PASS

    with pytest.raises(StrategyFailed, match="ZeroDivisionError"):
        rows_of([strategy(compiled=True)(dividing)])


def test_a_constant_inside_a_package_is_part_of_the_cache_key():
    package, config = ModuleType("club"), ModuleType("club.config")
    package.config = config
    keys = set()
    for config.LIMIT in (0, 1):
        keys.add(code_hash(lambda view: package.config.LIMIT, with_tables=False))
    assert len(keys) == 2

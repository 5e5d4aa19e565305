from collections import Counter
from random import Random

import pytest

import tienlen_sim as tl
from tests.agreement.mixes import random_rules
from tests.positions import move_of, rows_of, view_of
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.kit.loader import builtin_names, load_entrant
from tienlen_sim.kit.versions import versions_of
from tienlen_sim.rules import PRESETS

SMALL_BUDGETS = {"search": ":rollouts=10,tries=1", "master": ":guesses=1"}


@pytest.mark.parametrize(
    ("hand", "pile", "move"),
    [
        ("3S 3C 4D 5H 5S 6C 9S", "", "3♠ 4♦ 5♠ 6♣"),
        ("3S 3C 4D 6C", "", "3♠ 3♣"),
        ("4S 7H 7S 2S", "6S", "7♠"),
        ("4S 4C 4D 4H 2H", "2S", "2♥"),
        ("4S 4C 4D 4H 8S 8C 9S 9C 10S 10C", "2S", "8♠ 8♣ 9♠ 9♣ 10♠ 10♣"),
        ("4S 4C 4D 4H", "2S 2C", "pass"),
    ],
)
def test_greedy_leads_from_its_lowest_card_and_answers_as_cheaply_as_it_can(hand, pile, move):
    assert str(move_of("greedy", view_of(hand, pile))) == move


def test_greedy_chops_after_passing():
    assert move_of("greedy", view_of("4S 4C 4D 4H 2H", "2S", passed=[0])).size == 4


def test_random_is_uniform_over_the_legal_moves_and_the_pass():
    view = view_of("5S 5H 9C", pile="4S")
    moves = Counter(str(move_of("random", view)) for _ in range(2000))
    assert moves.keys() == {"5♠", "5♥", "9♣", "pass"}
    assert all(abs(count - 500) < 80 for count in moves.values())  # four standard deviations


def test_a_rollout_is_greedys_play():
    game = Game(tl.load_rules("southern"), [load_entrant("greedy")] * 4, seed=2)
    greedy = tl.load_strategy("greedy")
    game.start_deal()
    while not game.deal_over:
        view, guess = game.view, game.view.guess()
        imagined = view.imagine(guess)
        while not imagined.over:
            imagined = imagined.after(greedy(imagined))
        assert imagined.points(view.seat) == view.rollout(guess, game.decide())
        game.step(game.decide())


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("players", [2, 3, 4, 9, 52])
def test_every_built_in_finishes_under_every_preset_and_table_size(preset, players):
    for name in builtin_names():
        spec = name + SMALL_BUDGETS.get(name, "")
        rules = tl.load_rules(preset, deals_per_game=2)
        places = rows_of([spec, *["greedy"] * 8][:players], rules, players, games=1)["place"]
        assert (places.reshape(2, players).min(axis=1) == 1).all()


@pytest.mark.parametrize("version", [v for n in builtin_names() for v in versions_of(n)], ids=str)
def test_every_version_of_every_built_in_finishes_under_random_rules(version):
    budget = SMALL_BUDGETS.get(version.name, "")
    for seed in range(16):
        random = Random(f"built-ins {seed}")
        players = random.choice([2, 3, 4, 6])
        rules = random_rules(random, players)
        rows = rows_of([f"{version}{budget}"], rules, players, games=1 if budget else 20)
        assert (rows["place"].reshape(-1, players).min(axis=1) == 1).all()
        if rules.scoring in ("stakes", "cards_left", "pot"):
            assert rows["points"].reshape(-1, players).sum(axis=1) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("preset", PRESETS)
def test_planner_beats_greedy_in_both_directions(preset):
    def lone_seats_edge(lone, others):
        points = rows_of([lone, others, others, others], preset, games=300)["points"]
        return points[::4].mean() - points.mean()

    assert lone_seats_edge("planner", "greedy") > 0 > lone_seats_edge("greedy", "planner")


def test_search_goes_out_on_a_sure_winner_first():
    view = view_of("4S 2H", left=(1, 1, 1))
    assert str(move_of("search:trust=0", view)) == "2♥"


def test_cheater_uses_every_cheat_where_the_rules_have_them_and_is_planner_elsewhere():
    game, tried = Game(tl.load_rules("fayetteville"), [load_entrant("cheater")] * 4, 1), set()
    while not game.over:
        game.play_deal()
        tried |= {event["type"] for event in game.record()["events"]}
    assert tried >= {"peek", "sneak", "pocket"}
    assert (rows_of(["cheater"])["place"] == rows_of(["planner@1"])["place"]).all()

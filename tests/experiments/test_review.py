import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import tienlen_sim as tl
from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.drivers.positions.position import position
from tienlen_sim.experiments.review import judging
from tienlen_sim.experiments.review.situations import advise_command, situation_of
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.play.advice import position as described

FLAWED = """\
from tienlen_sim import PASS, load_strategy, strategy

champion = load_strategy("champion")

@strategy(compiled=True)
def flawed(view):
    return PASS if view.pile.size == 2 else champion(view)
"""


def test_a_flaw_planted_in_champion_is_the_first_finding_and_champion_loses_little(tienlen):
    Path("flawed.py").write_text(FLAWED)
    tienlen("simulate", "flawed.py", "champion", "--games", 200, "--seed", 1, "--out", "run")
    flawed = tienlen("review", "run", "--strategy", "flawed.py", "--deals", 150, "--json").json()
    sound = tl.review("run", "champion", deals=100).summary()

    first, second, *_ = flawed["situations"]
    assert first["name"] == "should have played on pairs"
    assert first["points_lost_per_deal"]["low"] > second["points_lost_per_deal"]["high"]
    parts = [each["points_lost_per_deal"]["mean"] for each in flawed["situations"]]
    assert sum(parts) == pytest.approx(flawed["points_lost_per_deal"]["mean"])
    assert abs(sound["points_lost_per_deal"]["mean"]) < min(
        0.12, first["points_lost_per_deal"]["low"]
    )
    worst = flawed["worst"][0]
    assert (worst["play"], len(worst["pile"]), len(worst["better"])) == ([], 2, 2)
    assert tienlen(*shlex.split(worst["advise"])[1:], "--json").json()["moves"][0]["play"]


def test_where_all_moves_are_worth_the_same_nothing_is_lost(monkeypatch):
    def noise(view, moves, guesses, seed):
        return np.random.default_rng(seed).normal(size=(guesses, len(moves)))

    monkeypatch.setattr(judging, "appraise", noise)
    lost = tl.review(tl.simulate("random", games=60, seed=1), "random", deals=300).lost
    assert abs(lost.mean) < 4 * lost.error < 0.2


def test_the_screen_and_the_chart_show_the_situations(tienlen):
    tienlen("compare", "random", "greedy", "--games", 140, "--seed", 1, "--out", "run")
    done = tienlen("review", "run", "--strategy", "random", "--deals", 50, "--chart", "r.svg")
    assert "random loses" in done.out
    assert "█" in done.out
    assert "tienlen advise --hand" in done.out
    assert "Should have played on singles" in Path("r.svg").read_text(encoding="utf-8")
    again = tienlen("review", "run", "--strategy", "random", "--chart", "r.svg")
    assert "already exists" in again.refusal()
    assert "Did you mean 'greedy'" in tienlen("review", "run", "--strategy", "gredy").refusal()


def test_minor_situations_are_one_row_on_the_screen_and_the_chart_but_not_in_the_json(tienlen):
    tienlen("simulate", "greedy", "--games", 10, "--seed", 1, "--out", "run")
    screen = tienlen("review", "run", "--strategy", "greedy", "--deals", 50, "--chart", "r.svg").out
    review = tl.review("run", "greedy", deals=50)
    *kept, other = review.shown
    minor = [each for each in review.situations if each not in kept and each.lost.mean]
    (sound,) = (each for each in review.situations if each.name == "had no better move")
    assert sound.decisions + sum(each.decisions for each in review.shown) == review.decisions
    assert len(minor) > 1
    assert other.decisions == sum(each.decisions for each in minor)
    assert other.lost.mean == pytest.approx(sum(each.lost.mean for each in minor))
    for shown in (screen, Path("r.svg").read_text(encoding="utf-8")):
        assert "Other" in shown
        assert not any(re.search(rf"{each.name.capitalize()}(  |<)", shown) for each in minor)
    assert len(review.summary()["situations"]) == len(kept) + len(minor) + 1


def test_a_review_counts_the_deals_that_its_strategy_forfeited():
    def sulky(view):
        return "no move" if view.deal == 1 else view.legal_moves()[0]

    run = tl.simulate([sulky, "greedy"], games=4, seed=1, workers=1, on_fault="forfeit")
    assert "sulky forfeited 2 of the 10 deals" in tl.review(run, "sulky", deals=10).notes()[1]
    assert "forfeited" not in " ".join(tl.review(run, "greedy", deals=5).notes())


@pytest.mark.parametrize(
    ("hand", "pile", "left", "made", "better", "name"),
    [
        ("9S 9H KD", "5S 5C", 9, "", "9S 9H", "should have played on pairs"),
        ("9S 9H KD", "5S", 9, "9S", "", "should have passed"),
        ("9S 9C 9D 9H KD", "2S", 9, "", "9S 9C 9D 9H", "should have chopped"),
        ("9S 9C 9D 9H KD", "2S", 9, "9S 9C 9D 9H", "", "spent a bomb"),
        ("9S 9C 9D 9H KD", "5S", 9, "9S", "KD", "broke a bomb"),
        ("4S JS 2H", "5C", 9, "2H", "", "spent a 2"),
        ("4S JS 2H", "5C", 9, "2H", "JS", "spent a 2"),
        ("4S 5S 6S KD", "", 9, "4S", "4S 5S 6S", "led the wrong shape"),
        ("4S 4H KD", "", 1, "KD", "4S 4H", "led the wrong shape against a last card"),
        ("6S 7S 8S KD", "5C", 9, "6S", "KD", "broke a run or a pair"),
        ("6S 6H KD", "5C", 9, "6S", "KD", "broke a run or a pair"),
        ("6S 9H KD", "5C", 9, "KD", "6S", "went too high"),
        ("6S 9H KD", "5C", 9, "6S", "9H", "went too low"),
        ("4S KD", "", 1, "4S", "KD", "went too low against a last card"),
    ],
)
def test_a_mistake_is_named_by_how_the_better_move_differs(hand, pile, left, made, better, name):
    view = position(tl.load_rules(), parse_cards(hand), [left, 9, 9], pile=parse_cards(pile))
    moves = (view.move(cards) if cards else tl.PASS for cards in (made, better))
    assert situation_of(view, *moves) == name


def test_no_play_out_is_spent_where_the_judge_is_sure_of_the_move_made(monkeypatch):
    view = position(tl.load_rules(), parse_cards("4S 5S 6S"), [9, 9, 9])
    run, single = view.move("4S 5S 6S"), view.move("4S")
    monkeypatch.setattr(judging, "ranked_moves", lambda *_: [(run, 50.0), (single, 0.0)])
    monkeypatch.setattr(judging, "appraise", None)
    assert judging.MistakeFinder(1, judging.GLANCE).judge(view, run).losses is None


@pytest.mark.parametrize("preset", ["playpendium", "southern", "northern"])
def test_the_advise_command_describes_the_very_position(tienlen, monkeypatch, preset):
    asked, checked = [], []

    def note(question, *_):
        asked.append(question.view(1))
        raise tl.BadInput("noted")

    def ask(view, _):
        if view.seat == 1 or view.has_passed(view.seat):
            assert "noted" in tienlen(*shlex.split(advise_command(view))[1:]).refusal()
            checked.append(asked[-1].legal_moves() == view.legal_moves())
            assert asked[-1].unseen == view.unseen

    monkeypatch.setattr(described, "answer", note)
    game = Game(tl.load_rules(preset), [load_entrant("random")] * 4, 2)
    for _ in range(3):
        game.play_deal(ask)
    assert checked
    assert all(checked)

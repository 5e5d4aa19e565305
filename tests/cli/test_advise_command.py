import re
import shlex

import pytest

import tienlen_sim as tl

HAND = "3S 4H 5C 5D 6S 7H 9C 10D JS QS KH 2D 2H"


@pytest.fixture(autouse=True)
def few_play_outs(monkeypatch):
    monkeypatch.setattr("tienlen_sim.drivers.positions.move_values._MOST_GUESSES", 200)


@pytest.fixture
def advise(tienlen):
    return lambda options: tienlen("advise", "--seed", 1, *shlex.split(options))


def plays(summary):
    return [" ".join(move["play"]) for move in summary["moves"]]


def test_every_legal_move_is_ranked_best_first_within_its_interval(advise):
    summary = advise(f"--hand '{HAND}' --json").json()
    assert len(set(plays(summary))) == len(summary["moves"]) == len(tl.legal_plays(HAND))
    points = [move["points"] for move in summary["moves"]]
    assert points == sorted(points, key=lambda each: -each["mean"])
    assert all(0 <= each["low"] <= each["mean"] <= each["high"] <= 3 for each in points)
    assert all(each["low"] < each["high"] for each in points)


def test_going_out_first_is_worth_three_points_and_passing_less(advise):
    summary = advise("--hand AH --pile KS --left 1,1,1 --json").json()
    assert plays(summary) == ["AH", ""]
    assert summary["moves"][0]["points"]["mean"] == 3
    assert summary["moves"][1]["behind_best"]["low"] > 0


def test_against_one_card_the_pair_goes_first(advise):
    assert plays(advise("--hand '4S 4C 5D' --left 1 --json").json())[0] == "4S 4C"


def test_cards_seen_change_the_advice(advise):
    def chance_with_ace(seen):
        summary = advise(f"--hand '3S AH' --left 1 --seen '{seen}' --json").json()
        return summary["moves"][plays(summary).index("AH")]["points"]["mean"]

    assert chance_with_ace("2S 2C 2D 2H") == 1 > chance_with_ace("")


def test_a_seat_that_has_passed_may_only_chop(advise):
    options = "--hand '5S 5C 5D 5H 2H' --pile 2S --passed 0 --json"
    assert sorted(plays(advise(options).json())) == ["", "5S 5C 5D 5H"]


def test_an_opening_includes_the_lowest_card(advise):
    assert all("3S" in play for play in plays(advise(f"--hand '{HAND}' --opening --json").json()))


@pytest.mark.parametrize(
    ("options", "cards_left", "owner", "passed"),
    [
        ("--hand '3S 4S 5S'", [3, 3, 3], None, []),
        (f"--hand '{HAND}' --pile '8S 8C'", [13, 13, 11], 3, []),
        (f"--hand '{HAND}' --pile 8S --passed 3", [13, 12, 13], 2, [3]),
        (f"--hand '{HAND}' --pile 8S --owner 1", [12, 13, 13], 1, [2, 3]),
        (f"--hand '{HAND}' --seen '8S 8C 8D'", [12, 12, 12], None, []),
        ("--hand '3S 4S' --players 6", [2] * 5, None, []),
    ],
)
def test_the_defaults_make_a_possible_position(advise, options, cards_left, owner, passed):
    summary = advise(f"{options} --json").json()
    assert [summary[key] for key in ("cards_left", "owner", "passed")] == [
        cards_left,
        owner,
        passed,
    ]


def test_people_are_told_the_move_and_what_was_assumed(advise):
    out = " ".join(advise("--hand 'heo cơ' --pile 'K bích' --strategy greedy").out.split())
    for words in ("Play 2♥", "greedy would play 2♥.", "hold 1, 1, 1 (a guess", "(seed 1)"):
        assert words in out


def test_the_same_seed_gives_the_same_advice(advise):
    assert advise("--hand '3S 9H KD' --json").json() == advise("--hand '3S 9H KD' --json").json()


def test_a_users_own_strategy_is_asked_and_its_prints_stay_out_of_the_json(advise, tmp_path):
    (tmp_path / "top.py").write_text(
        "from tienlen_sim import strategy\nprint('loading')\n@strategy\n"
        "def top(view):\n    print('thinking')\n    return view.legal_moves()[-1]\n"
    )
    done = advise("--hand '3S 9H KD' --strategy top.py --strategy greedy --json")
    assert [each["play"] for each in done.json()["strategies"]] == [["KD"], ["3S"]]
    assert "thinking" in done.err


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--hand '5S 5S'", "5♠ appears 2 times"),
        ("--hand 5S --pile 5S", "5♠ appears 2 times"),
        ("--hand 5S --seen 5S", "5♠ appears 2 times"),
        ("--hand 5S --pile '3C 9D'", "no combination"),
        ("--hand 5X", "is not a card"),
        ("--hand ''", "1 to 13 cards"),
        (f"--hand '{HAND} AS'", "1 to 13 cards"),
        (f"--hand '{HAND}' --pile 8S --left 13,13,13", "do not add up"),
        ("--hand 5S --left 14,1,1", "each is dealt 13"),
        ("--hand 5S --left 0,0,0", "already over"),
        ("--hand 5S --left 1,1 --players 4", "one count for each opponent"),
        ("--hand 5S --left a,b", "whole numbers"),
        ("--hand 5S --left ''", "2 to 52"),
        ("--hand 5S --passed 1", "Without a pile"),
        ("--hand 5S --owner 1", "Without a pile"),
        ("--hand 5S --pile 4S --passed 7", "1 to 3"),
        ("--hand 5S --pile 4S --passed 1,2,3", "not have passed"),
        (f"--hand '{HAND.replace('3S', '3C')}' --opening", "lower than 3♣"),
        ("--hand 5S --strategy planer", "Did you mean 'planner'"),
    ],
)
def test_an_impossible_position_gets_a_plain_message(advise, options, complaint):
    assert complaint in advise(options).refusal()


def test_a_strategy_that_takes_too_long_is_named(advise, tmp_path, monkeypatch):
    monkeypatch.setattr("tienlen_sim.play.game.time_limit.SECONDS_FOR_A_MOVE", 0.05)
    (tmp_path / "slow.py").write_text(
        "import time\nfrom tienlen_sim import strategy\n"
        "slow = strategy(lambda view: time.sleep(3600))\n"
    )
    done = advise("--hand '3S 4S' --strategy slow.py")
    assert done.status == 1
    assert "slow.py did not return a move" in done.err


def test_a_cheat_that_plays_no_card_is_not_given_as_a_pass(advise):
    done = advise("--hand '3S 9D 2H' --rules fayetteville --strategy cheater --json")
    assert done.json()["strategies"] == [{"name": "cheater", "play": None, "move": "peek 1"}]


def test_the_manuals_examples_run(advise, request):
    manual = (request.config.rootpath / "docs" / "advice.md").read_text(encoding="utf-8")
    examples = re.findall(r"^tienlen advise (--hand[^#\n]+)", manual, re.MULTILINE)
    assert [advise(options).status for options in examples] == [0] * 4


def test_one_opponent_is_counted_in_the_singular(tienlen):
    refusal = tienlen("advise", "--hand", "3S", "--left", "1", "--players", 4).refusal()
    assert "the cards of 1 opponent," in refusal

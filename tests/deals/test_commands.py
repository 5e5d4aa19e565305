import json
import re
import shlex
from math import comb
from pathlib import Path

import pytest

import tienlen_sim as tl
from tests.deals.test_reading import FRIDAY, STORED
from tests.deals.test_round_trip import course, read_back
from tienlen_sim.experiments.game_text import write_game
from tienlen_sim.experiments.review.hand_worth import hand_worth
from tienlen_sim.play.advice.deal import advise_deal

# An could have gone out on the 2♥, the highest card. After the pass, Chi does.
GIFT = """\
set: hand_size=2
An: 3S 2H
Chi: 4S 5S
moves
An: 3S
Chi: 4S
An: pass
Chi: 5S
"""


@pytest.fixture(autouse=True)
def few_play_outs(monkeypatch):
    monkeypatch.setattr("tienlen_sim.drivers.positions.move_values._MOST_GUESSES", 100)
    monkeypatch.setattr("tienlen_sim.experiments.review.deal_review._DEALS_AS_DEALT", 300)


@pytest.fixture
def saved(tienlen):
    def save(text, name="deal.txt"):
        Path(name).write_text(text, encoding="utf-8")
        return name

    return save


def test_passing_up_the_winning_card_is_found_at_its_line_and_costs_the_deals_point(tienlen, saved):
    an, chi = tienlen("review", saved(GIFT), "--json").json()["players"]
    worst = an["worst"][0]
    assert (an["name"], chi["name"]) == ("An", "Chi")
    assert (worst["line"], worst["play"], worst["better"]) == (7, [], ["2H"])
    assert worst["points_lost"]["mean"] == an["points_lost"]["mean"] == 1
    assert [(p["deals"][0]["place"], p["outcome"]["mean"]) for p in (an, chi)] == [(2, 0), (1, 1)]
    assert an["dealt"]["mean"] - 1 + an["luck_in_play"] == pytest.approx(0)


def test_a_pass_that_was_left_out_is_judged_and_the_screen_ends_on_luck_and_play(tienlen, saved):
    done = tienlen("review", saved(GIFT.replace("An: pass\n", "")), "--chart", "c.svg")
    screen = " ".join(done.out.split())
    assert "Before line 7: An should not have passed. Cost: 1.00" in screen
    assert re.search(
        r"An's hand was worth .* decisions cost 1\.00.* An came 2nd and scored 0", screen
    )
    assert "An should not have passed" in Path("c.svg").read_text(encoding="utf-8")


def test_a_players_review_is_the_same_whatever_the_hidden_hands_were(saved):
    start = "An: 3S 4H 5C 5D 6S 7H 9C 10D JS QS KH 2D 2H\n"
    others = "Bình: 3C 3D 3H 4S 4C 4D 5S 5H 6C 6D 6H 7S 7C\nChi: ?\nDũng: ?\n"
    moves = FRIDAY[FRIDAY.index("moves") :]
    known = tl.review(saved(start + others + moves, "known.txt"), player="an")
    hidden = tl.review(saved(start + "Bình: ?\nChi: ?\nDũng: ?\n" + moves))
    assert known.summary() == hidden.summary()
    assert known.summary()["players"][0]["worst"]
    assert "The moves stop early" in known.findings()[0]


def test_where_the_moves_stop_early_the_outcome_counts_the_moves_after_the_players_last(saved):
    text = "set: hand_size=2\nAn: 3S 2H\nBình: ?\nChi: ?\nmoves\nAn: 3S\nBình: 4S\nChi: 5S\n"
    text += "An: pass\nChi: 6S\n"  # Chi is first. An's 2♥ then beats the 6♠, for second place
    (an,) = tl.review(saved(text)).players
    assert (an.outcome.mean, an.hands[0].points) == (1, None)


def test_a_hand_that_opens_is_worth_as_dealt_what_champions_opening_is_worth(saved, monkeypatch):
    monkeypatch.setattr("tienlen_sim.experiments.review.hand_worth._OTHERS", 20)
    monkeypatch.setattr("tienlen_sim.experiments.review.hand_worth._DEALS", 400)
    found = advise_deal(saved(FRIDAY.partition("moves")[0]), strategies=["champion"], seed=1)
    (opening,) = (each for each in found.advice.moves if each.move == found.choices["champion"])
    worth = hand_worth(str(found.view.hand), "southern", seed=1).points
    assert abs(worth.mean - opening.points.mean) < 4 * (worth.error + opening.points.error)


def test_points_that_depend_on_unknown_cards_are_not_given_as_exact(saved):
    text = "set: hand_size=2\nAn: 3S 3H\nChi: ?\nmoves\nAn: 3S 3H\n"
    plain, rotten = (
        tl.review(saved(rules + text)).players[0].hands[0]
        for rules in ("", "set: rotten_payments=true\n")
    )
    assert (plain.points, plain.is_exact) == (1, True)
    assert 1 < rotten.points < 2
    assert not rotten.is_exact


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("review deal.txt --player Chi", "Chi's hand is not known"),
        ("review deal.txt --player Em", "Unknown player 'Em'"),
        ("review deal.txt --strategy greedy", "--strategy is for a run's folder"),
        ("review . --player An", "--player is for a deal file"),
        ("review dael.txt", "There is no deal file or run folder dael.txt"),
        ("review deal.txt --set hand_size=12", "deal.txt: Line 3: Each player is dealt 12"),
        ("advise --deal deal.txt", "If nobody has played since, add 'Chi: pass'."),
        ("advise --deal over.txt", "The deal ended at line 8, so nobody is to move"),
        ("advise --deal deal.txt --seen 3C", "Leave out --seen"),
        ("advise --hand 3S --dealt", "A hand is dealt 13 cards here, not 1"),
        ("advise --hand 3S --dealt --pile 4S", "Leave out --pile"),
        ("advise", "Give your cards with --hand"),
        ("replay run --game 0-1 --out g.txt", "--out writes one game"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(tienlen, saved, words, reason):
    saved(FRIDAY), saved(GIFT, "over.txt")
    assert reason in tienlen(*shlex.split(words)).refusal()


def test_advice_on_a_deal_works_out_the_position_from_the_movers_seat(tienlen, saved):
    text = "Chi: ?\nDũng: ?\nAn: 3S 4H 5C 5D 6S 7H 9C 10D JS QS KH 2D 2H\nBình: ?\nmoves\n"
    text += "An: 3S 4H 5C\nChi: 8S 9H 10C\nDũng: pass\n"
    found = tienlen("advise", "--deal", saved(text), "--strategy", "greedy", "--json").json()
    described = [found[key] for key in ("player", "cards_left", "passed", "owner")]
    assert described == ["An", [13, 10, 13], [1, 3], 2]
    plays = {" ".join(move["play"]) for move in found["moves"]}
    assert plays == {"", "9C 10D JS", "10D JS QS", "JS QS KH"}
    assert found["strategies"][0]["play"] == ["9C", "10D", "JS"]
    assert "against 8♠ 9♥ 10♣ from Chi" in " ".join(
        tienlen("advise", "--deal", "deal.txt").out.split()
    )


def test_with_one_card_each_a_hand_is_worth_its_chance_of_being_the_lowest(tienlen):
    # The lower card opens, and so goes out. The 6♥ has 15 cards below it and 36 above.
    options = ("--set", "hand_size=1", "--players", 2, "--seed", 1, "--json")
    found = tienlen("advise", "--hand", "6H", "--dealt", *options).json()
    assert found["first_place"]["low"] < 36 / 51 < found["first_place"]["high"]
    assert found["points"]["mean"] == found["first_place"]["mean"]
    assert found["percentile"] == pytest.approx(100 * 36.5 / 52, abs=4)


def test_an_instant_win_is_worth_first_place_and_its_price():
    rules = tl.load_rules("southern", hand_size=4, instant_wins=["four_twos"])
    worth = hand_worth("2S 2C 2D 2H", rules, players=2, seed=1)
    assert (worth.points.mean, worth.first_place.mean) == (1 + rules.price_instant_win, 1)
    assert worth.percentile == pytest.approx(100 - 50 / comb(52, 4), abs=0.5)


def test_a_replayed_game_is_written_once_and_reads_back(tienlen):
    tienlen("simulate", "random", "--rules", "southern", "--games", 3, "--seed", 1, "--out", "run")
    assert tienlen("replay", "run", "--game", 2, "--out", "g.txt").out == ""
    assert "already exists" in tienlen("replay", "run", "--game", 1, "--out", "g.txt").refusal()
    shown = tienlen("replay", "run", "--game", 2, "--json").out.splitlines()
    text = Path("g.txt").read_text(encoding="utf-8")
    assert course(read_back(text)[1]) == course(map(json.loads, shown))
    assert write_game("run", 2, "again.txt") == []
    assert Path("again.txt").read_text(encoding="utf-8") == text


def test_a_game_that_a_fault_ended_is_written_up_to_the_position_of_the_fault(tienlen, saved):
    bot = "from tienlen_sim import strategy\n\n@strategy\ndef bot(view):\n"
    bot += "    assert not (view.deal == 1 and view.pile.size == 1)\n    return view.cheapest()\n"
    saved(bot, "bot.py")
    failed = tienlen("simulate", "bot.py", "greedy", "--games", 1, "--seed", 1, "--out", "run")
    game = re.search(r"replay \S+ --game (\d+)", failed.err)[1]
    assert tienlen("replay", "run", "--game", game, "--out", "g.txt").status == 0
    with pytest.raises(tl.RunFailed) as again:
        advise_deal("g.txt", strategies=["bot.py"])
    assert str(again.value)[str(again.value).index("Position") :] in failed.err


def test_the_stored_game_of_a_run_reads_to_the_points_that_it_had():
    _, records = read_back((STORED / "southern_game.txt").read_text(encoding="utf-8"))
    stored = json.loads((STORED / "southern_game.json").read_text(encoding="utf-8"))
    assert [record["points"] for record in records] == stored


def test_the_manuals_deal_and_its_commands_work(tienlen, saved, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "deals.md").read_text(encoding="utf-8")
    saved(re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1], "friday.txt")
    commands = re.findall(r"^tienlen ((?:review|advise) [^#\n]+)", manual, re.MULTILINE)
    assert [tienlen(*shlex.split(each)).status for each in commands] == [0, 0]

"""`--deal`, and the deal that a fault leaves as text."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.runs.support import stored_files
from tests.test_shell import pasted
from tienlen_sim.cards import format_cards
from tienlen_sim.deals.reading import read_deals

AN = "3S 4H 5C 5D 6S 7H 9C 10D JS QS KH 2D 2H"
CHI = "3C 3D 4S 6C 6D 8S 8H 9D JC QD KS AS 2S"
FILE = f"""\
rules: southern
An: {AN}
Binh: ?
Chi: ?

deal
An: ?
Binh: ?
Chi: {CHI}
moves
Chi: 8S 8H
"""
FAILING = """\
import tienlen_sim as tl

@tl.strategy
def bot(view):
    if len(view.hand) < 10:
        raise ValueError(f"holding {list(view.hand)}")
    return view.legal_moves()[0]
"""


@pytest.fixture(autouse=True)
def file(tienlen):
    Path("deal.txt").write_text(FILE)


@pytest.mark.parametrize("kind", ["simulate", "compare"])
def test_every_game_has_the_given_hands_and_other_cards_afresh(tienlen, kind):
    size = "--games=30", "--seed=1", "--workers=1", "--out=run", "--json"
    said = tienlen(kind, "greedy", "random", "--deal=deal.txt", *size).json()
    assert said["players"] == 3
    assert said["rules"] == tl.load_rules("southern", deals_per_game=2).settings()

    Path("deal.txt").unlink()  # the run has all that it needs
    run = tl.open_run("run")
    hands = run.hands().with_columns(text=pl.col("cards").list.join(" ")).collect()
    assert set(hands.filter(deal=0, seat=0)["text"]) == {AN}
    assert set(hands.filter(deal=1, seat=2)["text"]) == {CHI}
    assert hands.filter(deal=0, seat=1)["text"].n_unique() >= run.blocks
    dealt = hands.group_by("game", "deal").agg(pl.col("text").str.join(" "))["text"]
    assert {len(set(each.split())) for each in dealt} == {3 * 13}
    assert set(run.deals.filter(deal=1, position=0).collect()["seat"]) == {2}

    replayed = tienlen("replay", "run", "--game=7", "--json").out.splitlines()
    assert json.loads(replayed[1])["hands"][2] == CHI.split()
    whole = stored_files(Path("run"))
    shutil.rmtree("run/deals")
    assert tienlen("resume", "run", "--workers=1").status == 0
    assert stored_files(Path("run")) == whole


def test_each_hand_has_its_figures_under_its_name_even_if_no_rows_are_kept(tienlen):
    asked = {"deal": "deal.txt", "games": 90, "seed": 1, "workers": 1}
    run = tl.compare("greedy", "random", **asked)
    hands = run.summary()["hands"]
    assert hands == tl.compare("greedy", "random", keep="totals", **asked).summary()["hands"]
    assert [each["player"] for each in hands[::2]] == ["An", "Binh", "Chi"] * 2
    for each in hands:
        rows = run.deals.filter(deal=each["deal"], seat=each["seat"], strategy=each["strategy"])
        means = rows.select(pl.mean("points"), (pl.col("place") == 1).mean()).collect().row(0)
        assert (each["points"]["mean"], each["first_place"]["mean"]) == pytest.approx(means)
    screen = tienlen("simulate", "--deal=deal.txt", "--games=20").out
    assert "Played by greedy, An's hand scores" in screen
    assert "Deal 2: Chi" in screen


def test_given_rules_replace_the_files_and_the_runs_command_repeats_it(tienlen):
    run = tl.simulate("random", deal="deal.txt", rules="playpendium", games=9, workers=1)
    assert run.rules.settings() == tl.load_rules(deals_per_game=2).settings()
    assert pasted(tienlen, run.command, "simulate", "--json").json() == run.summary()


@pytest.mark.parametrize(
    ("option", "said"),
    [("--players=4", "has 3 hands"), ("--set=deals_per_game=5", "deals_per_game is 2"),
     ("--deal=none.txt", "none.txt")],
)  # fmt: skip
def test_what_does_not_fit_the_file_is_refused(tienlen, option, said):
    assert said in tienlen("simulate", "--deal=deal.txt", option).refusal()
    assert not Path("runs").exists()


def test_a_fault_leaves_the_position_in_which_the_strategy_fails_again(tienlen):
    Path("bot.py").write_text(FAILING)
    failed = tienlen("simulate", "bot.py", "greedy", "--seed=1", "--workers=1", "--out=run")
    assert failed.status == 1
    assert Path("run/fault.txt").read_text(encoding="utf-8") in failed.err

    (deal,) = read_deals("run/fault.txt").deals
    left = sorted(set(deal.hands[0]) - set(deal.played_by(0)))
    assert f"hand: {format_cards(left)}" in failed.err
    (error,) = (line for line in failed.err.splitlines() if line.startswith("ValueError"))
    again = pasted(tienlen, failed.err, "advise")
    assert error in again.out + again.err

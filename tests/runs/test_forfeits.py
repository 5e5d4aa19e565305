import json
from pathlib import Path

import polars as pl
import pytest

import tienlen_sim as tl
from tests.runs.support import manifest
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.drivers.seats.faults import Forfeits
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import PRESETS

NONE = {"crash": 0, "timeout": 0, "illegal_move": 0, "bad_reply": 0}

# Goes wrong in the second deal, at its first turn, unless the file `mended` exists.
PLAIN = """\
import ctypes, os, time
from tienlen_sim import strategy

@strategy
def bot(view):
    view.memory[0] += 1
    if view.deal == 1 and view.seat == 0 and not os.path.exists("mended"):
        {trick}
    moves = view.legal_moves()
    return moves[int(view.memory[0]) % len(moves)]
"""
COMPILED = """\
from tienlen_sim import strategy

@strategy(compiled=True)
def bot(view):
    while view.deal == 1 and view.seat == 0:
        view.memory[0] += 1
    return view.legal_moves()[99 * (view.deal == 2)]
"""


def flaky(view):
    return "no move" if view.random() < 0.04 else view.random_move()


def dealt(rules, hands, seats):
    game = Game(tl.load_rules(rules), list(map(load_entrant, seats)), 1, foreseen={})
    game.start_deal(hands)
    game.play_deal()
    return game.record()


def test_an_opener_that_forfeits_comes_last_and_the_next_seat_leads_freely():
    deal = dealt("playpendium", ["3S 4S", "5S", "6S 7S"], [lambda view: 1 / 0, "greedy", "greedy"])
    assert deal["places"] == [3, 1, 2]
    assert deal["piles"] == [[{"seat": 1, "play": ["5S"]}]]
    assert deal["events"] == [{"type": "forfeit", "seat": 0, "turn": 0, "fault": "crash"}]


def test_a_seat_that_forfeits_pays_for_its_cards_and_the_last_one_in_wins():
    rules = tl.load_rules(scoring="cards_left")
    deal = dealt(rules, ["3S 9H", "4S 5S 8D"], ["greedy", lambda view: None])
    assert (deal["places"], deal["points"]) == ([1, 2], [3, -3])


def quits(view):
    return None


def passes(view):
    return tl.PASS


BILLS = {"scoring": "cards_left", "deal_ends": "first_out"}
FREEZING = BILLS | {"frozen": True, "price_frozen": 5, "frozen_factor": 2}


@pytest.mark.parametrize(
    ("settings", "hands", "owed"),
    [
        # Frozen, whether another seat goes out or is simply left.
        (FREEZING, ["3S 5S", "9H JH", "4S"], 14),
        (FREEZING, ["3S 4S", "9H JH"], 14),
        # Its leaving does not make seat 0 the one who failed to block seat 2, and pays for all.
        (BILLS | {"must_block": True}, ["3S AS", "9H JH", "4S"], 2),
        # Rotten cards go to the seat above, outside the bill and its cap.
        ({"scoring": "pot", "rotten_payments": True, "price_red_two": 6, "bill_cap": 2},
         ["3S 9S", "2H 2D", "4S"], 13),
    ],
)  # fmt: skip
def test_a_seat_that_forfeits_owes_what_it_would_if_it_never_played_again(settings, hands, owed):
    rules, others = tl.load_rules(**settings), ["greedy"] * (len(hands) - 2)
    quitter, passer = (dealt(rules, hands, ["greedy", each, *others]) for each in (quits, passes))
    assert quitter["points"][1] == passer["points"][1] == -owed


def test_a_forfeit_earns_nothing_where_last_place_scores_best():
    deal = dealt(tl.load_rules(scoring=[0, 1, 2]), ["3S 4S", "5S", "6S"], [quits, *["greedy"] * 2])
    assert (deal["places"], deal["points"]) == ([3, 1, 2], [0, 2, 1])


@pytest.mark.parametrize("preset", PRESETS)
def test_with_forfeits_at_any_point_a_deal_still_hands_out_its_places_and_points(preset):
    rules = tl.load_rules(preset, instant_wins=[])
    batch = Batch(rules, 4, [load_entrant(flaky)])
    played = batch.play(1, 0, 20, [[[0] * 4]], bucket_width=1, keep_rows=True, forfeits=Forfeits())
    place, points, fault = (played.rows[key].reshape(-1, 4) for key in ("place", "points", "fault"))

    assert fault.any(axis=1).mean() > 0.5
    assert ((place == 1).sum(axis=1) == 1).all()
    assert (place[fault > 0] > 1).all()
    assert (played.rows["cards_left"][fault.ravel() > 0] > 0).all()
    assert points.sum(axis=1) == pytest.approx(sum(rules.for_table(4).place_points))
    for block in range(3):
        game = Game(rules, [load_entrant(flaky)] * 4, 1, block, foreseen={})
        game.play_deal()
        assert game.record()["places"] == place[block * rules.deals_per_game].tolist()


def play(tienlen, source, *more):
    Path("bot.py").write_text(source)
    size = ["--players", 2, "--games", 2, "--seed", 1, "--workers", 1, "--out", "run"]
    return tienlen("simulate", "bot.py", "greedy", *size, "--on-fault", "forfeit", *more)


def assert_moves_equal_the_replay(tienlen, forfeits):
    deals = list(
        map(json.loads, tienlen("replay", "run", "--game", "0-1", "--json").out.splitlines())
    )
    events = [each for deal in deals for each in deal["events"] if each["type"] == "forfeit"]
    assert sorted(each["fault"] for each in events) == forfeits
    plays = [move["play"] for deal in deals for pile in deal["piles"] for move in pile]
    assert tl.open_run("run").moves().collect()["cards"].to_list() == plays


@pytest.mark.parametrize(
    ("trick", "kind"),
    [("1 / 0", "crash"), ("time.sleep(600)", "timeout"), ("os._exit(3)", "crash"),
     ("sum(range(10**15))", "timeout")],
)  # fmt: skip
def test_a_fault_loses_one_deal_and_is_replayed_though_it_would_not_recur(tienlen, trick, kind):
    said = play(tienlen, PLAIN.format(trick=trick), "--time-limit", 1.5, "--json").json()
    assert said["faults"] == {"bot.py": NONE | {kind: 1}, "greedy": NONE}
    lost = tl.open_run("run").deals.filter(pl.col("fault") > 0).collect()
    assert lost.select("game", "deal", "seat", "place").rows() == [(0, 1, 0, 2)]
    assert "forfeit in game 0" in Path("run/run.log").read_text(encoding="utf-8")

    Path("mended").touch()
    assert_moves_equal_the_replay(tienlen, [kind])


def test_a_compiled_strategy_that_hangs_and_raises_forfeits_too(tienlen):
    done = play(tienlen, COMPILED, "--time-limit", 1)
    screen = " ".join(done.out.split())
    assert "Deals forfeited Crash Timeout Illegal move Bad reply" in screen
    assert "bot.py forfeited 3 of its 10 deals: 2 by crash and 1 by timeout." in screen
    assert_moves_equal_the_replay(tienlen, ["crash", "crash", "timeout"])


def test_resume_goes_on_forfeiting_and_totals_alone_cannot_replay_a_crash(tienlen):
    play(tienlen, PLAIN.format(trick="1 / 0"), "--keep", "totals")
    assert manifest(Path("run"))["on_fault"] == "forfeit"
    assert "--on-fault forfeit" in tl.open_run("run").command
    assert "only totals" in tienlen("replay", "run", "--game", 0).refusal()

    next(Path("run/totals").iterdir()).unlink()
    assert tienlen("resume", "run", "--json").json()["faults"]["bot.py"]["crash"] == 1


def test_a_time_limit_that_decides_results_is_stored(tienlen):
    play(tienlen, PLAIN.format(trick="time.sleep(3)"), "--time-limit", 1)
    assert "--time-limit 1" in tl.open_run("run").command
    next(Path("run/totals").iterdir()).unlink()
    assert "would change its results" in tienlen("resume", "run", "--time-limit", 9).refusal()
    assert tienlen("resume", "run", "--json").json()["faults"]["bot.py"]["timeout"] == 1


def test_effects_counts_the_faults_under_all_its_rules():
    run = tl.effects(flaky, vary="chops", mixed=False, games=20, seed=1, on_fault="forfeit")
    lost = run.deals.filter(fault=3).collect()
    assert lost["variant"].n_unique() > 1
    assert run.faults() == {"flaky": NONE | {"illegal_move": lost.height}}


def test_another_word_for_on_fault_is_refused():
    with pytest.raises(tl.BadInput, match="Did you mean 'forfeit'"):
        tl.simulate(games=1, on_fault="forfiet")

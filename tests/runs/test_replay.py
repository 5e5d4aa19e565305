import json
import math
import os
import re
import shlex

import polars as pl
import pytest

from tests.runs.support import BOT, forge, manifest, snapshot, write_bot
from tienlen_sim.cli.screens.replay import describe_event

FAILING = """\
from tienlen_sim import strategy

@strategy
def bot(view):
    moves = view.legal_moves()
    if len(moves) > 75:
        raise LookupError("spoilt for choice")
    return moves[0]
"""


@pytest.fixture
def play(tienlen, tmp_path):
    """Plays a run into `run`, and returns its rows."""

    def run(line):
        done = tienlen(*line.split(), "--seed", 1, "--workers", 1, "--out", "run")
        assert done.status == 0, done.err
        if "totals" not in line:
            return pl.read_parquet(tmp_path / "run" / "deals").sort("game", "deal", "seat")

    return run


@pytest.fixture
def replayed(tienlen):
    def lines(options):
        done = tienlen("replay", "run", *options.split(), "--json")
        assert done.status == 0, done.err
        return [json.loads(line) for line in done.out.splitlines()]

    return lines


@pytest.mark.parametrize(
    "line",
    [
        "simulate Greedy random",
        "simulate random greedy --players 7 --rules southern",
        "compare random random --rules new-orleans",
        "compare greedy random --field random",
        "tournament greedy random --players 3",
    ],
)
def test_every_game_of_a_run_replays_as_its_rows_say(play, replayed, line):
    rows = play(f"{line} --games 24")
    deals = replayed(f"--game 0-{rows['game'].max()}")
    stored = rows.group_by("game", "deal", maintain_order=True).agg("strategy", "place", "points")
    assert stored.rows() == [
        (deal["game"], deal["deal"], deal["strategies"], deal["places"], deal["points"])
        for deal in deals
    ]


def test_the_text_shows_every_move_of_the_json(play, replayed, tienlen):
    play("simulate greedy random --games 4")
    symbols = str.maketrans("SCDH", "♠♣♦♥")
    moves = [
        (str(move["seat"]), " ".join(move["play"]).translate(symbols))
        for deal in replayed("--game 3")
        for pile in deal["piles"]
        for move in pile
    ]
    text = tienlen("replay", "run", "--game", 3).out
    assert re.findall(r"seat (\d) \w+ +(?:passes|leads|plays|chops) *(.*)", text) == moves


def test_the_text_shows_every_payment(play, replayed, tienlen):
    play("simulate random --rules southern --games 10")
    events = [event for deal in replayed("--game 0-9") for event in deal["events"]]
    assert "instant_win" in [event["type"] for event in events]
    payments = sum(event["type"] == "payment" for event in events)
    assert tienlen("replay", "run", "--game", "0-9").out.count(" pays seat ") == payments > 0


def test_the_text_shows_each_bill_as_arithmetic_that_comes_to_its_total(play, replayed, tienlen):
    play("simulate greedy random --rules dem-la --games 20")
    bills = [bill for deal in replayed("--game 0-19") for bill in deal["bills"]]
    text = tienlen("replay", "run", "--game", "0-19").out
    shown = re.findall(r"owes the winner (\d+) points?(?:, which seat (\d) pays)?: (.*)", text)
    assert any(bill["factors"] for bill in bills)
    assert any(bill["paid_by"] != bill["seat"] for bill in bills)
    for (total, payer, words), bill in zip(shown, bills, strict=True):
        parts, *factors = (sum(map(int, re.findall(r"(\d+) for", x))) for x in words.split("×"))
        assert parts * math.prod(factors) == int(total) == bill["total"]
        assert int(payer or bill["seat"]) == bill["paid_by"]
    assert re.findall(r"pays seat .* for (?!a chop|the instant win)", text) == []


@pytest.mark.parametrize(
    ("kind", "details", "words"),
    [
        ("peek", {"target": 2, "caught": True}, "peeks at seat 2, and is caught"),
        ("sneak", {"card": "4H", "caught": False}, "sneaks 4♥ under its play"),
        ("pocket", {"card": "2H", "caught": False}, "pockets 2♥"),
        ("swap", {"card": "2H", "gave": "3S", "target": None}, "3♠ for 2♥ with the cards set"),
        ("shot", {"reason": "glass"}, "drinks"),
        ("courtesy_shot", {}, "courtesy shot"),
        ("blunder", {}, "misses its turn"),
        ("dragon", {}, "dragon"),
        ("instant_win", {"hand": "four_twos"}, "with four 2s"),
        ("stuck", {}, "is stuck"),
        ("failed_to_block", {}, "pays every bill"),
        ("frozen", {}, "frozen"),
        ("payment", {"to": 1, "amount": 1.0, "reason": "rotten"}, "1 point for rotten cards"),
    ],
)
def test_every_event_has_words(kind, details, words):
    assert words in describe_event({"type": kind, **details})


def test_the_worst_games_are_those_of_the_lowest_scores(play, replayed):
    rows = play("simulate greedy random --games 12k")
    scores = rows.filter(strategy="greedy").group_by("game").agg(pl.col("points").sum())
    deals = replayed("--worst greedy --count 4")
    shown = dict.fromkeys(deal["game"] for deal in deals)
    assert [dict(scores.rows())[game] for game in shown] == sorted(scores["points"])[:4]
    assert len(deals) == 4 * 5


def test_another_variant_shows_the_same_cards(play, replayed):
    play("compare greedy random --field planner --games 16")
    own, other = replayed("--game 9")[0], replayed("--game 9 --variant 1")[0]
    assert (own["game"], other["game"]) == (9, 13)
    assert own["hands"] == other["hands"]
    assert {deal["game"] // 4 % 2 for deal in replayed("--worst random --variant 1")} == {1}


def test_every_mix_of_a_comparison_replays_on_its_own_cards(play, replayed, tienlen):
    play("compare greedy random --games 14")
    hands = [replayed(f"--game {game}")[0]["hands"] for game in (0, 3, 4, 10)]
    assert hands[0] == hands[1] != hands[2] != hands[3] != hands[0]
    assert "its own cards" in tienlen("replay", "run", "--game", 0, "--variant", 1).err


def test_a_heading_names_a_variants_change_of_the_rules_once(play, tienlen):
    play("effects greedy --vary frozen=true --games 16")
    heading = tienlen("replay", "run", "--game", 0, "--variant", 1).out.splitlines()[0]
    assert "(variant frozen=true, playpendium, seed" in heading


def test_a_run_that_kept_totals_replays_by_number_only(play, replayed, tienlen):
    play("simulate greedy --games 3 --keep totals")
    assert len(replayed("--game 2")) == 5
    assert "only totals" in tienlen("replay", "run", "--worst", "greedy").refusal()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--game K"),
        ("--game 0 --worst greedy", "either"),
        ("--game 4", "games 0 to 3"),
        ("--game 2-999999999999", "games 0 to 3"),
        ("--game 3-1", "Did you mean 1-3"),
        ("--game -1", "not a game"),
        ("--game first", "not a game"),
        ("--worst gready", "Did you mean 'greedy'"),
        ("--game 0 --variant bass", "Did you mean 'base'"),
    ],
)
def test_a_game_that_is_not_there_is_refused(play, tienlen, options, cause):
    play("simulate greedy --games 4")
    assert cause in tienlen("replay", "run", *options.split()).refusal()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_comes_with_a_command_that_shows_it_again(tienlen, tmp_path, workers):
    write_bot(tmp_path, FAILING)
    failed = tienlen(
        "simulate", "bot.py", "greedy", "--seed=1", "--workers", workers, "--out=a run"
    )
    assert failed.status == 1
    again = tienlen(*shlex.split(failed.err.split("To see it again: tienlen ")[1]))
    assert again.status == 1
    assert "Deal 0" in again.out
    assert "spoilt for choice" in again.err
    assert again.err.removeprefix("Error: ").strip() in failed.err


def test_an_edited_strategy_replays_only_from_the_stored_copy(play, replayed, tienlen, tmp_path):
    write_bot(tmp_path)
    play("simulate bot.py greedy --games 8")
    original = replayed("--game 5")
    write_bot(tmp_path, BOT.replace("legal_moves()[0]", "legal_moves()[-1]"))
    message = tienlen("replay", "run", "--game", 5).refusal()
    assert "'bot.py' has changed" in message
    assert "+    return view.legal_moves()[-1]" in message
    assert "--stored-source" in message
    assert replayed("--game 5 --stored-source") == original
    (tmp_path / "bot.py").unlink()
    assert "--stored-source" in tienlen("replay", "run", "--game", 5).refusal()
    assert replayed("--game 5 --stored-source") == original


def test_a_project_that_has_moved_still_replays(tienlen, tmp_path, monkeypatch):
    (tmp_path / "before").mkdir()
    write_bot(tmp_path / "before")
    monkeypatch.chdir(tmp_path / "before")
    tienlen("simulate", "bot.py:unused=1", "greedy", "--games=4", "--workers=1", "--out=run")
    original = tienlen("replay", "run", "--game", 1).out
    monkeypatch.chdir(tmp_path)
    (tmp_path / "before").rename(tmp_path / "after")
    assert f"{tmp_path / 'before' / 'bot.py'} is gone" in (
        tienlen("replay", "after/run", "--game", 1).refusal()
    )
    monkeypatch.chdir(tmp_path / "after")
    assert tienlen("replay", "run", "--game", 1).out == original != ""


def test_resume_says_when_it_leaves_a_report_behind(play, tienlen, tmp_path):
    play("simulate greedy --games 8")
    (tmp_path / "run" / "report.html").write_text("")
    assert "out of date" not in tienlen("resume", "run").err
    os.utime(tmp_path / "run" / "report.html", (0, 0))  # a file's clock may tick slowly
    next(tmp_path.glob("run/deals/*")).unlink()
    assert "To renew it: tienlen report run" in tienlen("resume", "run").err


def test_an_edited_strategy_resumes_only_from_the_stored_copy(play, tienlen, tmp_path):
    write_bot(tmp_path)
    rows = play("simulate bot.py greedy --games 8")
    next(tmp_path.glob("run/deals/*")).unlink()
    write_bot(tmp_path, BOT.replace("legal_moves()[0]", "legal_moves()[-1]"))
    before = snapshot(tmp_path / "run")
    assert "'bot.py' has changed" in tienlen("resume", "run", "--workers", 1).refusal()
    assert snapshot(tmp_path / "run") == before
    assert tienlen("resume", "run", "--workers", 1, "--stored-source").status == 0
    assert pl.read_parquet(tmp_path / "run" / "deals").equals(rows)


def test_the_stored_copy_runs_only_on_request(play, tienlen, tmp_path):
    write_bot(tmp_path, BOT + "Path('ran').touch()\n")
    play("simulate bot.py greedy --games 8")
    for name in ("bot.py", "ran"):
        (tmp_path / name).unlink()
    assert tienlen("report", "run").status == tienlen("resume", "run").status == 0
    tienlen("replay", "run", "--game", 0).refusal()
    stored = manifest(tmp_path / "run")
    stored["entrants"][0]["spec"] = "run/strategies/0-bot.py:bot"
    forge(tmp_path / "run", stored)
    assert "--stored-source" in tienlen("replay", "run", "--game", 0).refusal()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("keep", ["rows", "totals"])
def test_a_change_in_what_a_strategy_reads_is_caught(play, tienlen, tmp_path, monkeypatch, keep):
    write_bot(tmp_path, BOT.replace("moves()[0]", "moves()[int(os.environ['CHOICE'])]"))
    monkeypatch.setenv("CHOICE", "0")
    play(f"simulate bot.py greedy --games 8 --keep {keep}")
    monkeypatch.setenv("CHOICE", "-1")
    assert "'bot.py' imports or reads" in tienlen("replay", "run", "--game", 0).refusal()
    next(tmp_path.glob("run/totals/*")).unlink()
    assert "'bot.py' imports or reads" in tienlen("resume", "run", "--workers", 1).refusal()


def test_a_long_name_keeps_its_start_and_its_end(tienlen):
    tienlen("simulate", "planner:hold_twos=false,tempo=0.25", "--games=1", "--out=run")
    assert "seat 0 planner:hold…,tempo=0.25  " in tienlen("replay", "run", "--game=0").out

import json
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

import tienlen_sim as tl
from tests.runs.support import Process, is_running, wait_until
from tests.test_shell import pasted
from tienlen_sim.cards import card_code
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.drivers.seats.bots import seats
from tienlen_sim.drivers.seats.bots.protocol import SEED_LIMIT, TurnWriter
from tienlen_sim.kit.loader import load_entrant

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

# Notes its process and all that it hears. It runs its argument on the third turn that it gets.
BOT = """\
import json, os, subprocess, sys, time
heard = open(f"heard-{os.getpid()}", "w", buffering=1)
def babble():
    while True:
        print("la" * 1000, end="")
def hang():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    open(f"heard-{child.pid}", "w").close()
    open("hanging", "w").close()
    time.sleep(600)
print("warming up", file=sys.stderr)
for line in sys.stdin:
    heard.write(line)
    said = json.loads(line)
    if said["type"] == "hello":
        exec(os.environ.get("AT_HELLO", ""))
        print('{"type": "ready"}', flush=True)
    if said["type"] == "turn":
        reply = {"id": said["id"], "play": said["legal"][0]}
        if said["id"] == 3:
            exec(sys.argv[1])
        print(json.dumps(reply), flush=True)
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)
    return lambda trick="pass": "cmd:" + shlex.join([sys.executable, "-S", "bot.py", trick])


def heard():
    files = Path().glob("heard-*")
    return {int(f.name[6:]): list(map(json.loads, f.read_text().splitlines())) for f in files}


def survivors():
    return [pid for pid in heard() if psutil.pid_exists(pid) and _runs(pid)]


def _runs(pid):
    try:
        return is_running(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return False


def moves_of(game):
    """Each move's place in its pile."""
    return [index for pile in game.record()["piles"] for index in range(len(pile))]


def codes(cards):
    return [card_code(card) for card in cards]


@pytest.mark.parametrize(("rules", "players"), [("new-orleans", 4), ("southern", 9)])
def test_a_turn_says_all_that_the_view_knows(rules, players):
    game, writer = Game(tl.load_rules(rules), [load_entrant("cheater")] * players, 5), TurnWriter()

    def compare(view, _):
        turn, each = json.loads(writer.turn(view, 7)), range(players)
        assert 0 <= turn.pop("seed") < SEED_LIMIT
        leads = [index for index, each in enumerate(moves_of(game)) if each == 0]
        assert turn.pop("leads") == leads
        assert turn == {
            "type": "turn",
            "id": 7,
            **{key: getattr(view, key) for key in ("seat", "players", "deal", "pile_owner")},
            **{key: codes(getattr(view, key)) for key in ("hand", "played", "unseen")},
            **{
                key: list(map(getattr(view, key), each))
                for key in ("cards_left", "shots", "points")
            },
            "pile": codes(view.pile.cards),
            "legal": [codes(move.cards) for move in view.legal_moves()],
            "history": [[seat, codes(move.cards)] for seat, move in view.history],
            "passed": list(filter(view.has_passed, each)),
            "places": list(map(view.place, each)),
            "scores": list(map(view.score, each)),
            "peeked": [codes(view.peeked(seat)) for seat in each],
        }

    game.play_deal(compare)
    game.play_deal(compare)


@needs_node
def test_a_node_bot_and_its_python_twin_give_the_same_rows_with_one_worker_or_two(tienlen):
    assert '"cmd:node bot.js"' in tienlen("simulate", "bot.js").refusal()
    assert "'cmd:node bot.js'" in tienlen("strategies", "new", "bot.js").out
    source = Path("bot.js").read_text(encoding="utf-8")
    Path("bot.js").write_text(
        source.replace("legal[0]", "legal[turn.seed % turn.legal.length]"), "utf-8"
    )

    def twin(view):
        seed, legal = view.random_below(SEED_LIMIT), view.legal_moves()
        if view.leading:
            leads = [move for move in legal if move.cards.lowest == view.hand.lowest]
            return max(leads, key=lambda move: move.size)
        move = legal[seed % len(legal)]
        return tl.PASS if move.rank == tl.TWO and len(view.hand) > 9 else move

    runs = [
        tl.simulate([strategy, "greedy"], games=120, seed=2, workers=workers)
        for strategy, workers in [(twin, 1), ("cmd:node bot.js", 1), ("cmd:node bot.js", 2)]
    ]
    rows = [run.deals.drop("strategy").collect() for run in runs]
    assert rows[0].equals(rows[1])
    assert rows[0].equals(rows[2])


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_lasts_for_its_seat_and_hears_every_end(bot, workers):
    run = tl.simulate([bot(), "greedy"], games=8, seed=1, workers=workers, out="run")

    assert not survivors()
    assert len(heard()) == 4 * workers
    for messages in heard().values():
        hello, *rest = messages
        assert (hello["protocol"], hello["players"], hello["rules"]["chops"]) == (
            1,
            4,
            "classic",
        )
        ends = [each for each in rest if each["type"] != "turn"]
        assert [each["type"] for each in ends] == (["deal_end"] * 5 + ["game_end"]) * (2 // workers)
        assert "4 of a kind" in hello["chop_table"]["2"]
        assert hello["cards"][:5] == ["3S", "3C", "3D", "3H", "4S"]
        (seat,) = {each["seat"] for each in messages}
        stored = run.deals.filter(entrant=0, seat=seat).collect()["points"].to_list()
        points = [each["points"][seat] for each in ends if "points" in each]
        assert points in (stored, stored[:5], stored[5:])
    assert Path("run/run.log").read_text(encoding="utf-8").count(": warming up") == 4 * workers


def test_a_message_of_an_unknown_type_is_logged_and_skipped(bot, monkeypatch):
    monkeypatch.setenv("AT_HELLO", "print(json.dumps({'type': 'info', 'name': 'Bo'}))")
    aside = "print(json.dumps({'type': 'info', 'id': 3})); reply['type'] = 'move'"
    assert tl.simulate([bot(aside)], players=2, games=1, workers=1, out="run").finished
    assert Path("run/run.log").read_text(encoding="utf-8").count(": skipped {") == 4


def test_a_bot_on_a_worker_gets_the_users_own_environment(bot, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    Path("beside.py").write_text("import json, os; json.dump({**os.environ}, open('env', 'w'))")
    tl.simulate([bot("import beside"), "greedy"], players=2, games=1, workers=2)
    seen = json.loads(Path("env").read_text())
    assert seen["OMP_NUM_THREADS"] == "7"
    assert not {"PYTHONSAFEPATH", "POLARS_MAX_THREADS"} & (seen.keys() - os.environ.keys())


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_ctrl_c_does_not_wait_for_a_bot_that_is_thinking(bot, tmp_path):
    line = "simulate", bot("hang()"), "--workers", 1, "--time-limit", 600
    command = Process(tmp_path, "-m", "tienlen_sim", *line)
    try:
        command.wait_for(Path("hanging").exists)
        command.popen.send_signal(signal.SIGINT)
        assert command.wait() == 130
    finally:
        command.end()


def test_the_command_that_shows_a_bots_fault_again_does_so(bot, tienlen):
    failed = tienlen("simulate", bot("reply['play'] = ['1X']"), "--games=1", "--workers=1")
    again = pasted(tienlen, failed.err, "replay")
    assert (again.status, "illegal move" in again.err) == (1, True)


def test_starting_is_outside_the_move_clock(bot, monkeypatch):
    monkeypatch.setenv(
        "AT_HELLO", "time.sleep(2.3) if not os.path.exists('slept') else 0; open('slept', 'w')"
    )
    assert tl.simulate([bot()], players=2, games=1, workers=1, time_limit=2).finished


@pytest.mark.parametrize(
    ("trick", "said"),
    [
        ("hang()", "time limit of 1 s"),
        ("sys.exit('no more')", r"exited with status 1\.\nIts standard error[\s\S]*no more"),
        ("babble()", "a line of over 65,536 bytes"),
        ("print('thinking')", "not a JSON object: 'thinking'"),
        ("reply['id'] = 2", 'the turn of "id" 3 with another'),
        ("reply['play'] = '3S'", "list of cards"),
        ("reply['play'] = ['1X']", "illegal move"),
        ("reply['play'] = said['unseen'][:1]", "illegal move.*The hand lacks"),
    ],
)
def test_a_bots_fault_is_named_and_leaves_no_process(bot, trick, said):
    limit = 1 if trick == "hang()" else 30
    with pytest.raises(tl.RunFailed, match=said):
        tl.simulate([bot(trick), "greedy"], games=4, seed=1, workers=1, time_limit=limit)
    wait_until(lambda: not survivors(), 30)


def test_a_bot_that_is_never_ready_is_named(bot, monkeypatch):
    monkeypatch.setenv("AT_HELLO", "hang()")
    monkeypatch.setattr(seats, "SECONDS_TO_START", 0.5)
    with pytest.raises(tl.RunFailed, match="never said that it was ready"):
        tl.simulate([bot()], games=1, workers=1, time_limit=0.5)
    wait_until(lambda: not survivors(), 30)


def test_a_bot_that_cannot_start_stops_a_run_that_forfeits(bot, monkeypatch):
    monkeypatch.setenv("AT_HELLO", "sys.exit('no such module')")
    with pytest.raises(tl.RunFailed, match=r"never said that it was ready[\s\S]*no such module"):
        tl.simulate([bot(), "greedy"], games=4, seed=1, workers=1, on_fault="forfeit")
    assert len(heard()) == 1


def test_a_hung_bot_and_its_child_end_when_the_command_is_killed(bot, tmp_path):
    command = Process(tmp_path, "-m", "tienlen_sim", "simulate", bot("hang()"), "--workers", 1)
    try:
        command.wait_for(Path("hanging").exists)
        assert len(survivors()) >= 2
        command.popen.kill()
        wait_until(lambda: not survivors(), 30)
    finally:
        command.end()


def test_a_bot_that_dies_forfeits_starts_again_and_is_replayed_only_if_allowed(bot, tienlen):
    dying = bot("os.path.exists('mended') or sys.exit()")
    arguments = ["--games", 4, "--seed", 1, "--set", "deals_per_game=2", "--out", "run", "--json"]
    said = tienlen("simulate", dying, "greedy", "--on-fault", "forfeit", *arguments).json()
    assert said["faults"][dying] == {"crash": 8, "timeout": 0, "illegal_move": 0, "bad_reply": 0}
    assert not survivors()
    assert [{each["type"] for each in lines} for lines in heard().values()] == [
        {"hello", "turn"}
    ] * 8  # none was started only to hear of a deal's end

    Path("mended").touch()
    before = heard().keys()
    for command in (["replay", "run", "--game", 0], ["export", "run", "moves", "--out", "m"]):
        assert dying in tienlen(*command).refusal()
    assert tl.open_run("run").hands().collect().height == 32
    assert heard().keys() == before
    replay = tienlen("replay", "run", "--game", 0, "--stored-source")
    assert replay.out.count("forfeits the deal: crash") == 2
    assert dying in replay.err


@pytest.mark.parametrize(
    ("typed", "said"),
    [("cmd:", "comes a command"), ("cmd:node 'bot.js", "cannot be read"),
     ("cmd:no-such-program x", "no program 'no-such-program'")],
)  # fmt: skip
def test_a_command_that_cannot_run_is_refused_before_anything_is_written(tienlen, typed, said):
    assert said in tienlen("simulate", typed, "--games", 1).refusal()
    assert not list(Path().iterdir())


def test_a_long_command_is_a_short_label_on_the_screen_and_whole_in_json(bot, tienlen):
    screen = tienlen(
        "simulate", bot(), "greedy", "--players=2", "--games=2", "--out=run", "--workers=1"
    ).out
    assert screen.count(bot()) == 1
    assert f"cmd:…bot.py is {bot()}" in screen
    run = tl.open_run("run")
    assert run.summary()["strategies"][0]["name"] == bot()
    assert run.labelled().command == run.command

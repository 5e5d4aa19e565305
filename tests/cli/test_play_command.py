import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.play.helpers import SAMPLES, play_on


@pytest.fixture
def sessions(monkeypatch):
    """Stands in for the terminal and the screen: each game gets a few moves, and is left."""
    seen = []
    monkeypatch.setattr("tienlen_sim.cli.play._need_terminal", lambda: None)
    monkeypatch.setattr(
        "tienlen_sim.play.terminal.app.play_in_terminal",
        lambda session, pace: seen.append(play_on(session, steps=5)),
    )
    return seen


@pytest.mark.parametrize("options", [[], ["--daily", "--name", "An"]])
def test_without_a_terminal_play_says_so_and_touches_nothing(tienlen, data_folder, options):
    assert "needs an interactive terminal" in tienlen("play", *options).refusal()
    assert not data_folder.exists()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--against gredy", "Did you mean 'greedy'"),
        ("--against greedy --against random --players 2", "do not fit 2 seats"),
        ("--players 53", "2 to 52"),
        ("--rules suthern", "Did you mean 'southern'"),
        ("--seed -1", "A seed is"),
        ("--pace nan", "--pace is from 0"),
        ("--daily --rules southern", "leave out --rules"),
        ("--date 9999-01-01 --name An", "has not begun"),
        ("--date 09/03/2025 --name An", "year-month-day"),
        ("--name An", "Add --daily"),
        ("--daily --name \x1b[2J", "control character"),
        ("--daily --name " + "n" * 41, "1 to 40"),
    ],
)
def test_bad_options_get_a_plain_message(tienlen, data_folder, sessions, options, complaint):
    assert complaint in tienlen("play", *options.split()).refusal()
    assert not data_folder.exists()


def test_the_default_game_is_five_deals_against_three_planners(tienlen, sessions):
    assert "Saved (seed " in tienlen("play").err
    table = sessions[0].table
    assert [opponent.name for opponent in table.opponents] == ["planner"] * 3
    assert table.rules.deals_per_game == 5


def test_the_last_opponent_named_fills_the_table_and_plain_play_continues(tienlen, sessions):
    tienlen("play", "--against", "random", "--against", "greedy", "--players", 5, "--seed", 1)
    tienlen("play")
    first, second = sessions
    assert [each.name for each in second.table.opponents] == ["random", *["greedy"] * 3]
    assert second.written_deals()[0].startswith(first.written_deals()[0] + ",")


def test_a_date_alone_plays_that_days_game(tienlen, sessions):
    assert "daily 2025-03-09 · An" in tienlen("play", "--date", "2025-03-09", "--name", "An").err


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        ("free-bbab83f96c24.json", "--against planner"),
        (
            "free-ad42f766cee6.json",
            "--rules southern --set hand_size=9 --players 3 --seed 7 "
            "--against planner:hold_twos=false --against search",
        ),
    ],
)
def test_a_game_saved_by_the_first_release_is_found_by_its_command(
    tienlen, data_folder, sessions, sample, options
):
    (data_folder / "games").mkdir(parents=True)
    shutil.copy(SAMPLES / sample, data_folder / "games")
    (saved,) = json.loads((SAMPLES / sample).read_bytes())["deals"]
    for _ in range(2):  # the second time, from the file as this release writes it
        tienlen("play", *options.split())
        assert sessions[-1].written_deals()[0].startswith(saved + ",")
    assert [path.name for path in data_folder.glob("games/*.json")] == [sample]


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal and SIGTERM")
def test_sigterm_takes_the_terminal_out_of_mouse_mode():
    screen, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = [sys.executable, "-m", "tienlen_sim", "play", "--against", "greedy"]
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams) as game:
        os.close(terminal)
        shown = b""
        while b"Moves" not in shown:
            shown += os.read(screen, 4096)
        game.terminate()
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert game.returncode == -signal.SIGTERM
    for mode in (b"\x1b[?1000", b"\x1b[?1049"):  # the mouse, and the other screen
        assert shown.rindex(mode + b"l") > shown.rindex(mode + b"h")

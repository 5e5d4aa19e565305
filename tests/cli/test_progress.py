import re
import sys

import pytest

from tienlen_sim.cli.progress import show_progress


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("tienlen_sim.cli.progress.monotonic", lambda: now[0])
    return now


def test_a_pipe_gets_plain_lines_with_the_rate_and_the_time_left(clock, capsys):
    with show_progress() as progress:
        progress.start(0, 1_000_000, None)
        clock[0] = 4.0
        progress.advance(10_000)
    assert capsys.readouterr() == ("", "10,000 of 1,000,000 games (1%), 2,500 games/s, 6:36 left\n")


def test_games_stored_before_a_resume_are_no_part_of_the_rate(clock, capsys):
    with show_progress() as progress:
        progress.start(900, 1000, None)
        clock[0] = 5.0
        progress.advance(950)
    assert "10 games/s, 0:05 left" in capsys.readouterr().err


def test_a_steady_pace_is_shown_as_it_is_from_the_first(clock, capsys):
    """Play begins at 1.8 s, and the first count of it comes late."""
    with show_progress() as progress:
        progress.start(0, 100_000, None)
        for tenth in range(1, 100):
            clock[0] = tenth / 10
            progress.advance(100 * (tenth - 18) * (tenth >= 21))
    assert set(re.findall(r"([\d,]+) games/s", capsys.readouterr().err)) == {"1,000"}


def test_an_hours_run_takes_under_a_hundred_lines(clock, capsys):
    with show_progress() as progress:
        progress.start(0, 3600, None)
        for second in range(1, 3601):
            clock[0] = float(second)
            progress.advance(second)
    lines = capsys.readouterr().err.splitlines()
    assert 60 <= len(lines) < 100
    assert lines[-1] == "3,600 of 3,600 games (100%), 1.0 games/s"


def test_a_terminal_gets_a_bar(clock, capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with show_progress() as progress:
        progress.start(0, 100, None)
        clock[0] = 1.0
        progress.advance(50)
    drawn = capsys.readouterr().err
    assert "━━━" in drawn
    assert "50 games/s, 0:01 left" in drawn

"""The command as a real process, with odd names, streams and strategies around it."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.runs.support import BOT, write_bot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a file's name")

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
SMALL = "--games 8 --workers 1"


def test_names_that_are_not_utf8_are_played_stored_and_shown(tienlen):
    bot, folder = os.fsdecode(b"caf\xe9.py"), os.fsdecode(b"r\xe9sum\xe9")
    Path(bot).write_text(BOT)
    played = tienlen("simulate", bot, "greedy", *SMALL.split(), "--out", folder, "--json")
    assert played.json()["strategies"][0]["name"] == r"caf\udce9.py"
    replayed = tienlen("replay", folder, "--worst", bot, "--count=1")
    assert r"caf\udce9.py scored" in replayed.out


def test_a_vietnamese_name_reads_well_in_an_ascii_locale(command, tmp_path):
    (tmp_path / "bài.py").write_text(BOT)
    run = command(f"simulate bài.py greedy {SMALL} --out ván --json", env=ASCII)
    assert run.wait() == 0, run.err
    assert json.loads(run.out)["strategies"][0]["name"] == "bài.py"
    assert "Saved in ván" in run.err


def test_closed_streams_are_no_fault(command):
    assert command("rules list", preexec_fn=lambda: os.closerange(0, 3)).wait() == 0


def test_output_to_a_full_disk_fails_in_one_line(command):
    run = command("rules list", preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
    assert (run.wait(), len(run.err.splitlines())) == (1, 1)


def test_neither_a_strategys_thread_nor_numbas_switch_stops_the_command(command, tmp_path):
    thread = "import threading\nthreading.Thread(target=time.sleep, args=[3600]).start()\n"
    write_bot(tmp_path, BOT + thread + "import numba\nassert not numba.config.DISABLE_JIT\n")
    run = command(f"simulate bot.py {SMALL} --json", env={"NUMBA_DISABLE_JIT": "1"})
    assert (run.wait(), json.loads(run.out)["games"]) == (0, 8)


def test_a_strategy_that_crashes_python_is_named(command, tmp_path):
    write_bot(tmp_path, "import os\nos.abort()\n")
    run = command("simulate bot.py --workers 1")
    assert run.wait() < 0
    assert 'bot.py", line 2' in run.err

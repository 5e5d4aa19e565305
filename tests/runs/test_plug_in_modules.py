"""A plug-in's neighbours on disk, as a fresh worker process meets them."""

import subprocess
import sys

import pytest

from tests.runs.support import PACKAGE, write_bot

BOT = """\
from helpers import pick
from tienlen_sim import strategy

@strategy(compiled={})
def bot(view):
    return pick(view)
"""


@pytest.mark.parametrize(("compiled", "workers"), [(False, 1), (False, 2), (True, 2)])
def test_two_copies_of_a_bots_folder_each_play_with_their_own_helpers(
    tienlen, tmp_path, compiled, workers
):
    for name, choice in (("v1", "view.cheapest()"), ("v2", "view.legal_moves()[-1]")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helpers.py").write_text(f"def pick(view):\n    return {choice}\n")
        write_bot(tmp_path / name, BOT.format(compiled))
    line = f"compare v1/bot.py v2/bot.py --games 200 --seed 1 --workers {workers} --json"
    assert tienlen(*line.split()).json()["verdict"] == "a"  # v2 passes whenever it may


def test_a_file_named_like_a_standard_module_does_not_break_the_workers(tmp_path):
    write_bot(tmp_path)
    for name in ("random", "copy", "signal"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('not the standard module')\n")
    # As the installed command starts: without the working folder on its path.
    start = (
        f"import sys; sys.path[0] = {str(PACKAGE.parent)!r}; "
        "from tienlen_sim.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", start, "simulate", "bot.py", "--games=4", "--workers=2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "not the standard module" not in done.stderr


DIARIST = """\
import atexit, os
from tienlen_sim import strategy

DIARY = open(f"diary-{os.getpid()}", "w")

@atexit.register
def sign():
    DIARY.write("|")

@strategy
def diarist(view):
    DIARY.write("." * (not view.notes))
    view.notes["written"] = True
    return view.legal_moves()[0]
"""


def test_what_a_strategy_writes_in_a_worker_is_in_its_file_when_the_run_ends(tienlen, tmp_path):
    (tmp_path / "diarist.py").write_text(DIARIST)
    tienlen("simulate", "diarist.py", "greedy", "--games=8", "--workers=2")
    written = "".join(path.read_text() for path in tmp_path.glob("diary-*"))
    assert sorted(written) == ["."] * 8 + ["|"] * 2

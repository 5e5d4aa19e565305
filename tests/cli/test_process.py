"""What a short command must not spend time on, and what its end must not lose."""

import json
import os
import subprocess
import sys

import pytest

# Says how the command started.
WATCHED = """\
import gc, json, sys
from tienlen_sim.cli import main

gc.collect()
passes = []
gc.callbacks.append(lambda phase, _: passes.append(phase))
status = main()
with open("start.json", "w") as file:
    json.dump({"passes": passes, "modules": list(sys.modules)}, file)
sys.exit(status)
"""
DIARIST = """\
from tienlen_sim import strategy

DIARY = open("diary.txt", "w")
DIARY.write("never closed")

@strategy
def diarist(view):
    return view.cheapest()
"""
UNUSED = {
    *(
        "numba.np.arrayobj",
        "scipy.stats",
        "matplotlib",
        "jinja2",
        "textual",
        "loky",
    ),
    *("tienlen_sim.learning.network", "tienlen_sim.report", "tienlen_sim.runs.records"),
}


@pytest.fixture
def simulate(tmp_path, pytestconfig):
    def run(*args):
        command = [sys.executable, "-c", WATCHED, "simulate", *args]
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
        return subprocess.run(command, capture_output=True, cwd=tmp_path, env=environment)

    return run


def test_a_short_run_skips_the_collector_and_unused_modules(tienlen, simulate, tmp_path):
    tienlen("simulate", "greedy", "--games", 1)  # compiles, if that is still to do
    done = simulate("greedy", "--games", "1000")
    assert done.returncode == 0
    start = json.loads((tmp_path / "start.json").read_text())
    assert start["passes"] == []
    assert "numba" in start["modules"]
    assert not UNUSED.intersection(start["modules"])


def test_a_file_that_a_strategy_leaves_open_is_written_out(simulate, tmp_path):
    (tmp_path / "diarist.py").write_text(DIARIST)
    args = "diarist.py", "greedy", "--games", "1", "--workers", "1"
    simulate(*args)  # a process that compiles may happen to hold on to the strategy's module
    done = simulate(*args)
    assert done.returncode == 0
    assert (tmp_path / "diary.txt").read_text() == "never closed"

"""What goes wrong with real processes. `Process.wait` also checks that no worker is left."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from tests.runs.support import (
    BOT,
    GAMES,
    PACKAGE,
    execute,
    manifest,
    plan_of,
    resume,
    stored_files,
    write_bot,
)
from tienlen_sim.errors import RunFailed
from tienlen_sim.runs.run import open_folder
from tienlen_sim.runs.storage.files import FolderFiles

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")

SIMULATE = f"simulate bot.py greedy --games {GAMES} --seed 1"
KINDS = {
    "simulate": SIMULATE,
    "compare": "compare bot.py bot.py --games 400 --seed 1 --until-decided",
    "tournament": f"tournament bot.py greedy random --games {GAMES} --seed 1 --keep totals",
    "effects": "effects bot.py greedy --vary players=3 --no-mixed --games 800 --seed 1",
    "tune": "tune bot.py --against greedy --generations 2 --games 400 --seed 1",
}


@pytest.fixture
def resumes_as_if_unbroken(tienlen, tmp_path):
    def check(line):
        kept = {path: path.stat().st_mtime_ns for path in vouched_rows(tmp_path / "run")}
        resumed = tienlen("resume", "run", "--workers", 1, "--json").json()
        whole = tienlen(*line.split(), "--workers", 1, "--out", "whole", "--json").json()
        assert stored_files(tmp_path / "run") == stored_files(tmp_path / "whole")
        assert resumed == whole
        assert kept == {path: path.stat().st_mtime_ns for path in kept}

    return check


def vouched_rows(folder):
    return [folder / name for name in manifest(folder)["files"] if name.startswith("deals/")]


def midway(run):
    """Wait until the bot has stopped the run, with at least its first shard stored."""
    run.wait_for((run.folder / "sprung").exists)
    folders = [path.parent for path in (run.folder / "run").rglob("run.json")]
    run.wait_for(lambda: any(open_folder(folder).blocks for folder in folders))
    return run


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_prints_the_results_so_far_and_how_to_resume(
    command, tmp_path, resumes_as_if_unbroken, workers
):
    run = midway(command(f"{SIMULATE} --workers {workers} --out run --json", "sleep midway"))
    os.killpg(run.popen.pid, signal.SIGINT)
    assert run.wait() == 130
    so_far = json.loads(run.out)
    assert 0 < so_far["games"] < GAMES
    assert so_far["finished"] is manifest(tmp_path / "run")["finished"] is False
    assert "tienlen resume run" in run.err
    assert "Traceback" not in run.err
    resumes_as_if_unbroken(SIMULATE)


@pytest.mark.parametrize(("strategy", "processes"), [("greedy", 3), ("cheap.py", 4)])
def test_ctrl_c_while_the_workers_start_is_as_quiet(command, tmp_path, strategy, processes):
    """Forked workers come with one process that tracks resources, and fresh ones with two."""
    source = "from tienlen_sim import strategy\ncheap = strategy(lambda view: view.cheapest())\n"
    (tmp_path / "cheap.py").write_text(source)
    run = command(f"simulate {strategy} --games 100M --keep totals --workers 2 --out run")
    run.wait_for(lambda: len(run.descendants) >= processes)
    os.killpg(run.popen.pid, signal.SIGINT)
    assert run.wait() == 130
    assert "Traceback" not in run.err


def test_ctrl_c_inside_generated_code_gives_the_same_status(command, tmp_path):
    """Imports make dataclasses and named tuples with `exec`, so a real Ctrl-C may land there."""
    write_bot(tmp_path, "exec('raise KeyboardInterrupt')\n")
    assert command("simulate bot.py").wait() == 130


@pytest.mark.parametrize("module", ["bot", "llvmlite.binding.ffi"])
def test_ctrl_c_in_a_callback_that_would_swallow_it_still_stops_the_run(command, tmp_path, module):
    write_bot(
        tmp_path,
        "import ctypes, signal, time\n"
        f"scope = {{'__name__': {module!r}, 'signal': signal}}\n"
        "ctypes.CFUNCTYPE(None)(eval('lambda: signal.raise_signal(signal.SIGINT)', scope))()\n"
        "while True:\n"
        "    time.sleep(0.01)\n",
    )
    run = command("simulate bot.py")
    assert (run.wait(), run.err) == (130, "Interrupted.\n")


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_killed_outright_resumes_to_the_files_of_an_unbroken_one(
    command, resumes_as_if_unbroken, kind
):
    run = midway(command(f"{KINDS[kind]} --workers 2 --out run", "sleep midway"))
    run.popen.kill()
    assert run.wait() == -signal.SIGKILL
    resumes_as_if_unbroken(KINDS[kind])


def test_a_run_can_be_resumed_from_between_any_two_changes_to_its_folder(tmp_path, monkeypatch):
    copies = []

    def copying(change):
        def changed(*args):
            change(*args)
            copies.append(shutil.copytree(tmp_path / "run", tmp_path / f"copy-{len(copies)}"))

        return changed

    def stop(run):
        return run.blocks == 10

    monkeypatch.setattr("tienlen_sim.runs.execution.MERGE_EVERY", 2)
    with monkeypatch.context() as patch:
        patch.setattr(FolderFiles, "write", copying(FolderFiles.write))
        patch.setattr(FolderFiles, "remove", copying(FolderFiles.remove))
        execute(plan_of("random", shard_blocks=2, buckets=4), tmp_path / "run", stop)
    assert len(copies) > 25
    for copy in copies:
        (copy / ".writing").write_text("half a file")
        assert open_folder(copy).finished == (copy == copies[-1])
        assert resume(copy, stop).blocks == 10
        assert stored_files(copy) == stored_files(tmp_path / "run")


def test_a_full_disk_fails_the_run_plainly_and_resume_finishes_it(
    command, tmp_path, resumes_as_if_unbroken
):
    import resource

    # Every shard fits under this limit, and the totals of all of them together do not.
    run = command(
        f"{SIMULATE} --workers 1 --out run",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert run.wait() == 1
    assert "Cannot store the run in run" in run.err
    assert "tienlen resume run" in run.err
    assert "Traceback" not in run.err
    assert vouched_rows(tmp_path / "run")
    assert not (tmp_path / "run" / ".writing").exists()
    resumes_as_if_unbroken(SIMULATE)


def test_the_report_is_written_though_the_reader_of_the_results_has_left(command, tmp_path):
    def close_the_reading_end():
        reading, writing = os.pipe()
        os.dup2(writing, 1)
        os.close(reading)

    run = command("simulate greedy --games 8 --out run --report", preexec_fn=close_the_reading_end)
    assert run.wait() == 0
    assert (tmp_path / "run" / "report.html").is_file()


def test_the_shard_of_a_worker_that_dies_is_played_again(command, tmp_path, resumes_as_if_unbroken):
    run = command(f"{SIMULATE} --workers 2 --out run", "die-once 3000")
    assert run.wait() == 0
    assert run.err.count("died (signal 9)") == 1
    assert "died (signal 9)" in (tmp_path / "run" / "run.log").read_text(encoding="utf-8")
    assert manifest(tmp_path / "run")["finished"]
    resumes_as_if_unbroken(SIMULATE)


def test_a_shard_that_always_kills_its_worker_is_tried_three_times(command):
    run = command("simulate bot.py --games 1 --workers 2 --out run", "die 1")
    assert run.wait() == 1
    assert run.err.count("will be played again") == 2
    assert "died each of the 3 times" in run.err
    assert "Strategy 'bot.py' may be crashing it" in run.err


def test_a_strategy_that_lifts_the_recursion_limit_cannot_crash_the_command(command, tmp_path):
    write_bot(tmp_path, BOT + "import sys\nsys.setrecursionlimit(10**7)\n")
    run = command("simulate bot.py --games 1 --workers 1", "die-once 1")
    assert run.wait() == 0
    assert "worker-1 died" in run.err


def test_a_worker_that_never_gets_ready_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("tienlen_sim.runs.pools.time_limit.SECONDS_TO_GET_READY", 0.5)
    bot = write_bot(tmp_path, BOT + f"if os.getpid() != {os.getpid()}:\n    time.sleep(3600)\n")
    with pytest.raises(RunFailed, match=r"stuck in loading strategy '.*bot\.py'"):
        execute(plan_of(bot, blocks=1), workers=2, time_limit=0.5)


@pytest.mark.parametrize(("trap", "workers"), [("sleep", 1), ("sleep", 2), ("hold-the-lock", 2)])
def test_a_plain_strategy_that_never_returns_is_stopped_and_named(command, tmp_path, trap, workers):
    line = f"simulate greedy bot.py greedy --games {GAMES} --time-limit 1 --out run"
    run = command(f"{line} --workers {workers}", f"{trap} midway")
    assert run.wait() == 1
    assert "'bot.py' did not return a move within the time limit of 1 s" in run.err
    assert "Traceback" not in run.err
    assert vouched_rows(tmp_path / "run")


@pytest.mark.parametrize("workers", [1, 2])
def test_the_game_in_which_a_strategy_hangs_is_named(command, tmp_path, workers):
    first_hands = []

    def probe(view):
        if not view.notes:
            view.notes["seen"] = True
            first_hands.append(str(view.hand))
        return view.cheapest()

    execute(plan_of(probe, "greedy", blocks=2, seed=1))
    write_bot(
        tmp_path,
        "import time\n"
        "from tienlen_sim import strategy\n"
        "@strategy\n"
        "def bot(view):\n"
        f"    if str(view.hand) == {first_hands[6]!a}:\n"
        "        time.sleep(3600)\n"
        "    return view.cheapest()\n",
    )
    run = command(f"simulate bot.py greedy --games 20 --seed 1 --time-limit 1 --workers {workers}")
    assert run.wait() == 1
    assert "within the time limit of 1 s, in game 6." in run.err


def test_a_compiled_strategy_that_never_returns_is_stopped_and_named(command, tmp_path):
    (tmp_path / "spin.py").write_text(
        "from tienlen_sim import strategy\n"
        "@strategy(compiled=True)\n"
        "def spin(view):\n"
        "    while len(view.legal_moves()) > 0:\n"
        "        pass\n"
        "    return view.legal_moves()[0]\n"
    )
    run = command("simulate greedy spin.py greedy --workers 1 --time-limit 0.5 --out run")
    assert run.wait() == 1
    assert "'spin.py' did not return a move" in run.err


def test_a_debugger_may_pause_a_strategy_for_longer_than_the_time_limit(command, tmp_path):
    write_bot(
        tmp_path,
        "from tienlen_sim import strategy\n"
        "pauses = [1]\n"
        "@strategy\n"
        "def bot(view):\n"
        "    if pauses and pauses.pop():\n"
        "        breakpoint()\n"
        "    return view.legal_moves()[0]\n",
    )
    run = command("simulate bot.py --games 1 --workers 1 --time-limit 0.3", stdin=subprocess.PIPE)
    run.popen.stdin.write(b"import time; time.sleep(1)\np 6 * 7\ncontinue\n")
    run.popen.stdin.close()
    assert run.wait() == 0
    assert "(Pdb) 42" in run.err


def test_a_second_command_may_read_a_folder_in_use_but_not_write_to_it(command, tienlen):
    midway(command(f"{SIMULATE} --workers 1 --out run", "sleep midway"))
    assert "in use" in tienlen("resume", "run").refusal()
    assert "in use" in tienlen("simulate", "--out", "run").refusal()
    assert tienlen("replay", "run", "--game", 0).status == 0


def test_two_first_runs_compile_into_one_cache_at_once_from_a_read_only_install(
    command, tienlen, tmp_path
):
    install = tmp_path / "install"
    for source in (PACKAGE, PACKAGE.parent / "strategies"):
        shutil.copytree(source, install / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    before = sorted(install.rglob("*"))
    for path in before:
        path.chmod(0o555)
    env = {"PYTHONPATH": str(install), "TIENLEN_CACHE_DIR": "cache", "PYTHONDONTWRITEBYTECODE": "1"}
    line = "simulate greedy --games 6k --seed 1 --json --workers"
    try:
        runs = [command(f"{line} {workers}", env=env) for workers in (1, 2)]
        assert [run.wait() for run in runs] == [0, 0]
    finally:
        for path in before:
            path.chmod(0o755)
    assert all(run.err.count("Compiling") == 1 for run in runs)
    later = command(f"{line} 1", env=env)
    assert later.wait() == 0
    assert "Compiling" not in later.err
    expected = tienlen(*line.split(), 1).json()
    assert [json.loads(run.out) for run in (*runs, later)] == [expected] * 3
    assert sorted(install.rglob("*")) == before  # for root, whom no permission stops
    assert len(list((tmp_path / "runs").iterdir())) == 4

"""Plans, plug-ins and real processes for the tests of runs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

import tienlen_sim
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant
from tienlen_sim.runs.runner import Runner
from tienlen_sim.runs.seating import Lineup
from tienlen_sim.runs.storage.manifest import checksum

PACKAGE = Path(tienlen_sim.__file__).parent

# Always makes the first legal move. With TRAP="ACTION WHEN" in its environment it misbehaves, and
# leaves the file `sprung` to say so. WHEN counts its moves in a process, or is "midway": the first
# move of a process's second shard. That comes however the workers race, and never holds up shard 0.
BOT = """\
import logging, os, signal, time
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Annotated
from tienlen_sim import Param, strategy

ACTION, WHEN = os.environ.get("TRAP", "none 0").split()
moves = 0
played = BufferingHandler(10**6)
if WHEN == "midway":
    logging.getLogger("tienlen_sim.runs").addHandler(played)

@strategy
def bot(view, unused: Annotated[float, Param(0, 1)] = 0.5):
    global moves
    moves += 1
    if str(moves) == WHEN or any(record.msg.startswith("played") for record in played.buffer):
        spring()
    return view.legal_moves()[0]

def spring():
    try:
        Path("sprung").touch(exist_ok=False)
    except FileExistsError:
        if ACTION == "die-once":
            return
    if ACTION in ("die", "die-once"):
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    elif ACTION == "sleep":
        time.sleep(3600)
    elif ACTION == "hold-the-lock":
        sum(range(10**15))
    elif ACTION == "speak":
        print("the bot prints")
        logging.getLogger("bot").info("the bot logs")
"""
GAMES = 800  # with the bot at the table, five shards or more


def plan_of(*specs, blocks=12, rules=None, seed=7, **fields):
    """One table of four, the last strategy filling it."""
    seats = (*range(len(specs)), *[len(specs) - 1] * (4 - len(specs)))
    variant = Variant("base", rules or load_rules(), Lineup(seats))
    return Plan("simulate", seed, entries(*specs), (variant,), blocks, **fields)


def entries(*specs):
    return tuple(EntrantRecord.of(load_entrant(spec)) for spec in specs)


def execute(plan, out=None, stop=None, workers=1, **machine):
    with Runner(Machine(workers, **machine)) as runner:
        return runner.execute(plan, out, stop)


def resume(folder, stop=None, workers=1, **options):
    with Runner(Machine(workers)) as runner:
        return runner.resume(folder, stop, **options)


def write_bot(folder, source=BOT):
    path = folder / "bot.py"
    path.write_text(source, encoding="utf-8")
    return str(path)


def stored_files(folder):
    """Every Parquet file of a run, by name."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.parquet")}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def manifest(folder):
    return json.loads((folder / "run.json").read_bytes())


def forge(folder, stored):
    """Write a manifest with a checksum that fits, as someone who knows the format could."""
    (folder / "run.json").write_text(json.dumps(stored | {"checksum": checksum(stored)}))


def wait_until(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Process:
    """Python with these arguments, in a process group of its own as a shell would start it."""

    def __init__(self, folder, *args, env=None, **popen):
        self.folder = folder
        self._files = [folder / f".{name}-{id(self)}" for name in ("out", "err")]
        environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent), **(env or {})}
        with self._files[0].open("wb") as out, self._files[1].open("wb") as err:
            self.popen = subprocess.Popen(
                [sys.executable, *map(str, args)],
                cwd=folder,
                env=environment,
                stdout=out,
                stderr=err,
                start_new_session=True,
                **{"stdin": subprocess.DEVNULL, **popen},
            )
        self._process = psutil.Process(self.popen.pid)
        self.descendants = set()

    @property
    def out(self):
        return self._files[0].read_text(encoding="utf-8")

    @property
    def err(self):
        return self._files[1].read_text(encoding="utf-8")

    def wait_for(self, condition):
        def met():
            ended = self._ended()
            assert condition() or not ended, self.err
            return condition()

        wait_until(met)
        self._ended()

    def wait(self):
        """The exit status, having checked that nothing it started lives on."""
        wait_until(self._ended)
        wait_until(lambda: not any(map(is_running, self.descendants)), 30)
        return self.popen.returncode

    def end(self):
        self._ended()
        for process in (self._process, *self.descendants):
            if is_running(process):
                process.kill()
        self.popen.wait()

    def _ended(self):
        if self.popen.poll() is None:
            self.descendants.update(self._process.children(recursive=True))
        return self.popen.returncode is not None

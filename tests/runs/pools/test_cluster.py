"""A real scheduler and real workers, all on 127.0.0.1 and without a dashboard."""

import json
import os
import random
import signal
import socket

import pytest

from tests.runs.pools.slow_link import SlowLink
from tests.runs.support import BOT, GAMES, Process, stored_files, write_bot
from tienlen_sim.runs.run import open_folder

pytest.importorskip("distributed")

SCHEDULER = (
    "-m distributed.cli.dask_scheduler --host 127.0.0.1 --port 0 --no-dashboard "
    "--dashboard-address 127.0.0.1:0 --scheduler-file scheduler.json"
)
WORKER = (
    "-m distributed.cli.dask_worker --host 127.0.0.1 --no-dashboard "
    "--dashboard-address 127.0.0.1:0 --nthreads 1 --no-nanny --local-directory ."
)


class Cluster:
    """In a folder of its own, where the client's plug-ins and runs are not."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = [Process(folder, *SCHEDULER.split())]

    @property
    def address(self):
        file = self.folder / "scheduler.json"
        self.processes[0].wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        return json.loads(file.read_text())["address"]

    def add_workers(self, count, *args, **options):
        args = *WORKER.split(), self.address, *args
        workers = [Process(self.folder, *args, **options) for _ in range(count)]
        self.processes += workers
        for worker in workers:
            worker.wait_for(lambda worker=worker: "Registered to" in worker.err)
        return workers


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.end()


def test_a_cluster_that_loses_a_worker_stores_the_files_of_a_local_run(
    cluster, command, tienlen, tmp_path
):
    (doomed,) = cluster.add_workers(1, env={"TRAP": "sleep 3000"})
    (steady,) = cluster.add_workers(1, env={"TRAP": "speak 1"})
    line = f"simulate bot.py greedy --games {GAMES} --seed 1 --json"
    run = command(f"{line} --scheduler {cluster.address} --time-limit 100 --out far")
    run.wait_for(lambda: any(tmp_path.glob("far/deals/*")))
    doomed.wait_for(lambda: doomed.descendants)
    doomed.popen.kill()
    doomed.wait()
    assert run.wait() == 0
    assert json.loads(run.out) == tienlen(*line.split(), "--workers=1", "--out=near").json()
    assert stored_files(tmp_path / "far") == stored_files(tmp_path / "near")
    assert "is gone" in run.err
    log = (tmp_path / "far" / "run.log").read_text(encoding="utf-8")
    assert "the bot logs" in log
    assert log.count("played blocks") == len(list(tmp_path.glob("far/deals/*")))
    assert steady.popen.poll() is None


def test_a_strategy_that_hangs_is_named_and_the_cluster_plays_on(cluster, tienlen, tmp_path):
    cluster.add_workers(1, env={"TRAP": "sleep 1"})
    write_bot(tmp_path)
    far = f"--scheduler={cluster.address}"
    hung = tienlen("simulate", "bot.py", "--games=1", "--time-limit=0.5", far)
    assert hung.status == 1
    assert "'bot.py' did not return a move" in hung.err
    for line in (
        "compare greedy random --until-decided --games 6k",
        "tournament greedy random --games 200",
        "effects greedy --vary chops=none --no-mixed --games 2k",
        "tune planner --against greedy --generations 2 --games 100",
    ):
        args = *line.split(), "--seed=1", "--json"
        assert tienlen(*args, far).json() == tienlen(*args, "--workers=1").json()


def test_effects_and_tuning_on_a_cluster_equal_a_local_run(cluster, tienlen):
    cluster.add_workers(1)
    for line in (
        "effects --vary chops=none --adapt --trainings 2 --train-games 20 --metric won=place=1",
        "tune planner --only tempo --generations 2",
    ):
        args = *line.split(), "--games=500", "--seed=1", "--json"
        far = tienlen(*args, f"--scheduler={cluster.address}")
        assert far.json() == tienlen(*args, "--workers=1").json()


def test_a_slow_link_brings_each_shard_once_and_a_stalled_one_is_named(
    cluster, tienlen, tmp_path, monkeypatch
):
    cluster.add_workers(1)
    line = ["simulate", "greedy", "--games=10k", "--seed=1", "--json"]
    with SlowLink(cluster.address, 300_000) as link:  # over a second for each shard
        far = tienlen(*line, f"--scheduler={link.address}", "--out=far")
    assert far.json() == tienlen(*line, "--workers=1").json()
    rows = sum(path.stat().st_size for path in tmp_path.glob("far/deals/*"))
    assert rows < link.passed["down"] < 3 * rows

    monkeypatch.setattr("tienlen_sim.runs.pools.cluster.PATIENCE_SECONDS", 3)
    with SlowLink(cluster.address, 10**8) as link:
        link.stalls_after = 100_000
        stalled = tienlen(*line, f"--scheduler={link.address}", "--out=stalled")
    assert stalled.status == 1
    assert f"{link.address} has stalled" in stalled.err
    assert "tienlen resume stalled" in stalled.err


def test_the_data_of_a_plug_in_is_sent_once_and_every_worker_plays(cluster, tienlen, tmp_path):
    cluster.add_workers(2)
    size = 12_000_000
    (tmp_path / "weights").write_bytes(random.Random(1).randbytes(size))
    write_bot(tmp_path, BOT + "from tienlen_sim import open_data\nopen_data('weights')\n")
    with SlowLink(cluster.address, 10**9) as link:
        far = f"--scheduler={link.address}"
        done = tienlen("simulate", "bot.py", "greedy", f"--games={GAMES}", far, "--out=run")
    assert done.status == 0, done.err
    assert size < link.passed["up"] < 1.2 * size
    log = (tmp_path / "run" / "run.log").read_text(encoding="utf-8")
    assert len({line.split()[3] for line in log.splitlines() if "played blocks" in line}) == 2


def test_a_worker_with_another_version_is_refused(cluster, tienlen, tmp_path):
    older = "import tienlen_sim.version as version; version.__version__ = '0.0.1'"
    cluster.add_workers(1, "--preload", older)
    message = tienlen("simulate", "--scheduler", cluster.address, "--out", "run").refusal()
    assert "has tienlen-sim 0.0.1" in message
    assert not (tmp_path / "run").exists()


def test_an_address_where_no_scheduler_listens_is_refused(tienlen, tmp_path, monkeypatch):
    monkeypatch.setattr("tienlen_sim.runs.pools.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:  # bound, so that it is nobody else's, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler answers" in tienlen("simulate", "--scheduler", address).refusal()
        assert "No Dask scheduler" in tienlen("tune", "planner", "--scheduler", address).refusal()
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_and_a_lost_scheduler_each_leave_a_run_to_resume(cluster, command, tmp_path):
    cluster.add_workers(1)
    far = f"--scheduler {cluster.address}"
    run = command(f"simulate greedy --games 100M --keep totals --out run --json {far}")
    run.wait_for(lambda: len(list(tmp_path.glob("run/totals/*"))) > 1)
    run.popen.send_signal(signal.SIGINT)
    assert run.wait() == 130
    played = json.loads(run.out)["games"]
    resumed = command(f"resume run {far}")
    resumed.wait_for(lambda: open_folder(tmp_path / "run").games > played)
    cluster.processes[0].popen.kill()
    assert resumed.wait() == 1
    assert "tienlen resume run" in resumed.err
    assert "Traceback" not in run.err + resumed.err

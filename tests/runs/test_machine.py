import pytest

from tests.runs.support import plan_of, stored_files
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.runner import Runner


def test_workers_that_started_early_play_the_run_and_no_others_start(tmp_path, monkeypatch):
    monkeypatch.setattr("tienlen_sim.runs.pools.local._MOST_WAITED_ON", 1)  # as on Windows
    plan = plan_of("greedy", blocks=20_000, shard_blocks=5_000)
    with Machine(2).head_start(games=None) as early:
        for name, machine in {"early": early, "here": Machine(1)}.items():
            with Runner(machine) as runner:
                runner.execute(plan, tmp_path / name)
    log = (tmp_path / "early" / "run.log").read_text(encoding="utf-8")
    assert [f"worker-{number}[" in log for number in (1, 2, 3)] == [True, True, False]
    assert stored_files(tmp_path / "early") == stored_files(tmp_path / "here")


def test_workers_that_started_early_end_unused():
    with Machine(2).head_start(games=None) as machine:
        pass
    assert [worker.receive() for worker in machine.started] == [None, None]


@pytest.mark.parametrize(
    ("machine", "games"), [(Machine(2), 100), (Machine(1), None), (Machine(2, "a cluster"), None)]
)
def test_no_workers_start_early_for_a_run_that_may_need_none(machine, games):
    with machine.head_start(games) as chosen:
        assert not chosen.started

import pytest

from tests.runs.support import plan_of, stored_files
from tienlen_sim.errors import BadInput
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.rounds import resume_rounds, start_rounds
from tienlen_sim.runs.run import Interrupted, open_folder
from tienlen_sim.runs.storage.commands import resume_command


def experiment(rounds, interrupt_after=None):
    """Each round's seed is the count of turns in the round before."""
    seed = rounds.plan.seed
    for number in range(3):
        run = rounds.play(plan_of("random", seed=seed, shard_blocks=4))
        seed = int(run.totals().filter(counter="turns")["value"].sum())
        if number == interrupt_after:
            raise KeyboardInterrupt
    return rounds.finish({"seed": seed})


def started(out, **options):
    with start_rounds(plan_of("random", blocks=0), Machine(1), out) as rounds:
        return experiment(rounds, **options)


def test_rounds_resume_to_the_outcome_and_files_of_an_unbroken_run(tmp_path):
    broken = tmp_path / "broken"
    with pytest.raises(Interrupted) as stopped:
        started(broken, interrupt_after=1)
    for so_far in (stopped.value.run, open_folder(broken)):
        assert (so_far.finished, len(so_far.rounds), so_far.folder) == (False, 2, broken)
    (broken / "rounds/0001/deals/04-07.parquet").unlink()
    with pytest.raises(BadInput) as refused:
        open_folder(broken).rounds  # noqa: B018
    assert str(refused.value).endswith(resume_command(broken))
    with resume_rounds(broken, Machine(1)) as rounds:
        experiment(rounds)
    whole, resumed = started(tmp_path / "whole"), open_folder(broken)
    assert resumed.finished
    assert resumed.outcome == whole.outcome == started(None).outcome
    assert stored_files(broken) == stored_files(tmp_path / "whole")
    assert (broken / "rounds/0000/run.log").read_text().count("played blocks") == 3


def test_a_stored_round_never_stands_in_for_a_different_one(tmp_path):
    started(tmp_path)
    with (
        resume_rounds(tmp_path, Machine(1)) as rounds,
        pytest.raises(BadInput, match="not the one that would be played now"),
    ):
        rounds.play(plan_of("random", seed=99, shard_blocks=4))

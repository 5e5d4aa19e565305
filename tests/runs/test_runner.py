import gc
import logging
import multiprocessing
import os
import re
import threading
import weakref
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.runs.support import (
    entries,
    execute,
    manifest,
    plan_of,
    resume,
    snapshot,
    stored_files,
    write_bot,
)
from tienlen_sim import strategy
from tienlen_sim.engine.native.cache import compiling
from tienlen_sim.errors import BadInput, StrategyFailed
from tienlen_sim.experiments.common.planning import Conditions
from tienlen_sim.experiments.simulation.ask import plan_simulation
from tienlen_sim.rules import load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan, Variant
from tienlen_sim.runs.pools.shard_player import ShardPlayer
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.run import Interrupted, open_folder
from tienlen_sim.runs.runner import Runner
from tienlen_sim.runs.seating import Lineup, Schedule
from tienlen_sim.runs.storage import folder
from tienlen_sim.runs.storage.rows import estimated_bytes

KEYS = ["variant", "bucket", "counter", "entrant", "key"]


def mixed_plan(**fields):
    """Variants whose tables, seatings and columns all differ."""
    variants = (
        Variant("four", load_rules(), Lineup((0, 1, 1, 1))),
        Variant("six", load_rules("southern"), Lineup((0, 0, 1, 1, 1, 1))),
        Variant("three", load_rules("new-orleans", deals_per_game=2), Schedule((0, 1), 3)),
    )
    return Plan("test", 3, entries("greedy", "random"), variants, **fields)


def test_one_two_and_three_workers_store_the_same_files_and_log_to_the_run(tmp_path, monkeypatch):
    start_method = multiprocessing.get_start_method(allow_none=True)
    plan = mixed_plan(blocks=175, shard_blocks=25)
    monkeypatch.setattr("tienlen_sim.runs.runner.SHORTEST_SHARD", 0)  # or it would play here
    for workers in (1, 2, 3):
        execute(plan, tmp_path / str(workers), workers=workers)
        log = (tmp_path / str(workers) / "run.log").read_text(encoding="utf-8")
        players = re.findall(r"\[(\d+)\] played blocks", log)
        assert len(players) == 7
        assert len(set(players)) == workers
        assert (str(os.getpid()) in players) == (workers == 1)
    assert len(stored_files(tmp_path / "1")) == 8
    assert stored_files(tmp_path / "1") == stored_files(tmp_path / "2")
    assert stored_files(tmp_path / "1") == stored_files(tmp_path / "3")
    assert not multiprocessing.active_children()
    assert multiprocessing.get_start_method(allow_none=True) == start_method


def test_the_size_of_shards_changes_neither_rows_nor_totals(monkeypatch):
    monkeypatch.setattr("tienlen_sim.runs.storage.totals._ROWS_AT_A_TIME", 700)
    monkeypatch.setattr("tienlen_sim.runs.execution.MERGE_EVERY", 4)
    whole, cut = (execute(mixed_plan(blocks=70, shard_blocks=n, buckets=8)) for n in (70, 5))
    assert_frame_equal(whole.deals.collect(), cut.deals.collect(), check_row_order=False)
    assert_frame_equal(whole.totals().sort(KEYS), cut.totals().sort(KEYS), rel_tol=1e-12)


def test_there_is_one_row_for_each_seat_in_each_deal():
    plan = mixed_plan(blocks=10, shard_blocks=5, shard_halvings=2)
    rows = execute(plan).deals.collect()
    assert rows.height == 10 * (4 * 5 * 4 + 6 * 5 * 6 + 2 * 2 * 3)
    assert not rows.select("game", "deal", "seat").is_duplicated().any()
    assert rows.null_count().sum_horizontal().item() == 0
    assert rows.schema["game"] == pl.Int64
    seated = rows.filter(deal=0).group_by("game", "variant", "block").agg("entrant", "strategy")
    assert sorted(seated["game"]) == list(range(120))
    for game, variant, block, entrants, names in seated.rows():
        address = plan.locate(game)
        assert (variant, block) == address[:2]
        seatings = plan.variants[variant].seating.seatings(3, range(block, block + 1))
        assert entrants == seatings[0, address.seating].tolist()
        assert names == [("greedy", "random")[entrant] for entrant in entrants]


def test_totals_are_the_sums_of_the_rows_by_bucket():
    run = execute(mixed_plan(blocks=100, shard_blocks=14, shard_halvings=3, buckets=16))
    assert run.bucket_width == 8
    groups = run.deals.group_by("variant", "entrant", bucket=pl.col("block") // 8)
    sums = groups.agg(pl.col("points", "chops").sum(), deals=pl.len()).collect()
    expected = sums.unpivot(index=["variant", "entrant", "bucket"], variable_name="counter")
    totals = run.totals().filter(pl.col("counter").is_in(["points", "chops", "deals"]))
    both = expected.cast({"variant": pl.Int32, "entrant": pl.Int32, "bucket": pl.Int32}).join(
        totals, on=KEYS[:4], how="full"
    )
    assert both.height == 3 * 2 * 13 * 3
    assert both["value"].to_list() == pytest.approx(both["value_right"].fill_null(0).to_list())


def test_keeping_totals_stores_the_same_totals_and_no_rows(tmp_path):
    with_rows = execute(mixed_plan(blocks=20, shard_blocks=3))
    run = execute(mixed_plan(blocks=20, shard_blocks=3, keep="totals"), tmp_path)
    assert_frame_equal(run.totals(), with_rows.totals(), check_exact=True)
    assert not (tmp_path / "deals").exists()
    with pytest.raises(BadInput, match="only totals"):
        run.deals  # noqa: B018


def test_a_run_of_any_length_keeps_few_files_of_totals(tmp_path, monkeypatch):
    monkeypatch.setattr("tienlen_sim.runs.execution.MERGE_EVERY", 4)
    counts = []

    def count_files(run):
        counts.append(len(list(tmp_path.glob("totals/*"))))
        return False

    execute(plan_of("greedy", blocks=20, shard_blocks=1, keep="totals"), tmp_path, count_files)
    assert max(counts) == 5
    assert [path.name for path in tmp_path.glob("totals/*")] == ["00-19.parquet"]


def test_a_plan_may_keep_just_some_counters():
    totals = execute(plan_of("greedy", counters=("points", "deals"))).totals()
    assert set(totals["counter"]) == {"points", "deals"}


def test_an_early_stop_is_at_the_same_block_for_any_workers_and_later_shards_go(tmp_path):
    plan = plan_of("greedy", "random", blocks=100_000, shard_blocks=5)
    for workers in (1, 3):
        asked = []

        def stop(run, asked=asked):
            asked.append(run.blocks)
            assert run.totals().filter(counter="games")["value"].sum() == run.games * 4
            return run.blocks > 80

        run = execute(plan, tmp_path / str(workers), stop, workers)
        assert asked == [*range(5, 81, 5), 90]
        assert (run.blocks, run.finished, run.stopped_early) == (90, True, True)
        assert pl.read_parquet(tmp_path / str(workers) / "deals")["block"].max() == 89
    assert stored_files(tmp_path / "1") == stored_files(tmp_path / "3")


def test_one_runner_plays_many_plans_on_the_same_workers(tmp_path):
    plans = [plan_of("greedy", blocks=6000, seed=seed, shard_blocks=3000) for seed in range(3)]
    with Runner(Machine(2)) as runner:
        runs = [runner.execute(plan, tmp_path / str(plan.seed)) for plan in plans]
    logs = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("*/run.log"))
    players = re.findall(r"\[(\d+)\] played blocks", logs)
    assert (len(players), len(set(players))) == (6, 2)
    assert_frame_equal(runs[2].totals(), execute(plans[2]).totals())


def test_a_run_without_a_folder_leaves_nothing_and_its_rows_outlive_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    deals = execute(plan_of("greedy", blocks=9, shard_blocks=4)).deals
    gc.collect()
    assert deals.collect().height == 9 * 20
    assert not list(tmp_path.iterdir())


def test_an_unguarded_script_may_give_workers_a_function_of_its_own(python, tmp_path):
    (tmp_path / "script.py").write_text(
        "import tienlen_sim as tl\n"
        "from tienlen_sim.runs.storage import folder\n"
        "folder.MOST_BYTES_IN_MEMORY = 0\n"
        "print('top level')\n"
        "CHOICE = 0\n"
        "@tl.strategy\n"
        "def mine(view):\n"
        "    return view.legal_moves()[CHOICE]\n"
        "print(tl.simulate([mine, 'greedy'], games=300, workers=2).deals.collect().height)\n"
    )
    (tmp_path / "scratch").mkdir()
    script = python("script.py", env={"TMPDIR": str(tmp_path / "scratch")})
    assert (script.wait(), script.out, script.err) == (0, "top level\n6000\n", "")
    assert not list((tmp_path / "scratch").iterdir())


def test_a_function_that_cannot_travel_is_refused_before_a_folder_is_made(tmp_path):
    lock = threading.Lock()

    @strategy
    def locking(view):
        with lock:
            return view.legal_moves()[0]

    with pytest.raises(BadInput, match="one worker"):
        execute(plan_of(locking), tmp_path / "run", workers=2)
    assert not (tmp_path / "run").exists()
    assert execute(plan_of(locking, blocks=2)).finished


@pytest.mark.parametrize("workers", [1, 2])
def test_what_a_strategy_prints_and_logs_arrives_and_spoils_no_json(command, tmp_path, workers):
    run = command(f"simulate bot.py --games 2 --workers {workers} --out run --json", "speak 1")
    assert run.wait() == 0
    assert run.out.startswith("{")
    assert "the bot prints" in run.err
    assert "the bot logs" in (tmp_path / "run" / "run.log").read_text(encoding="utf-8")


def test_a_run_leaves_the_applications_logging_as_it_was(tmp_path):
    root = logging.getLogger()
    before = root.level, list(root.handlers)
    execute(plan_of("greedy"), tmp_path)
    assert (root.level, root.handlers) == before


def test_progress_counts_up_to_the_games_of_the_plan():
    class Heard(Progress):
        def __init__(self):
            self.counts = []

        def start(self, done, total, folder):
            self.counts.append(done)
            self.total = total

        def advance(self, done):
            self.counts.append(done)

    execute(mixed_plan(blocks=10, shard_blocks=4), progress=(heard := Heard()))
    assert heard.counts == sorted(heard.counts)
    assert (heard.counts[0], heard.counts[-1], heard.total) == (0, 120, 120)


def test_an_interrupted_run_holds_its_leading_shards_and_resumes_to_the_same_stop(tmp_path):
    plan = plan_of("random", blocks=500, shard_blocks=8, buckets=16)

    def stop(run):
        return run.blocks >= 170

    def interrupt(run):
        if run.blocks == 144:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        execute(plan, tmp_path / "broken", interrupt)
    for so_far in (stopped.value.run, open_folder(tmp_path / "broken")):
        assert (so_far.blocks, so_far.finished) == (144, False)
        assert so_far.deals.collect().height == 144 * 20
    assert resume(tmp_path / "broken", stop).blocks == 176
    execute(plan, tmp_path / "whole", stop)
    assert stored_files(tmp_path / "broken") == stored_files(tmp_path / "whole")


def test_a_failure_without_a_folder_names_its_game_and_seed():
    @strategy
    def failing(view):
        raise ArithmeticError("no idea")

    with pytest.raises(StrategyFailed, match=r"(?s)no idea.*game 0\b.*seed=7"):
        execute(plan_of(failing))


@pytest.mark.parametrize("out", ["notes.txt", "notes.txt/run", ".", "run"])
def test_a_place_that_holds_anything_is_never_written_to(tmp_path, out):
    (tmp_path / "notes.txt").write_text("mine")
    execute(plan_of("greedy"), tmp_path / "run")
    before = snapshot(tmp_path)
    with pytest.raises(BadInput, match=r"Choose"):
        execute(plan_of("greedy"), tmp_path / out)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "machine", [{"workers": 0}, {"workers": 1.5}, {"workers": 10**6}, {"time_limit": 0}]
)
def test_impossible_workers_and_time_limits_are_refused(machine):
    with pytest.raises(BadInput):
        Machine(**machine)


def test_a_run_that_would_not_fit_the_disk_is_refused_unless_it_keeps_totals(tmp_path, monkeypatch):
    usage = folder.shutil.disk_usage(tmp_path)._replace(free=10**9)
    monkeypatch.setattr(folder.shutil, "disk_usage", lambda path: usage)
    plan = plan_of("greedy", blocks=10**9, shard_blocks=10)
    with pytest.raises(BadInput, match=r"1.0 GB free.*--keep totals"):
        execute(plan, tmp_path / "run")
    assert not (tmp_path / "run").exists()
    assert execute(replace(plan, keep="totals"), tmp_path / "run", lambda run: True).blocks == 10


@pytest.mark.parametrize("rules", ["playpendium", "southern", "new-orleans"])
def test_the_estimate_of_a_runs_size_is_a_little_high(tmp_path, rules):
    plan = plan_of("greedy", blocks=5000, rules=load_rules(rules))
    execute(plan, tmp_path)
    size = sum(path.stat().st_size for path in tmp_path.glob("deals/*"))
    assert size <= estimated_bytes(plan, plan.blocks) <= 2 * size


def test_a_folders_name_is_never_taken_for_a_pattern(tmp_path):
    run = execute(plan_of("greedy"), tmp_path / "ván [1]=*"[: -1 if os.name == "nt" else None])
    assert open_folder(run.folder).deals.collect().height == 12 * 20


def test_the_manifest_gives_back_the_plan(tmp_path):
    plan = mixed_plan(blocks=2, shard_blocks=1, options={"margin": 0.5})
    plan = replace(plan, entrants=entries(write_bot(tmp_path), "random"))
    execute(plan, tmp_path / "run")
    assert open_folder(tmp_path / "run").plan == plan
    assert manifest(tmp_path / "run")["format_version"] == 3


def test_time_spent_compiling_is_not_counted_against_a_move():
    moves_being_timed = []

    def probe(view):
        with compiling():
            moves_being_timed.append(player.pulse().move is not None)
        moves_being_timed.append(player.pulse().move is not None)
        return view.cheapest()

    player = ShardPlayer(plan_simulation([probe], Conditions("playpendium", 4, games=1, seed=1)))
    player.play(range(1))
    assert moves_being_timed[:2] == [False, True]


@pytest.mark.parametrize("on_fault", ["stop", "forfeit"])
def test_tables_beyond_those_that_are_kept_are_let_go_and_play_the_same(monkeypatch, on_fault):
    rule_sets = [load_rules("southern", price_red_two=price) for price in range(1, 6)]
    variants = tuple(Variant(str(n), each, Lineup((0,) * 4)) for n, each in enumerate(rule_sets))
    plan = replace(plan_of("champion", blocks=4, on_fault=on_fault), variants=variants)
    all_kept = ShardPlayer(plan).play(range(2, 4))

    monkeypatch.setattr("tienlen_sim.runs.pools.shard_player.KEPT_TABLES", 2)
    made, make = weakref.WeakSet(), ShardPlayer._new_batch

    def make_and_note(player, variant):
        made.add(batch := make(player, variant))
        return batch

    monkeypatch.setattr(ShardPlayer, "_new_batch", make_and_note)
    player = ShardPlayer(plan)
    player.play(range(2))
    assert player.play(range(2, 4)) == all_kept
    assert len(made) == 2

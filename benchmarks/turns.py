"""The pace of the engine alone, in this process: no start-up and no files."""

import time

from benchmarks.commands import SEED
from tienlen_sim import load_rules
from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.counting.counters import COUNTERS
from tienlen_sim.kit.loader import load_entrant

_TURNS = [counter.name for counter in COUNTERS].index("turns")


def turns_per_cpu_second(strategy: str, preset: str, players: int, seconds: float) -> float:
    """Of the first batch of games, each twice the last, that lasts at least so long."""
    batch = Batch(load_rules(preset), players, [load_entrant(strategy)])
    batch.prepare()
    seatings, games = [[[0] * players]], 1
    batch.play(SEED, 0, games, seatings, bucket_width=games, keep_rows=False)
    while True:
        games *= 2
        started = time.process_time()
        totals = batch.play(SEED, 0, games, seatings, bucket_width=games, keep_rows=False).totals
        spent = time.process_time() - started
        if spent >= seconds:
            return float(totals["value"][totals["counter"] == _TURNS].sum()) / spent

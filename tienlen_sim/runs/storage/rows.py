"""A shard as Parquet files: a row for each seat in each deal, and its totals.

Workers write these, and start sooner for not importing Polars.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.counting.counters import COUNTERS
from tienlen_sim.runs.hand_totals import HAND_COUNTERS
from tienlen_sim.runs.plan import GameAddress, OwnMetric, Plan
from tienlen_sim.runs.storage.parquet import Column, chosen, numbers, parquet_file, repeated

Columns = Mapping[str, NDArray[Any]]

WHEREABOUTS = ("variant", "block", "game", "deal", "seat", "entrant", "strategy")
_BYTES_PER_ROW = 2.6
_BYTES_PER_DIGEST = 5


def estimated_bytes(plan: Plan, blocks: int) -> int:
    """About the room that the rows of so many blocks take, a little on the high side."""
    if plan.keep == "totals":
        return 0
    per_block = plan.rows_per_block * _BYTES_PER_ROW
    if not all(entry.builtin for entry in plan.entrants):
        per_block += _BYTES_PER_DIGEST * sum(v.rows_per_block // v.players for v in plan.variants)
    return round(blocks * per_block)


def encode_rows(plan: Plan, blocks: range, played: Sequence[Columns]) -> bytes:
    """The file for the columns that each variant's batch filled: a row group for each."""
    dtypes = {name: column.dtype for columns in played for name, column in columns.items()}
    groups = []
    for variant, columns in enumerate(played):
        group = _whereabouts(plan, variant, blocks, columns["entrant"])
        rows = len(columns["entrant"])
        for name in (name for name in dtypes if name != "entrant"):
            if name in columns:
                group[name] = numbers(columns[name])
            else:  # only other variants' rules have it
                group[name] = repeated(np.zeros(1, dtypes[name]), rows)
        groups.append(_widened(group) if plan.format_version >= 3 else group)
    return parquet_file(groups)


def encode_counts(plan: Plan, counted: Sequence[Columns]) -> bytes:
    """The totals file, in order of bucket, for what each variant's batch counted."""
    totals = {name: np.concatenate([each[name] for each in counted]) for name in counted[0]}
    totals["variant"] = np.repeat(range(len(counted)), [len(each["value"]) for each in counted])
    own = [OwnMetric.counter_for(metric.name) for metric in plan.metrics]
    own += HAND_COUNTERS if plan.deals else ()
    names = np.array([counter.name for counter in COUNTERS] + own, object)
    kept = {*names} if plan.counters is None else {*plan.counters, *own, "faults"}
    if "ahead_of" in kept:  # a run of release 1.0.0 goes on with the counter that replaced it
        kept.add("outscored")
    wanted = np.array([name in kept for name in names])
    order = np.argsort(totals["bucket"], kind="stable")
    order = order[wanted[totals["counter"][order]]]

    def column(name: str, dtype: type = np.int32) -> Column:
        return numbers(totals[name][order].astype(dtype))

    group = {
        "variant": column("variant"),
        "bucket": column("bucket"),
        "counter": chosen(names, totals["counter"][order]),
        "entrant": column("entrant"),
        "key": column("key"),
        "value": column("value", np.float64),
    }
    return parquet_file([group])


def play_digest(counted: Sequence[Columns]) -> int:
    """One number for all the cards that were played."""
    index = [counter.name for counter in COUNTERS].index("play_digest")
    digests = (each["value"][each["counter"] == index] for each in counted)
    return sum(int(digest) for each in digests for digest in each.tolist()) % 2**53


def _widened(group: dict[str, Column]) -> dict[str, Column]:
    """So that no reader's arithmetic wraps. It costs no room: a row holds an index, not a value."""
    return {
        name: column._replace(values=column.values.astype(np.int64))
        if column.values.dtype.kind == "i"
        else column
        for name, column in group.items()
    }


def _whereabouts(plan: Plan, index: int, blocks: range, entrant: NDArray[Any]) -> dict[str, Column]:
    """The columns that say which seat in which deal a row is about."""
    variant = plan.variants[index]
    games, deals, seats = variant.games_per_block, variant.rules.deals_per_game, variant.players
    block = np.arange(blocks.start, blocks.stop, dtype=np.int64)
    first_game = plan.game_number(GameAddress(index, 0, 0))
    game = (block[:, None] * plan.games_per_block + first_game + np.arange(games)).ravel()
    deal, seat = np.indices((deals, seats), np.int8).reshape(2, -1)
    return {
        "variant": repeated(np.array([index], np.int64), len(entrant)),
        "block": repeated(block, variant.rows_per_block),
        "game": repeated(game, deals * seats),
        "deal": numbers(np.tile(deal, len(game))),
        "seat": numbers(np.tile(seat, len(game))),
        "entrant": numbers(entrant),
        "strategy": chosen(np.array([entry.name for entry in plan.entrants], object), entrant),
    }

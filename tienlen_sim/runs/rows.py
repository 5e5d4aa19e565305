"""A shard's rows, one for each seat in each deal, as a Parquet file."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tienlen_sim.runs.plan import GameAddress, Plan

Columns = Mapping[str, NDArray[Any]]

_BYTES_PER_ROW = 3
_BYTES_PER_DIGEST = 5


def estimated_bytes(plan: Plan, blocks: int) -> int:
    """About the room that the rows of so many blocks take, a little on the high side."""
    if plan.keep == "totals":
        return 0
    per_block = plan.rows_per_block * _BYTES_PER_ROW
    if not all(entry.builtin for entry in plan.entrants):
        per_block += _BYTES_PER_DIGEST * sum(v.rows_per_block // v.players for v in plan.variants)
    return blocks * per_block


def encode_rows(plan: Plan, blocks: range, played: Sequence[Columns]) -> bytes:
    """The file for the columns that each variant's batch filled."""
    frames = [_frame(plan, variant, blocks, columns) for variant, columns in enumerate(played)]
    file = BytesIO()
    # A column that only some variants' rules have is zero in the others.
    frame = pl.concat(frames, how="diagonal").fill_null(strategy="zero")
    frame.write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()


def _frame(plan: Plan, index: int, blocks: range, columns: Columns) -> pl.DataFrame:
    variant = plan.variants[index]
    games, deals, seats = variant.games_per_block, variant.rules.deals_per_game, variant.players
    block = np.arange(blocks.start, blocks.stop, dtype=np.int64)
    first_game = plan.game_number(GameAddress(index, 0, 0))
    game = block[:, None] * plan.games_per_block + first_game + np.arange(games)
    names = [entry.name for entry in plan.entrants]
    strategy = pl.Series(names, dtype=pl.Enum(list(dict.fromkeys(names))))
    return pl.DataFrame(
        {
            "variant": np.full(len(blocks) * variant.rows_per_block, index, np.int64),
            "block": block.repeat(variant.rows_per_block),
            "game": game.repeat(deals * seats),
            "deal": np.tile(np.arange(deals, dtype=np.int8).repeat(seats), game.size),
            "seat": np.tile(np.arange(seats, dtype=np.int8), game.size * deals),
            "entrant": columns["entrant"],
            "strategy": strategy.gather(columns["entrant"]),
            **columns,
        }
    )

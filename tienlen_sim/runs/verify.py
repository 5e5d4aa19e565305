"""Making sure that a stored run's strategies still play the games that it stored."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from tienlen_sim.errors import BadInput
from tienlen_sim.runs.forfeits import has_unrepeatable_faults
from tienlen_sim.runs.pools.base import Pool
from tienlen_sim.runs.shards import Shard
from tienlen_sim.runs.storage.manifest import MANIFEST
from tienlen_sim.runs.storage.store import Store, points_of
from tienlen_sim.runs.storage.totals import read_totals
from tienlen_sim.version import __version__

_MOST_LATER_SHARDS, _MOST_LATER_SECONDS = 7, 5


def check_repeatable(store: Store, pool: Pool) -> None:
    """Play some stored shards again, and refuse a run whose games now come out differently.

    No fingerprint covers a file that a plug-in reads without declaring it, or a library's version.
    Games with a timeout or a crash in them prove nothing.
    """
    if store.plan.forfeits and (
        store.damaged() or has_unrepeatable_faults(store.totals(store.counted_shards()))
    ):
        return
    first = store.manifest.first_digest
    digests = {} if first is None else {store.blocks_of(0): first}
    if not store.manifest.is_sealed or not all(entry.builtin for entry in store.plan.entrants):
        digests = dict(_later_digests(store)) | digests
    with closing(pool.play(iter(digests), lambda games: None)) as shards:
        for shard in shards:
            if store.plan.forfeits and has_unrepeatable_faults(read_totals(shard.totals)):
                continue
            if shard.digest != digests[shard.blocks] or not _scores_the_same(store, shard):
                raise BadInput(
                    f"The stored games of {store.folder} no longer play out as they did, and nor "
                    f"would the rest. {what_may_differ(store)}"
                )


def _later_digests(store: Store) -> Iterator[tuple[range, int]]:
    """Of as many of the latest shards as took a few seconds, so that resuming loses no more."""
    seconds, pace = 0.0, store.manifest.seconds / max(store.stored_blocks(), 1)
    for blocks, digest in islice(store.latest_digests(), _MOST_LATER_SHARDS):
        seconds += pace * len(blocks)
        if seconds > _MOST_LATER_SECONDS:
            return
        yield blocks, digest


def what_may_differ(store: Store) -> str:
    if plug_ins := dict.fromkeys(repr(e.name) for e in store.plan.entrants if not e.builtin):
        cause = (
            f"Something that {' or '.join(plug_ins)} imports or reads has changed, or it depends "
            "on more than its view, such as the random module or a global variable."
        )
    else:
        cause = f"It was played by tienlen-sim {store.manifest.version}, and this is {__version__}."
    if store.manifest.is_sealed:
        return cause
    return f"{cause} If its {MANIFEST} was edited, put back the file as it was."


def _scores_the_same(store: Store, shard: Shard) -> bool:
    """An edited price changes the points and not the cards."""
    if store.manifest.is_sealed or (then := store.points(store.shard_of(shard.blocks[0]))) is None:
        return True
    now = points_of(shard)
    return len(now) == len(then) and np.allclose(now, then)

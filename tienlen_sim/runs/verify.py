"""Making sure that a stored run's strategies still play the games that it stored."""

from tienlen_sim.errors import BadInput
from tienlen_sim.runs.pools.base import Pool
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.version import __version__


def check_repeatable(store: Store, pool: Pool) -> None:
    """Play the first shard again, and refuse a run whose games now come out differently.

    A fingerprint covers a strategy's own file, but not what that imports or reads.
    """
    manifest = store.manifest
    plug_ins = any(not entry.builtin for entry in store.plan.entrants)
    if manifest.first_digest is None or not (plug_ins or manifest.version != __version__):
        return
    (shard,) = pool.play(iter([store.blocks_of(0)]), lambda games: None)
    if shard.digest != manifest.first_digest:
        raise BadInput(
            f"The first games of {store.folder} no longer play out as they did, and nor "
            f"would the rest. {what_may_differ(store)}"
        )


def what_may_differ(store: Store) -> str:
    plug_ins = dict.fromkeys(repr(e.name) for e in store.plan.entrants if not e.builtin)
    if store.manifest.version != __version__ or not plug_ins:
        return f"It was played by tienlen-sim {store.manifest.version}, and this is {__version__}."
    return (
        f"Something that {' or '.join(plug_ins)} imports or reads has changed, or it depends on "
        "more than its view, such as the random module or a global variable."
    )

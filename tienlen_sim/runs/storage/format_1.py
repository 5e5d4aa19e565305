"""Noticing an edit to a run.json of format 1, which has no checksum, from what else was stored.

An edit that only playing can show, such as another seed, is left to `resume` and `replay`.
"""

import math
from collections import Counter
from collections.abc import Iterator

import polars as pl

from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.storage.store import Store

_BUDGET = ("population", "generations", "generation_blocks", "confirmation_blocks", "games")
_OPTIONS: dict[str, dict[str, type]] = {
    "simulate": {},
    "compare": {"margin": float, "until_decided": bool},
    "tournament": {},
    "effects": {"vary": list, "against": list, "mixed": bool, "skipped": dict},
    "tune": {"asked": dict, "parameters": list, "step": float} | dict.fromkeys(_BUDGET, int),
    "tune generation": {},
    "tune confirmation": {},
}
_SCHEMES = {"simulate": "Lineup", "compare": "Lineup", "tournament": "Schedule"}


def disagreements(store: Store) -> Iterator[str]:
    """What the manifest says that cannot be so. Take only the first: each relies on the last."""
    plan, manifest = store.plan, store.manifest
    if not _options_fit(plan):
        yield "its options or seatings are not those of its kind"
    if (manifest.stopped_at_block or 0) > plan.blocks or manifest.merged_shards > store.shard_count:
        yield "it holds more shards than it plans"
    if stray := store.stray_names():
        yield f"{stray[0]} is no shard of its plan"
    shards = store.counted_shards()
    if not shards or store.damaged():
        return
    yield from _against_totals(plan, store.blocks_in(shards), store.totals(shards))
    if plan.keep == "rows" and store.is_intact(store.rows_name(0)):
        for entrant, name in (
            store.rows([0]).select("entrant", "strategy").unique().collect().rows()
        ):
            if name != plan.entrants[entrant].name and "\\udc" not in name:
                yield f"its rows call strategy {entrant} {name!r}"


def _options_fit(plan: Plan) -> bool:
    options = plan.options
    if {key: type(value) for key, value in options.items()} != _OPTIONS.get(plan.kind):
        return False
    scheme = type(plan.variants[0].seating).__name__
    if scheme != _SCHEMES.get(plan.kind, scheme) or (plan.kind == "tune") != (plan.blocks == 0):
        return False
    if plan.kind != "tune":
        return True
    players = plan.variants[0].players
    games_a_block = (len(plan.entrants) - 1) * min(players - 1, 2) * players
    blocks = math.prod(options[key] for key in _BUDGET[:3]) + 2 * options["confirmation_blocks"]
    return (
        options["games"] == blocks * games_a_block
        and options["asked"].keys() == {"only", "hold", "free", "generations", "games"}
        and all(name in [*plan.entrants[0].values] for name in options["parameters"])
    )


def _against_totals(plan: Plan, blocks: int, totals: pl.DataFrame) -> Iterator[str]:
    def summed(counter: str, *by: str) -> dict[tuple[int, ...], float]:
        sums = totals.filter(counter=counter).group_by(by).agg(pl.col("value").sum())
        return {row[:-1]: row[-1] for row in sums.rows()}

    seats: Counter[tuple[int, int]] = Counter()
    for index, variant in enumerate(plan.variants):
        for entrant in variant.seating.seatings(plan.seed, range(1)).ravel().tolist():
            seats[index, entrant] += blocks * variant.rules.deals_per_game
    if summed("deals", "variant", "entrant") != seats:
        yield "its totals count other deals than it plans"
    if totals.select(pl.col("bucket").max()).item() != (blocks - 1) // plan.bucket_width(blocks):
        yield "its totals are in other buckets than it plans"
    points = summed("points", "variant")
    for index, variant in enumerate(plan.variants):
        deals = blocks * variant.games_per_block * variant.rules.deals_per_game
        each_deal = sum(variant.rules.for_table(variant.players).place_points)  # payments cancel
        if not math.isclose(points.get((index,), 0) / deals, each_deal, abs_tol=1e-6):
            yield "its totals hold other points than its scoring pays"

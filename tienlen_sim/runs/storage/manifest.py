"""run.json: a run's plan, and how far it has got."""

import json
import zlib
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, naming, read_text
from tienlen_sim.kit.versions import FIRST_RELEASE
from tienlen_sim.rules import rules_from_settings
from tienlen_sim.runs.plan import FORMAT_VERSION, EntrantRecord, Plan
from tienlen_sim.version import __version__

MANIFEST = "run.json"
MOST_BYTES = 100 * MB


@dataclass
class Manifest:
    plan: Plan
    version: str = __version__
    finished: bool = False
    # Where the experiment chose to stop, short of the plan's blocks.
    stopped_at_block: int | None = None
    # The game in which a strategy last failed: it can be replayed, though it is in no shard.
    failed_game: int | None = None
    seconds: float = 0.0
    # What a run of several rounds concluded.
    outcome: dict[str, Any] | None = None
    # A digest of the cards played in the first shard, which a resumed run must be able to repeat.
    first_digest: int | None = None
    # The totals of this many leading shards are in one file.
    merged_shards: int = 0
    # The stamp of every Parquet file that is part of the run.
    files: dict[str, str] = field(default_factory=dict)
    # Whether a checksum vouches for all this. Format 1 had none.
    is_sealed: bool = True

    def to_json(self) -> bytes:
        state = {name: getattr(self, name) for name in _STATE}
        stored = {"format_version": self.plan.format_version, **plan_to_json(self.plan), **state}
        stored["checksum"] = checksum(json.loads(json.dumps(stored)))  # as a reader will find it
        # A file name need not be valid Unicode; its escape is valid JSON.
        return json.dumps(stored, ensure_ascii=False, indent=1).encode(errors="backslashreplace")


_STATE = [each.name for each in fields(Manifest) if each.name not in ("plan", "is_sealed")]
_IF_ANY = ("shards_grow", "time_limit", "deals", "deal_file")
_ENTRY = [each.name for each in fields(EntrantRecord) if each.name != "loaded"]


def checksum(stored: dict[str, Any]) -> str:
    """Of what a manifest says, whatever its layout, order of keys and encoding."""
    said = {key: value for key, value in stored.items() if key != "checksum"}
    return f"{zlib.crc32(json.dumps(said, sort_keys=True).encode()):08x}"


def stamp(content: bytes) -> str:
    """A file's size and checksum."""
    return f"{len(content)} {zlib.crc32(content):08x}"


def stamped_size(file_stamp: str) -> int:
    return int(file_stamp.split()[0])


def plan_to_json(plan: Plan) -> dict[str, Any]:
    return {
        "kind": plan.kind,
        "seed": plan.seed,
        "blocks": plan.blocks,
        "games_per_block": plan.games_per_block,
        "shard_blocks": plan.shard_blocks,
        "shard_halvings": plan.shard_halvings,
        "keep": plan.keep,
        "on_fault": plan.on_fault,
        "counters": plan.counters,
        "buckets": plan.buckets,
        "options": dict(plan.options),
        **({"metrics": [*map(asdict, plan.metrics)]} if plan.metrics else {}),
        **{name: getattr(plan, name) for name in _IF_ANY if getattr(plan, name)},
        "entrants": [{name: getattr(entry, name) for name in _ENTRY} for entry in plan.entrants],
        "variants": [
            {
                "name": variant.name,
                "rules_name": variant.rules.name,
                "rules": variant.rules.settings(),
                "seating": {"scheme": type(variant.seating).__name__.lower()}
                | asdict(variant.seating),
                "shuffles": variant.shuffles,
            }
            for variant in plan.variants
        ],
    }


def read_manifest(folder: Path) -> Manifest:
    """The manifest of the run in `folder`. This executes nothing that the run stored."""
    path = folder / MANIFEST
    if not folder.is_dir():
        raise BadInput(f"There is no run folder at {folder}.")
    if not path.is_file():
        raise BadInput(f"{folder} holds no run: it has no {MANIFEST}.")
    with naming(path):
        text = read_text(path, MOST_BYTES, errors="replace")
    try:
        stored = json.loads(text)
        version = stored["format_version"]
        if version <= FORMAT_VERSION:
            return _manifest(stored)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise not_as_written(folder, f"it lacks {e}" if type(e) is KeyError else str(e)) from None
    raise BadInput(
        f"{folder} has format version {version}, from a newer release of tienlen-sim. This one "
        f"({__version__}) reads up to version {FORMAT_VERSION}: upgrade it to open the run."
    )


def not_as_written(folder: Path, cause: str) -> BadInput:
    return BadInput(
        f"{folder / MANIFEST} is damaged or was edited ({cause.rstrip('.')}). "
        "Put back the file as it was, or play the run anew."
    )


def _manifest(stored: dict[str, Any]) -> Manifest:
    is_first_format = stored["format_version"] == 1
    is_sealed = not is_first_format or "checksum" in stored
    if is_sealed and stored["checksum"] != checksum(stored):
        raise ValueError("it does not match its checksum")
    variants = [
        each | {"rules": rules_from_settings(each["rules"], each["rules_name"])}
        for each in stored["variants"]
    ]
    entrants = [*map(_from_format_1, stored["entrants"])] if is_first_format else stored["entrants"]
    parts = {name: stored[name] for name in _STATE} | {"is_sealed": is_sealed}
    version = max(stored["format_version"], 2)  # 2 only adds to 1
    parts["plan"] = stored | {"variants": variants, "entrants": entrants, "format_version": version}
    try:
        manifest = _adapter().validate_python(parts)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    if not _agrees(manifest) or manifest.plan.games_per_block != stored["games_per_block"]:
        raise ValueError("its parts do not agree")
    return manifest


@cache
def _adapter() -> TypeAdapter[Manifest]:
    adapter = TypeAdapter(Manifest)
    # Rules check themselves, and a stored entrant is never loaded.
    adapter.rebuild(_types_namespace={"Rules": Any, "Entrant": type(None)})
    return adapter


def _from_format_1(entrant: dict[str, Any]) -> dict[str, Any]:
    if not entrant["builtin"]:
        return entrant | {"files": None, "builtins": FIRST_RELEASE}
    name, colon, values = entrant["spec"].partition(":")
    return entrant | {"spec": f"{name}@1{colon}{values}", "fingerprint": f"{name}@1", "files": ()}


def _agrees(manifest: Manifest) -> bool:
    plan = manifest.plan
    tables = [each.rules.for_table(each.players) for each in plan.variants]
    return (
        min(plan.buckets, (plan.shard_blocks or 0) >> plan.shard_halvings, len(plan.variants)) > 0
        and 0 <= manifest.merged_shards <= plan.blocks
        and (manifest.stopped_at_block or 0) >= 0
        and all(deal.fits(table) for table in tables for deal in plan.deals)
        and all(len(plan.deals) in (0, table.rules.deals_per_game) for table in tables)
        and all(0 <= n < len(plan.entrants) for each in plan.variants for n in each.entrants)
        and all(stamped_size(each) >= 0 for each in manifest.files.values())
    )

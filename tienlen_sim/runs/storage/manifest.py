"""run.json: a run's plan, and how far it has got."""

import json
import zlib
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB, naming, read_text
from tienlen_sim.kit.versions import FIRST_RELEASE
from tienlen_sim.rules import rules_from_settings
from tienlen_sim.runs.plan import EntrantRecord, OwnMetric, Plan, Variant
from tienlen_sim.runs.seating import seating_from_json, seating_to_json
from tienlen_sim.version import __version__

MANIFEST = "run.json"
FORMAT_VERSION = 2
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
        stored = {"format_version": FORMAT_VERSION, **plan_to_json(self.plan), **state}
        stored["checksum"] = checksum(json.loads(json.dumps(stored)))  # as a reader will find it
        # A file name need not be valid Unicode; its escape is valid JSON.
        return json.dumps(stored, ensure_ascii=False, indent=1).encode(errors="backslashreplace")


_STATE = [each.name for each in fields(Manifest) if each.name not in ("plan", "is_sealed")]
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
        "entrants": [{name: getattr(entry, name) for name in _ENTRY} for entry in plan.entrants],
        "variants": [
            {
                "name": variant.name,
                "rules_name": variant.rules.name,
                "rules": variant.rules.settings(),
                "seating": seating_to_json(variant.seating),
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
    is_sealed = stored["format_version"] != 1 or "checksum" in stored
    if is_sealed and stored["checksum"] != checksum(stored):
        raise ValueError("it does not match its checksum")
    plan, state = _plan(stored), {name: stored[name] for name in _STATE}
    if plan.games_per_block != stored["games_per_block"]:
        raise ValueError("its seatings do not give its games_per_block")
    return _checked(Manifest(plan, **state, is_sealed=is_sealed))


def _plan(stored: dict[str, Any]) -> Plan:
    return Plan(
        kind=stored["kind"],
        seed=stored["seed"],
        entrants=tuple(_entry(each, stored["format_version"]) for each in stored["entrants"]),
        variants=tuple(
            Variant(
                each["name"],
                rules_from_settings(each["rules"], each["rules_name"]),
                seating_from_json(each["seating"]),
                each.get("shuffles", 0),
            )
            for each in stored["variants"]
        ),
        blocks=stored["blocks"],
        keep=stored["keep"],
        on_fault=stored.get("on_fault", "stop"),
        options=dict(stored["options"]),
        counters=None if stored["counters"] is None else tuple(stored["counters"]),
        buckets=stored["buckets"],
        shard_blocks=stored["shard_blocks"],
        shard_halvings=stored["shard_halvings"],
        metrics=tuple(
            OwnMetric(**each | {"columns": tuple(each["columns"])})
            for each in stored.get("metrics", ())
        ),
    )


def _entry(stored: dict[str, Any], format_version: int) -> EntrantRecord:
    if format_version == 1 and stored["builtin"]:
        name, colon, values = stored["spec"].partition(":")
        versioned = {"spec": f"{name}@1{colon}{values}", "fingerprint": f"{name}@1"}
        stored = stored | versioned | {"files": (), "builtins": ()}
    elif format_version == 1:
        stored = stored | {"files": None, "builtins": FIRST_RELEASE}
    stored = {"trained_for": None, **stored}
    entry = EntrantRecord(**{key: stored[key] for key in _ENTRY})
    files = None if entry.files is None else tuple(entry.files)
    return replace(entry, files=files, builtins=tuple(entry.builtins))


def _checked(manifest: Manifest) -> Manifest:
    """Find now what would otherwise go wrong far from here."""
    plan = manifest.plan
    counts = plan.seed, plan.blocks, manifest.merged_shards, manifest.stopped_at_block or 0
    sizes = plan.buckets, (plan.shard_blocks or 0) >> plan.shard_halvings
    if not all(type(n) is int and n >= 0 for n in counts + sizes) or 0 in sizes:
        raise ValueError("a count is out of range")
    if not plan.variants or manifest.merged_shards > plan.blocks:
        raise ValueError("its parts do not agree")
    if type(manifest.finished) is not bool or type(manifest.outcome) not in (dict, type(None)):
        raise ValueError("its progress cannot be read")
    names = [plan.kind, *(each.function_name for each in plan.entrants)]
    names += [text for each in plan.metrics for text in (each.name, each.source, *each.columns)]
    names += [each.name for each in plan.entrants] + [each.name for each in plan.variants]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("a name is not text")
    for variant in plan.variants:
        variant.rules.for_table(variant.players)
        if not set(variant.entrants) <= set(range(len(plan.entrants))):
            raise ValueError("a seat has no entrant")
    for file_stamp in manifest.files.values():
        stamped_size(file_stamp)
    manifest.seconds = float(manifest.seconds)
    return manifest

"""Keeping a copy of each plug-in, and finding the strategies of a stored run again."""

import difflib
import re
import sys
from dataclasses import replace
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.commands import bot_entrant
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.fingerprint import essence, plain_code
from tienlen_sim.kit.loader import entrant_from, load_stored
from tienlen_sim.kit.source import WEIGHTS_SUFFIX, Source, is_inside
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.text import printable

_MOST_DIFF_LINES = 12


def keep_sources(store: Store) -> None:
    for index, entrant in enumerate(store.plan.loaded_entrants()):
        if entrant.builtin or entrant.file is None:
            continue
        entry, files = store.plan.entrants[index], entrant.file.files or {}
        copies = {_copy_name(index, entry): entrant.file.text.encode()}
        copies |= {copy: files[name] for name, copy in _other_copies(index, entry).items()}
        for copy, content in copies.items():
            if store.files.state(copy) is None:
                store.files.write(copy, content)


def with_strategies(store: Store, stored_source: bool) -> Plan:
    """The stored plan with its strategies loaded, each exactly as it was when the run began.

    The run's own copies are code from whoever made the folder: they run only on request.
    A copy of a weights file holds no code.
    """
    entries = []
    for index, entry in enumerate(store.plan.entrants):
        if entry.is_bot:
            entries.append(replace(entry, loaded=_from_command(entry, is_allowed=stored_source)))
            continue
        is_only_data = (entry.path or "").lower().endswith(WEIGHTS_SUFFIX)
        find = _from_copy if (stored_source or is_only_data) and not entry.builtin else _from_origin
        entries.append(replace(entry, loaded=find(store, index, entry)))
    return replace(store.plan, entrants=tuple(entries))


def _from_command(entry: EntrantRecord, *, is_allowed: bool) -> Entrant:
    command = printable(str(entry.spec))
    if not is_allowed:
        raise BadInput(
            f"This run seats a bot, so playing it again runs this stored command:\n  {command}\n"
            "If you trust it, add --stored-source (in Python, stored_source=True)."
        )
    print(f"Running the stored command {command}", file=sys.stderr)
    return replace(bot_entrant(str(entry.spec)), name=entry.name)


def _from_origin(store: Store, index: int, entry: EntrantRecord) -> Entrant:
    copy = _read_copy(store, index, entry)
    advice = _advice(store, index, entry, has_copy=copy is not None)
    if entry.spec is None:
        raise BadInput(f"Strategy {entry.name!r} was a function given in Python. {advice}")
    # A project's folder may have moved. The fingerprint tells whether it is the same file.
    is_gone = entry.path is not None and not Path(entry.path).exists()
    spec = entry.name if is_gone else entry.spec
    if _is_in_the_run(entry.spec, store) or _is_in_the_run(spec, store):
        raise BadInput(f"Strategy {entry.name!r} is a file in the run's own folder. {advice}")
    try:
        entrant = load_stored(spec, entry.builtins)
    except BadInput as error:
        cause = f"{entry.path} is gone. " * is_gone + str(error)
        raise BadInput(f"Strategy {entry.name!r} no longer loads. {cause}\n{advice}") from None
    if not _is_unchanged(entrant, entry, copy):
        change = _difference(copy, entrant.file) if copy and entrant.file else ""
        raise BadInput(f"Strategy {entry.name!r} has changed since the run.{change}\n{advice}")
    return replace(entrant.with_values(entry.values), name=entry.name)


def _from_copy(store: Store, index: int, entry: EntrantRecord) -> Entrant:
    copy = _read_copy(store, index, entry)
    if copy is None:
        raise BadInput(f"The run holds no copy of strategy {entry.name!r}.")
    path = (store.folder or Path()) / _copy_name(index, entry)
    entrant = entrant_from(copy, entry.function_name, entry.values, entry.name)
    if not _is_unchanged(entrant, entry, copy):
        raise BadInput(f"{path} or a file that it uses has changed since the run.")
    return entrant


def _is_unchanged(entrant: Entrant, entry: EntrantRecord, copy: Source | None) -> bool:
    if entry.files is None and copy and entrant.file:
        # Release 1.0.0's fingerprints depend on Python's version. Replaying checks the helpers.
        return plain_code(copy.text) == plain_code(entrant.file.text)
    return entrant.fingerprint == entry.fingerprint


def _is_in_the_run(spec: str, store: Store) -> bool:
    file = re.match(r"(?is)(.+?\.(?:py|npz))(:|$)", spec.strip())
    if not file or not store.folder:
        return False
    return Path(file[1]).expanduser().resolve().is_relative_to(store.folder.resolve())


def _advice(store: Store, index: int, entry: EntrantRecord, *, has_copy: bool) -> str:
    if entry.builtin:
        return f"The run was played by tienlen-sim {store.manifest.version}."
    if not has_copy:
        return "The run holds no copy of its source."
    path = (store.folder or Path()) / _copy_name(index, entry)
    return f"To run the copy that the run kept, {path}, add --stored-source."


def _copy_name(index: int, entry: EntrantRecord) -> str:
    # The name comes from run.json, so it must not be able to point anywhere.
    stem = re.sub(r"[^\w-]", "_", entry.function_name)
    return f"strategies/{index}-{stem[:50]}.py"


def _other_copies(index: int, entry: EntrantRecord) -> dict[str, str]:
    """Where the run keeps each helper and data file."""
    folder = _copy_name(index, entry).removesuffix(".py")
    return {name: f"{folder}/{name}" for name in entry.files or () if is_inside(name)}


def _read_copy(store: Store, index: int, entry: EntrantRecord) -> Source | None:
    content = store.files.read(_copy_name(index, entry))
    if content is None:
        return None
    copies = {name: store.files.read(copy) for name, copy in _other_copies(index, entry).items()}
    files = {name: kept for name, kept in copies.items() if kept is not None}
    # It stands in for the original file, so that it finds what that read without declaring it.
    filename = entry.path or str((store.folder or Path()) / _copy_name(index, entry))
    return Source(content.decode(errors="replace"), filename, files, entry.builtins)


def _difference(then: Source, now: Source) -> str:
    lines = []
    if plain_code(then.text) != plain_code(now.text):
        lines = [*difflib.unified_diff(then.text.splitlines(), now.text.splitlines(), n=0)][2:]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = ["…"]
    before, after = then.files or {}, now.files or {}
    for name in before.keys() & after.keys():
        if essence(name, before[name]) != essence(name, after[name]):
            lines.append(f"{name} differs")
    return "".join(f"\n  {line.rstrip()[:200]}" for line in lines)

"""Keeping a copy of each plug-in, and finding the strategies of a stored run again."""

import difflib
import re
from dataclasses import replace
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import entrant_from_source, load_entrant
from tienlen_sim.runs.plan import Entry, Plan
from tienlen_sim.runs.storage.store import Store

_MOST_DIFF_LINES = 12


def keep_sources(store: Store) -> None:
    for index, entrant in enumerate(store.plan.loaded_entrants()):
        name = _copy_name(index, store.plan.entrants[index])
        if not entrant.builtin and entrant.source and store.files.size(name) is None:
            store.files.write(name, entrant.source.encode())


def with_strategies(store: Store, stored_source: bool) -> Plan:
    """The stored plan with its strategies loaded, each exactly as it was when the run began.

    The run's own copies are code from whoever made the folder: they run only on request.
    """
    entries = []
    for index, entry in enumerate(store.plan.entrants):
        find = _from_copy if stored_source and not entry.builtin else _from_origin
        entries.append(replace(entry, loaded=find(store, index, entry)))
    return replace(store.plan, entrants=tuple(entries))


def _from_origin(store: Store, index: int, entry: Entry) -> Entrant:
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
        entrant = load_entrant(spec)
    except BadInput as error:
        cause = f"{entry.path} is gone. " * is_gone + str(error)
        raise BadInput(f"Strategy {entry.name!r} no longer loads. {cause}\n{advice}") from None
    if entrant.fingerprint != entry.fingerprint:
        change = _difference(copy, entrant.source) if copy and entrant.source else ""
        raise BadInput(f"Strategy {entry.name!r} has changed since the run.{change}\n{advice}")
    return replace(entrant.with_values(entry.values), name=entry.name)


def _from_copy(store: Store, index: int, entry: Entry) -> Entrant:
    copy = _read_copy(store, index, entry)
    if copy is None:
        raise BadInput(f"The run holds no copy of strategy {entry.name!r}.")
    path = (store.folder or Path()) / _copy_name(index, entry)
    # It stands in for the original file, so that it finds the modules and data beside that.
    entrant = entrant_from_source(
        copy, entry.path or str(path), entry.function_name, dict(entry.values), entry.name
    )
    if entrant.fingerprint != entry.fingerprint:
        raise BadInput(f"{path} or a module that it uses has changed since the run.")
    return entrant


def _is_in_the_run(spec: str, store: Store) -> bool:
    file = re.match(r"(?is)(.+?\.py)(:|$)", spec.strip())
    if not file or not store.folder:
        return False
    return Path(file[1]).expanduser().resolve().is_relative_to(store.folder.resolve())


def _advice(store: Store, index: int, entry: Entry, *, has_copy: bool) -> str:
    if entry.builtin:
        return f"The run was played by tienlen-sim {store.manifest.version}, which can show it."
    if not has_copy:
        return "The run holds no copy of its source."
    path = (store.folder or Path()) / _copy_name(index, entry)
    return f"To run the copy that the run kept, {path}, add --stored-source."


def _copy_name(index: int, entry: Entry) -> str:
    # The name comes from run.json, so it must not be able to point anywhere.
    stem = re.sub(r"[^\w-]", "_", entry.function_name)
    return f"strategies/{index}-{stem[:50]}.py"


def _read_copy(store: Store, index: int, entry: Entry) -> str | None:
    content = store.files.read(_copy_name(index, entry))
    return None if content is None else content.decode(errors="replace")


def _difference(then: str, now: str) -> str:
    lines = list(difflib.unified_diff(then.splitlines(), now.splitlines(), n=0, lineterm=""))[2:]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = ["…"]
    return "".join(f"\n  {line[:200]}" for line in lines)

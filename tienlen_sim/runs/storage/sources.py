"""The one place that decides whether anything that a stored run names may be run.

A run's folder may come from anybody, and so may the files beside it. Built-in and installed
strategies are the user's own, and weights hold no code. A plug-in runs only if it is what the run
was played with, and the user has run it before or allows it now. A bot must be allowed each time.
"""

import sys
from dataclasses import replace
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.commands import bot_entrant
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.fingerprint import fingerprint
from tienlen_sim.kit.loader import entrant_from, load_by_name
from tienlen_sim.kit.source import Source
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.runs.storage import trust
from tienlen_sim.runs.storage.commands import whole_run
from tienlen_sim.runs.storage.copies import Copy, difference, original
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.text import printable

_IF_TRUSTED = "If you trust it, add --stored-source (in Python, stored_source=True)."


def keep_sources(store: Store) -> None:
    """Copy the plug-ins that are about to play, and note that the user has run them."""
    entrants = store.plan.loaded_entrants()
    files = {n: each.file for n, each in enumerate(entrants) if each.file and not each.builtin}
    for index, file in files.items():
        Copy(store, index).write(file)
    if store.folder:
        for file in {id(file): file for file in files.values() if not file.is_weights}.values():
            trust.remember(_identity(file))
        if any(each.command for each in entrants):
            trust.allow(whole_run(store.folder))


def with_strategies(store: Store, stored_source: bool) -> Plan:
    """The stored plan with its strategies loaded, each exactly as it was when the run began."""
    entries = tuple(
        replace(entry, loaded=_load(store, index, stored_source))
        for index, entry in enumerate(store.plan.entrants)
    )
    if stored_source and store.folder:
        trust.allow(store.folder)  # of a round, only that: the whole run may seat others
    return replace(store.plan, entrants=entries)


def load_weights(path: Path) -> Entrant:
    """A weights file. As a typed strategy, `a.py:b/0.npz` would run a.py, and `cmd:…` a bot."""
    return entrant_from(Source.read(path), None, {}, str(path))


def _load(store: Store, index: int, is_allowed: bool) -> Entrant:
    entry, copy = store.plan.entrants[index], Copy(store, index)
    if entry.is_bot:
        return _bot(entry, is_allowed)
    if entry.spec is None:
        raise BadInput(
            f"Strategy {entry.name!r} was a function given in Python. "
            "The run holds no copy of its source."
        )
    source = None
    if entry.is_file:
        source = _weights(entry, copy) if entry.is_weights else _code(entry, copy, is_allowed)
    release = f"The run was played by tienlen-sim {store.manifest.version}."
    advice = _advice(copy) if source else release
    try:
        if source:
            entrant = entrant_from(source, entry.function_name, entry.values, entry.name)
        else:
            entrant = load_by_name(entry.spec, entry.builtins).with_values(entry.values)
    except BadInput as error:
        raise BadInput(f"Strategy {entry.name!r} no longer loads. {error}\n{advice}") from None
    if entrant.fingerprint != entry.fingerprint and not (source and entry.files is None):
        raise BadInput(f"Strategy {entry.name!r} has changed since the run.\n{advice}")
    return replace(entrant, name=entry.name)


def _bot(entry: EntrantRecord, is_allowed: bool) -> Entrant:
    command = printable(str(entry.spec))
    if not is_allowed:
        raise BadInput(
            f"This run seats a bot, so playing it again runs this stored command:\n  {command}\n"
            f"{_IF_TRUSTED}"
        )
    print(f"Running the stored command {command}", file=sys.stderr)
    return replace(bot_entrant(str(entry.spec)), name=entry.name)


def _weights(entry: EntrantRecord, copy: Copy) -> Source:
    source = copy.read() if copy.mend() else original(entry)
    if source is None or not source.is_weights or not copy.played(source):
        raise BadInput(
            f"The run's copy {copy.path} is missing or damaged, and {entry.path} is no longer "
            "the file that played. Put either of them back."
        )
    return source


def _code(entry: EntrantRecord, copy: Copy, is_allowed: bool) -> Source:
    found, kept = original(entry), copy.read()
    if found and copy.played(found):
        if is_allowed or trust.is_remembered(_identity(found)):
            return found
        # The project has moved. It runs as if it had not, without whatever lies beside it now.
        if trust.is_remembered(_identity(as_before := replace(found, filename=str(entry.path)))):
            return as_before
        raise BadInput(
            f"Playing this run again runs {found.filename}, and there is no record that you have "
            f"run that file. {_IF_TRUSTED}"
        )
    if is_allowed and kept and copy.played(kept):
        return kept
    if is_allowed:
        raise BadInput(f"{copy.path} or a file that it uses has changed since the run.")
    if found is None:
        raise BadInput(
            f"Strategy {entry.name!r} no longer loads. {entry.path} is gone or cannot be read."
            f"\n{_advice(copy)}"
        )
    change = difference(kept, found) if kept else ""
    raise BadInput(f"Strategy {entry.name!r} has changed since the run.{change}\n{_advice(copy)}")


def _identity(source: Source) -> object:
    return source.filename, fingerprint(replace(source, builtins=())), list(source.files or ())


def _advice(copy: Copy) -> str:
    if copy.read() is None:
        return "The run holds no copy of its source."
    return f"To run the copy that the run kept, {copy.path}, add --stored-source."

"""A run's copies of plug-ins and weights, and their originals. Nothing here runs any of them."""

import difflib
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.files import read_bytes
from tienlen_sim.kit.fingerprint import essence, fingerprint, plain_code
from tienlen_sim.kit.local_imports import imported_files
from tienlen_sim.kit.source import MOST_DATA_BYTES, Source, file_named, is_inside
from tienlen_sim.runs.plan import EntrantRecord
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.text import printable

_MOST_DIFF_LINES = 12


class Copy:
    """What a run keeps of an entrant that is a file."""

    def __init__(self, store: Store, index: int) -> None:
        self._store, self._entry = store, store.plan.entrants[index]
        # The names come from run.json, so they must not be able to point anywhere.
        stem = re.sub(r"[^\w-]", "_", self._entry.function_name)[:50]
        self._name = f"strategies/{index}-{stem}.py"
        inside = filter(is_inside, self._entry.files or ())
        self._others = {name: f"strategies/{index}-{stem}/{name}" for name in inside}

    @property
    def path(self) -> Path:
        """For a message."""
        is_weights = self._entry.is_weights and self._others
        name = next(iter(self._others.values())) if is_weights else self._name
        return (self._store.folder or Path()) / name

    def read(self) -> Source | None:
        """It stands in for the original, so that it finds what that read without declaring it."""
        entry, text = self._entry, self._store.files.read(self._name)
        if text is None:
            return None
        found = {
            name: self._store.files.read(self._others[name])
            if name in self._others
            else _content(Path(name))
            for name in entry.files or ()
        }
        files = {name: content for name, content in found.items() if content is not None}
        return Source(text.decode(errors="replace"), str(entry.path), files, entry.builtins)

    def write(self, source: Source, *, overwrite: bool = False) -> None:
        files = source.files or {}
        contents = {self._name: source.text.encode()}
        contents |= {copy: files[name] for name, copy in self._others.items()}
        for copy, content in contents.items():
            if overwrite or self._store.files.state(copy) is None:
                self._unlink_on_the_way_to(Path(copy))
                self._store.files.write(copy, content)

    def _unlink_on_the_way_to(self, copy: Path) -> None:
        """A folder's sender chooses a copy's name and content, and with a link its place too."""
        for step in reversed(copy.parents[:-1]):
            if self._store.folder and (self._store.folder / step).is_symlink():
                (self._store.folder / step).unlink()

    def played(self, source: Source | None) -> bool:
        """Whether this is what the run was played with."""
        if source is None or self._entry.files is not None:
            return source is not None and fingerprint(source) == self._entry.fingerprint
        # Release 1.0.0's fingerprints depend on Python's version. Replaying checks the helpers.
        kept = self.read()
        return kept is not None and plain_code(kept.text) == plain_code(source.text)

    def mend(self) -> bool:
        """Put back a damaged copy from the original. False if it stays damaged."""
        if self.played(self.read()):
            return True
        if (found := original(self._entry)) and self.played(found):
            with suppress(OSError):
                self.write(found, overwrite=True)
                said = (
                    f"The run's copy {self.path} was damaged, and is mended from {found.filename}."
                )
                print(printable(said), file=sys.stderr)
                return True
        return False


def mend_copies(store: Store) -> list[Path]:
    """Returns those that cannot be mended."""
    copies = (Copy(store, n) for n, entry in enumerate(store.plan.entrants) if entry.is_file)
    return [copy.path for copy in copies if not copy.mend()]


def original(entry: EntrantRecord) -> Source | None:
    """The file where it was or, as a project's folder may have moved, by its name as typed."""
    for path in filter(None, (Path(str(entry.path)), file_named(entry.name))):
        if found := as_it_is(path, entry):
            return found
    return None


def as_it_is(path: Path, entry: EntrantRecord) -> Source | None:
    """A file with the helpers and data that it had in the run, and any that it would import now."""
    try:
        source = replace(Source.read(path), builtins=entry.builtins)
    except (BadInput, OSError, ValueError):
        return None
    folder = Path(source.filename).parent
    imported = (file.relative_to(folder).as_posix() for file in imported_files(source.text, folder))
    found = {name: _content(folder / name) for name in (*(entry.files or ()), *imported)}
    return replace(source, files={name: data for name, data in found.items() if data is not None})


def difference(then: Source, now: Source) -> str:
    lines = []
    if plain_code(then.text) != plain_code(now.text):
        lines = [*difflib.unified_diff(then.text.splitlines(), now.text.splitlines(), n=0)][2:]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = ["…"]
    before, after = then.files or {}, now.files or {}
    for name in {**before, **after}:
        if name not in before or name not in after:
            lines.append(f"{name} is {'new' if name in after else 'gone'}")
        elif essence(name, before[name]) != essence(name, after[name]):
            lines.append(f"{name} differs")
    return "".join(f"\n  {line.rstrip()[:200]}" for line in lines)


def _content(path: Path) -> bytes | None:
    with suppress(BadInput, OSError, ValueError):
        return read_bytes(path, MOST_DATA_BYTES) if path.is_file() else None
    return None

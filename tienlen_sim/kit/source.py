"""Running the file that holds a strategy, and noting all that it reads as it loads."""

import atexit
import gc
import hashlib
import linecache
import os
import re
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO, IOBase
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.files import MB, naming, read_bytes, read_text, write_whole
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.strategy import Strategy
from tienlen_sim.kit.versions import BUILTINS, NETWORKS

WEIGHTS_SUFFIX = ".npz"
MOST_CODE_BYTES = MB
MOST_DATA_BYTES = 200 * MB
IN_A_FILE = re.compile(r"(.+?\.(?:py|npz))(?::(.*))?", re.IGNORECASE | re.DOTALL)


@dataclass
class Reads:
    """What one file has read while it loaded, by itself or through strategies that it loaded."""

    module: str
    folder: Path | None
    preferred: tuple[str, ...]  # the versions that bare names of built-ins stand for
    files: dict[Path, bytes] = field(default_factory=dict)
    builtins: set[str] = field(default_factory=set)


loading: list[Reads] = []  # the innermost file last
_reads: dict[str, Reads] = {}  # by module


@dataclass(frozen=True)
class Source:
    """A strategy's file with its helpers and data: all that another machine needs of it."""

    text: str
    filename: str
    # By path from the file's folder. None until it has run: it then reads what is beside it.
    files: Mapping[str, bytes] | None = None
    builtins: tuple[str, ...] = ()  # the versions that it loads, such as planner@1

    @classmethod
    def read(cls, path: Path) -> "Source":
        if not path.is_file():
            nearby = sorted(file.name for file in path.parent.glob(f"*{path.suffix}"))
            raise unknown("strategy file", path.name, nearby)
        if path.suffix.lower() == WEIGHTS_SUFFIX:  # it is all data, which `_execute` gives code
            return cls("# Trained weights\n", str(path.resolve()))
        _read_noted(path, MOST_CODE_BYTES)
        with naming(path):
            text = read_text(path, MOST_CODE_BYTES)
        return cls(re.sub(r"\r\n?", "\n", text), str(path.resolve()))

    @property
    def is_weights(self) -> bool:
        return self.filename.lower().endswith(WEIGHTS_SUFFIX)

    def load(self, name: str | None) -> tuple[str, Strategy, "Source"]:
        """The strategy of that name, or the file's only one: its name, itself, and its source."""
        reads, name = self._run(), name or ("champion" if self.is_weights else None)
        module = sys.modules[reads.module]
        found = {key: value for key, value in vars(module).items() if isinstance(value, Strategy)}
        own = [key for key, value in found.items() if value.__module__ == module.__name__]
        file = Path(self.filename).name
        if name is not None and name not in found:
            raise unknown(f"strategy in {file}", name, own)
        if name is None and not own:
            raise BadInput(f"{file} has no strategy. Put @strategy above the function that moves.")
        if name is None and len({found[key] for key in own}) > 1:
            raise BadInput(
                f"{file} has several strategies: {', '.join(own)}. Name one, as {file}:{own[0]}."
            )
        files = {_name_from(reads.folder, path): data for path, data in reads.files.items()}
        whole = replace(self, files=files, builtins=tuple(sorted(reads.builtins)))
        return name or own[0], found[name or own[0]], whole

    def _folder(self) -> Path | None:
        """Where its helpers and data are: beside it, unless they have changed or are elsewhere."""
        folder = Path(self.filename).parent
        if not folder.is_absolute() or _is_builtin(Path(self.filename)):
            return None
        files = {name: data for name, data in (self.files or {}).items() if is_inside(name)}
        if _are_on_disk({folder / name: data for name, data in files.items()}):
            return folder
        return _unpacked(files)

    def _run(self) -> Reads:
        outer, folder = loading[-1] if loading else None, self._folder()
        preferred = self.builtins or (outer.preferred if outer else ())
        digest = hashlib.sha256(ascii((self.filename, self.text, folder, preferred)).encode())
        name = f"tienlen_strategy_{digest.hexdigest()[:16]}"
        if any(reads.module == name for reads in loading):
            raise BadInput(
                f"{self.filename} uses itself while it loads. Pass the function instead of "
                'the file, or put that call under `if __name__ == "__main__":`.'
            )
        if name not in sys.modules or not _are_on_disk(_reads[name].files):
            _reads[name] = Reads(name, folder, preferred)
            if self.is_weights:  # runs then say which versions of their code played them
                _reads[name].builtins |= {f"{each}@1" for each in NETWORKS}
            loading.append(_reads[name])
            try:
                self._execute(name, folder)
            finally:
                loading.pop()
        if outer and folder:  # a built-in is known by its version alone
            outer.files |= _reads[name].files
            outer.builtins |= _reads[name].builtins
        return _reads[name]

    def _execute(self, name: str, folder: Path | None) -> None:
        if self.is_weights:  # so that no module beside it can be imported
            folder = None
        if folder:
            atexit.unregister(flush_open_files)
            atexit.register(flush_open_files)
        for helper in local_imports.imported_files(self.text, folder) if folder else ():
            _read_noted(helper, MOST_DATA_BYTES)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.filename
        # Tracebacks quote the text that ran, even if the file has changed or is on another machine.
        text = Source.read(BUILTINS / "_trained.py").text if self.is_weights else self.text
        lines = text.splitlines(keepends=True)
        linecache.cache[self.filename] = (len(text), None, lines, self.filename)
        own = local_imports.LocalImports(folder, self.text) if folder else None
        try:
            code = compile(text, self.filename, "exec", dont_inherit=True)
            with local_imports.enforcing(own), redirect_stdout(sys.stderr):  # stdout is for results
                exec(code, vars(module))
        except BaseException as error:
            del sys.modules[name]
            if isinstance(error, KeyboardInterrupt):
                raise
            raise BadInput(self._explain(error)) from None

    def _explain(self, error: BaseException) -> str:
        if self.is_weights:
            return f"{self.filename}: {error}"
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == self.filename), None)
        reason = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == self.filename:
            line, reason = error.lineno, f"SyntaxError: {error.msg}"
        return f"{self.filename}{f', line {line}' if line else ''} cannot be loaded. {reason}"


def file_named(spec: str) -> Path | None:
    """The file in `bot.py:hoarder:risk=1`."""
    match = IN_A_FILE.fullmatch(spec.strip())
    return match and Path(os.path.expanduser(match[1]))  # noqa: PTH111  (Path's can raise)


def open_data(name: str | os.PathLike[str]) -> BinaryIO:
    """Open a data file beside your strategy's file, as a part of the strategy.

    Call it at the top of the file: `WEIGHTS = np.load(open_data("weights.npy"))`. The data is
    then kept with runs and sent to workers, and an edit to it counts as a change of the strategy.
    """
    folder = loading[-1].folder if loading else None
    if folder is None and local_imports.in_force:
        raise BadInput("Call open_data at the top of the strategy's file, not during a move.")
    if folder is None:  # a script, a notebook or an installed package
        folder = Path(sys._getframe(1).f_globals.get("__file__", "notebook")).parent
    elif not is_inside(_name_from(folder, folder / name)):
        raise BadInput(f"{os.fspath(name)!r} is outside the strategy's folder. Move it in there.")
    return BytesIO(_read_noted(folder / name, MOST_DATA_BYTES))


def flush_open_files() -> None:
    """Python's own exit may close a strategy's file before the buffer in front of it."""
    for each in gc.get_objects():
        if issubclass(type(each), IOBase):
            with suppress(Exception):
                each.flush()


def _read_noted(path: Path, limit: int) -> bytes:
    """A file's content, which becomes a part of the strategy that is loading, if one is."""
    with naming(path):
        content = read_bytes(path, limit)
    if loading and not _is_builtin(path):
        loading[-1].files[path.absolute()] = content
    return content


def _is_builtin(path: Path) -> bool:
    return path.suffix == ".py" and path.is_relative_to(BUILTINS)


def is_inside(name: str) -> bool:
    """Whether a path stays within the folder that it starts from."""
    return not Path(name).anchor and ".." not in Path(name).parts


def _name_from(folder: Path | None, path: Path) -> str:
    path = Path(os.path.normpath(path))
    return (path.relative_to(folder) if folder and path.is_relative_to(folder) else path).as_posix()


def _are_on_disk(files: Mapping[Path, bytes]) -> bool:
    try:
        return all(read_bytes(path, len(data)) == data for path, data in files.items())
    except BadInput:
        return False


def _unpacked(files: Mapping[str, bytes]) -> Path:
    """A folder in the cache that holds just these files."""
    from tienlen_sim.engine.native.cache import cache_folder

    digests = [(name, hashlib.sha256(data).hexdigest()) for name, data in sorted(files.items())]
    folder = cache_folder() / "plug-ins" / hashlib.sha256(ascii(digests).encode()).hexdigest()[:16]
    try:
        for name, data in files.items():
            if not _are_on_disk({folder / name: data}):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_whole(folder / name, data)
    except OSError as error:
        raise BadInput(f"A strategy's files cannot be put in {folder}: {error.strerror}.") from None
    return folder.resolve()

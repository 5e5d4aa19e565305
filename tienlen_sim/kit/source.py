"""Reading and running the file that holds a strategy."""

import codecs
import hashlib
import linecache
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.kit import local_imports
from tienlen_sim.kit.strategy import Strategy

MAX_FILE_BYTES = 1_000_000

# A wheel has the folder inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = _PACKAGE / "strategies"
BUILTINS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.with_name("strategies")

_running: list[str] = []
# By module: the modules of the strategies that it loaded, and their files.
_loaded_by: dict[str, dict[str, Path]] = {}


@dataclass(frozen=True)
class Source:
    """A file's text, which is all that another process needs of it."""

    text: str
    filename: str

    @classmethod
    def read(cls, path: Path) -> "Source":
        if not path.is_file():
            nearby = sorted(file.name for file in path.parent.glob("*.py"))
            raise unknown("strategy file", path.name, nearby)
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise BadInput(f"{path} is over 1 MB, the limit for a strategy file.")
            if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                data = data.decode("utf-16").encode()
            return cls(decode_source(data), str(path.resolve()))
        except OSError as error:
            raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
        except (SyntaxError, UnicodeError):
            raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None

    def strategy(self, name: str | None) -> tuple[str, Strategy]:
        """The strategy of that name, or the only one that the file defines, with its name."""
        module = self._run()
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
        return name or own[0], found[name or own[0]]

    def imported_files(self) -> list[Path]:
        return local_imports.imported_files(self.text, self._folder) if self._folder else []

    @property
    def _folder(self) -> Path | None:
        """Where the modules beside it are, if it may have any."""
        folder = Path(self.filename).parent
        return folder if folder.is_absolute() and folder != BUILTINS else None

    def _module_name(self) -> str:
        digest = hashlib.sha256(f"{self.filename}\n{self.text}".encode())
        for file in self.imported_files():
            digest.update(file.read_bytes())
        return f"tienlen_strategy_{digest.hexdigest()[:16]}"

    def _run(self) -> ModuleType:
        name = self._module_name()
        if name in _running:
            raise BadInput(
                f"{self.filename} uses itself while it loads. Pass the function instead of "
                'the file, or put that call under `if __name__ == "__main__":`.'
            )
        if _running:
            _loaded_by[_running[-1]][name] = Path(self.filename)
        if not _is_current(name):
            _running.append(name)
            _loaded_by[name] = {}
            try:
                self._execute(name)
            finally:
                _running.pop()
        return sys.modules[name]

    def _execute(self, name: str) -> None:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.filename
        # Tracebacks quote the text that ran, even if the file has changed or is on another machine.
        lines = self.text.splitlines(keepends=True)
        linecache.cache[self.filename] = (len(self.text), None, lines, self.filename)
        own = local_imports.LocalImports(self._folder, self.text) if self._folder else None
        try:
            code = compile(self.text, self.filename, "exec", dont_inherit=True)
            with local_imports.enforcing(own), redirect_stdout(sys.stderr):  # stdout is for results
                exec(code, vars(module))
        except BaseException as error:
            del sys.modules[name]
            if isinstance(error, KeyboardInterrupt):
                raise
            raise BadInput(self._explain(error)) from None

    def _explain(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == self.filename), None)
        reason = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == self.filename:
            line, reason = error.lineno, f"SyntaxError: {error.msg}"
        return f"{self.filename}{f', line {line}' if line else ''} cannot be loaded. {reason}"


def _is_current(name: str) -> bool:
    """Whether this module has been run, and no strategy that it loaded has been edited since."""
    return name in sys.modules and all(
        Source.read(path)._module_name() == inner and _is_current(inner)
        for inner, path in _loaded_by[name].items()
    )

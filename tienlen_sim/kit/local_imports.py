"""The modules beside a strategy's file, which it may import as a script would.

Two copies of a bot's folder have the same module names, and Python keeps one module for a name. So
each file gets its own, and they are in `sys.modules` only while that file loads or its strategy
moves. `sys.path` is left alone.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_NEVER = sys.stdlib_module_names | {"__main__", "tienlen_sim"}


class _FreshLoader(SourceFileLoader):
    """Keeps no bytecode, which Python would trust after an edit within the same second."""

    def path_stats(self, path: str) -> dict[str, Any]:
        raise OSError


class LocalImports:
    """One file's modules. While it is in force, it is also the first finder that imports ask."""

    def __init__(self, folder: Path, text: str) -> None:
        PathFinder.invalidate_caches()
        self.folder = folder
        named = {file.relative_to(folder).parts[0] for file in imported_files(text, folder)}
        with enforcing(None):
            self._tops = {e.stem for e in _modules_in(folder) if _wins(e, e.name in named)}
        self._imported: set[str] = set()
        self._own: dict[str, ModuleType] = {}
        self._displaced: dict[str, ModuleType] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in self._tops:
            return None
        self._imported.add(name)
        spec = PathFinder.find_spec(name, path or [str(self.folder)])
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FreshLoader(name, spec.loader.path)
        if spec and spec.submodule_search_locations:  # or it would follow `sys.path`
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec

    def _come_in(self) -> None:
        """Where two files meet at a table, this runs at every turn."""
        modules = sys.modules
        self._displaced = {}
        if not modules.keys().isdisjoint(self._tops):
            self._displaced = _modules_under(self._tops)
            for name in self._displaced:
                del modules[name]
        modules.update(self._own)
        sys.meta_path.insert(0, self)

    def _go_out(self) -> None:
        """Harmless if repeated, or if Ctrl-C cut the coming in short."""
        modules = sys.modules
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in self._imported:
            if name in modules and modules[name] is not self._displaced.get(name):
                self._own[name] = modules.pop(name)
        modules.update(self._displaced)

    def __reduce__(self) -> tuple[Any, ...]:
        return LocalImports, (self.folder, "")  # modules cannot be sent to another process


in_force: LocalImports | None = None


def enforce(imports: LocalImports | None) -> None:
    """Put these in force until others are. Call it within `enforcing`."""
    global in_force
    if imports is not in_force:
        if in_force:
            in_force._go_out()
        in_force = imports
        if imports:
            imports._come_in()


@contextmanager
def enforcing(imports: LocalImports | None) -> Iterator[None]:
    before = in_force
    enforce(imports)
    try:
        yield
    finally:
        enforce(before)


def _modules_under(tops: set[str]) -> dict[str, ModuleType]:
    found = {name: sys.modules[name] for name in tops if name in sys.modules}
    if packages := tuple(f"{name}." for name in found if hasattr(found[name], "__path__")):
        found |= {
            name: each for name, each in sys.modules.copy().items() if name.startswith(packages)
        }
    return found


def _modules_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [e for e in folder.iterdir() if e.suffix in ("", ".py") and e.stem.isidentifier()]
    return []


def _wins(entry: Path, is_imported_by_name: bool) -> bool:
    """Whether this file or folder stands in for any other module of its name."""
    if entry.stem in _NEVER:
        return False
    try:
        other = find_spec(entry.stem)
    except ValueError:
        other = None
    if other is None or other.origin is None:
        return True
    if not entry.suffix and not (entry / "__init__.py").exists():
        return False  # as in any import, a bare folder gives way
    # An unrelated file must not replace a library that the engine uses.
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(other.origin).parts)
    return is_imported_by_name or not is_installed


def imported_files(text: str, folder: Path) -> list[Path]:
    """The files in the folder that this code imports, directly or through each other."""
    found: list[Path] = []
    trees = []
    with suppress(SyntaxError, ValueError):
        trees.append(ast.parse(text))
    for tree in trees:
        for name in sorted(_imported_names(tree) - {"tienlen_sim"}):
            for file in [folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))]:
                if file not in found:
                    with suppress(OSError, SyntaxError, ValueError):
                        trees.append(ast.parse(file.read_bytes()))
                        found.append(file)
    return found


def _imported_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module.partition(".")[0])
    return names

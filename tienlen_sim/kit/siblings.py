"""The modules beside a strategy's file, which it may import as a script would.

Two copies of a bot's folder have the same module names, and Python keeps one module for a name. So
a folder's modules are put in place while its strategy loads. What that cannot settle is refused.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tienlen_sim.errors import BadInput


class Imports(NamedTuple):
    """What some code imports from its folder, directly or through those modules."""

    files: list[Path]
    names: dict[str, bool]  # and whether a function imports it, after the loading is over


_offered: list[str] = []  # the folders that we have put on sys.path
_loading: list[Path] = []  # one strategy may load another
_homes: dict[str, tuple[Path, bool]] = {}  # of each name in `Imports.names`


@contextmanager
def importable(text: str, folder: Path) -> Iterator[None]:
    """Let a file import its own folder's modules. Installed modules still come first."""
    _loading.append(folder)
    try:
        _offer(folder)
        for name, is_late in imports_of(text, folder).names.items():
            _claim(name, folder, is_late)
        yield
    finally:
        _loading.pop()
        if _loading:
            _offer(_loading[-1])


@contextmanager
def withheld() -> Iterator[None]:
    """For starting a process, which would inherit the folders without knowing them for ours."""
    before = sys.path[:]
    sys.path[:] = [entry for entry in before if entry not in _offered]
    try:
        yield
    finally:
        sys.path[:] = before


def _offer(folder: Path) -> None:
    for other in _offered:
        for name, module in list(sys.modules.items()):
            if _lies_in(Path(other), name, module):
                del sys.modules[name]
        with suppress(ValueError):
            sys.path.remove(other)
    if str(folder) not in sys.path:
        _offered[:] = dict.fromkeys([str(folder), *_offered])
    sys.path.extend(_offered)
    invalidate_caches()


def _lies_in(folder: Path, name: str, module: object) -> bool:
    top, members = name.partition(".")[0], getattr(module, "__dict__", {})
    if top == "tienlen_sim" or getattr(members.get("__spec__"), "_initializing", False):
        return False
    if members.get("__file__") is None:  # perhaps a package without __init__.py
        return "__path__" in members and (folder / top).is_dir() and not _is_installed(top)
    return str(members["__file__"]).startswith(str(folder / top))


def _claim(name: str, folder: Path, is_late: bool) -> None:
    """Refuse a name that would, now or later, give the module of another folder."""
    if _is_installed(name):
        return
    found = _place_of(name)
    if found and not found.is_relative_to(folder):
        raise BadInput(
            f"`import {name}` would find {found}, not the one beside this file. "
            "Rename one of the two, or work from another folder."
        )
    home, was_late = _homes.get(name, (folder, False))
    if home != folder and (is_late or was_late):
        raise BadInput(
            f"Both {home} and {folder} have a module {name}, and a function imports it, which "
            "could get either. Move that import to the top of its file."
        )
    _homes[name] = folder, is_late or was_late


def _place_of(name: str) -> Path | None:
    with suppress(ValueError):
        if spec := find_spec(name):
            places = [*(spec.submodule_search_locations or ()), spec.origin]
            return Path(places[0]).resolve() if places[0] else None
    return None


def _is_installed(name: str) -> bool:
    if name in sys.stdlib_module_names:
        return True
    place = _place_of(name)
    return place is not None and place.parent.name in ("site-packages", "dist-packages")


def imports_of(text: str, folder: Path) -> Imports:
    found = Imports([], {})
    trees = []
    with suppress(SyntaxError, ValueError):
        trees.append(ast.parse(text))
    for tree in trees:
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        late = set().union(*map(_imported_names, functions))
        for name in sorted(_imported_names(tree) - {"tienlen_sim"}):
            for file in [folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))]:
                with suppress(OSError, SyntaxError, ValueError):
                    if file not in found.files:
                        trees.append(ast.parse(file.read_bytes()))
                        found.files.append(file)
                    found.names[name] = found.names.get(name, False) or name in late
    return found


def _imported_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module.partition(".")[0])
    return names

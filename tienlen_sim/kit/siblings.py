"""The modules beside a strategy's file, which it may import as a script would."""

import ast
import sys
from contextlib import suppress
from pathlib import Path

_offered: list[str] = []  # the folders that we have put on sys.path


def offer(folder: Path) -> None:
    """Let this folder's modules be imported, in place of those beside other strategies.

    Two copies of a bot's folder have the same module names. Installed modules still come first.
    """
    for other in _offered:
        for name, module in list(sys.modules.items()):
            if _lies_in(Path(other), name, module):
                del sys.modules[name]
        with suppress(ValueError):
            sys.path.remove(other)
    if str(folder) not in sys.path:
        _offered[:] = dict.fromkeys([str(folder), *_offered])
    sys.path.extend(_offered)


def _lies_in(folder: Path, name: str, module: object) -> bool:
    top = name.partition(".")[0]
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and file.startswith(str(folder / top)) and top != "tienlen_sim"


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

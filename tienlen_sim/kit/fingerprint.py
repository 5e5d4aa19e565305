"""Telling whether a plug-in has been edited. Comments, layout and Python's version do not count."""

import ast
import hashlib

from tienlen_sim.kit.source import Source


def fingerprint(source: Source) -> str:
    """Changes with the file's code, its helpers, its data and the built-ins that it loads."""
    digest = hashlib.sha256(f"{plain_code(source.text)}{source.builtins}".encode())
    for name, content in (source.files or {}).items():
        digest.update(hashlib.sha256(essence(name, content)).digest())
    return digest.hexdigest()[:16]


def essence(name: str, content: bytes) -> bytes:
    """What counts of a helper or a data file."""
    return plain_code(content).encode() if name.endswith(".py") else content


def plain_code(text: str | bytes) -> str:
    try:
        return _outline(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return ascii(text)


def _outline(node: object) -> str:
    """Like `ast.dump`, without the empty fields and texts that come and go between versions."""
    if isinstance(node, ast.JoinedStr):
        return _outline([part for part in node.values if getattr(part, "value", None) != ""])
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        fields = (f"{key}={_outline(value)}" for key, value in ast.iter_fields(node) if value)
        return f"{type(node).__name__}({','.join(sorted(fields))})"
    return f"[{','.join(map(_outline, node))}]" if isinstance(node, list) else ascii(node)

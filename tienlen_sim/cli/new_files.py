"""A file that a command is asked to write is checked before the work, not after it."""

from pathlib import Path

from tienlen_sim.errors import BadInput


def check_new_file(path: Path | None, what: str, *suffixes: str) -> None:
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise BadInput(f"A {what}'s file ends in {' or '.join(suffixes)}; {path} does not.")
    if path.exists():
        raise BadInput(f"{path} already exists. Choose another name, or delete it first.")
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent} for the {what}.")

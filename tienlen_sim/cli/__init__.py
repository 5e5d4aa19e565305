"""The `tienlen` command. Each command parses, calls one library function and prints."""

import sys
from collections.abc import Sequence

from tienlen_sim.cli import process

__all__ = ["main"]


def main(args: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Without `args`, it is the whole process."""
    if args is not None:
        return _status_of(args)
    process.begin()
    status = _status_of(sys.argv[1:])
    process.end(status)
    return status


def _status_of(args: Sequence[str]) -> int:
    from tienlen_sim.cli.app import status_of  # Typer loads faster once the process is set up

    return status_of(args)

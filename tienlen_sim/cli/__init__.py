"""The `tienlen` command. Each command parses, calls one library function and prints."""

from tienlen_sim.cli.app import main

__all__ = ["main"]

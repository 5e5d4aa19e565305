"""The notice of a first run, for commands that show no progress bar."""

from tienlen_sim.cli.output import note
from tienlen_sim.engine.native.cache import on_compile


def say_when_compiling() -> None:
    on_compile(lambda: note("Compiling. This takes a while the first time, and is then kept."))

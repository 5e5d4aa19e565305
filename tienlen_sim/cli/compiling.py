"""The notice of a first run."""

from tienlen_sim.cli.output import note


def say_compiling() -> None:
    note("Compiling. This takes a while the first time, and is kept for later runs.")


def say_when_compiling() -> None:
    """For commands that show no progress."""
    from tienlen_sim.engine.native.cache import on_compile

    on_compile(say_compiling)

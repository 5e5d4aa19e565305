"""The list of commands, and how a command's end becomes an exit status."""

import atexit
import faulthandler
import gc
import io
import os
import sys
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from tienlen_sim.cli import ctrl_c
from tienlen_sim.cli.output import note
from tienlen_sim.errors import BadInput, RunFailed, unknown
from tienlen_sim.experiments.registry import KINDS
from tienlen_sim.version import __version__

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
_SECONDS_TO_END = 2

# cli/NAME.py defines NAME: a function, or a Typer of subcommands. Those modules import the
# library inside their functions, so that `--help` loads nothing but Typer.
COMMANDS = (
    *KINDS,
    "report",
    "replay",
    "review",
    "export",
    "resume",
    "odds",
    "play",
    "serve",
    "advise",
    "leaderboard",
    "rules",
    "strategies",
)


def main(args: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if args is not None:
        return _status_of(args)
    _open_closed_streams()
    _start_and_end_quickly()
    ctrl_c.make_reliable()
    os.environ["NUMBA_DISABLE_JIT"] = "0"  # the engine cannot run uncompiled
    faulthandler.enable(2, all_threads=False)  # names the line of a strategy that crashes Python
    status = _status_of(sys.argv[1:])
    _end_despite_threads(status)
    return status


def _status_of(args: Sequence[str]) -> int:
    _write_utf8()
    try:
        status = _invoke(list(args) or ["--help"])
        sys.stdout.flush()
    except BrokenPipeError:
        _flush_or_drop()  # the reader, such as `head`, has all it wants
        return DONE
    except BadInput as error:
        return _fail(str(error), BAD_INPUT)
    except typer.TyperException as error:
        return _fail(_usage_message(error), BAD_INPUT)
    except (RunFailed, OSError) as error:
        _flush_or_drop()
        return _fail(str(error), FAILED)
    except MemoryError:
        return _fail("The machine is out of memory.", FAILED)
    except (KeyboardInterrupt, typer.Abort):
        note("Interrupted.")
        return INTERRUPTED
    return status


def _invoke(args: list[str]) -> int:
    word = args[0]
    if not word.startswith("-") and word not in COMMANDS:
        raise unknown("command", word, COMMANDS)
    command = typer.main.get_command(_app([word] if word in COMMANDS else COMMANDS))
    try:
        with command.make_context("tienlen", args) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    return DONE


def _app(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_tienlen)
    for name in names:
        command = getattr(import_module(f"tienlen_sim.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tienlen {__version__}")
        raise typer.Exit


def _tienlen(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Play millions of games of Tiến Lên to compare strategies and house rules.

    Start with: tienlen simulate greedy random
    """


def _usage_message(error: typer.TyperException) -> str:
    message = error.format_message()
    context = getattr(error, "ctx", None)
    if context is None or isinstance(error, typer.BadParameter) or "\n" in message:
        return message
    stop = "" if message.endswith((".", "?")) else "."
    if "unexpected extra argument" in message:
        stop += " Put a value that has spaces, such as a list of cards, in quotes."
    return f"{message}{stop} See '{context.command_path} --help'."


def _fail(message: str, status: int) -> int:
    note(message if message.startswith("Usage:") else f"Error: {message}")
    return status


def _start_and_end_quickly() -> None:
    """For a process that is only this command. A short run is mostly imports and their teardown."""
    # Work is spread over processes, so a pool of BLAS threads in each would only sit idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The libraries make many objects that live to the end. Don't search them for garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _open_closed_streams() -> None:
    """After `>&-` there is no stream, and the next file that is opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))


def _flush_or_drop() -> None:
    """Python would complain on its last flush of output that cannot be written."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _end_despite_threads(status: int) -> None:
    """Python waits at exit for any thread or process that a strategy has left running."""
    processes = sys.modules.get("multiprocessing")
    children = processes.active_children() if processes else []
    others = [each for each in threading.enumerate() if each is not threading.main_thread()]
    if all(each.daemon for each in (*others, *children)):
        return
    _flush_or_drop()
    for child in children:
        child.terminate()
    last_resort = threading.Timer(_SECONDS_TO_END, os._exit, [status])
    last_resort.daemon = True
    last_resort.start()


def _write_utf8() -> None:
    """Suits and Vietnamese names must survive a pipe on Windows and a C locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

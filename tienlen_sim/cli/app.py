"""The list of commands, and how a command's end becomes an exit status."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from tienlen_sim.cli.output import flush_or_drop, note
from tienlen_sim.errors import BadInput, RunFailed, unknown
from tienlen_sim.experiments.registry import KINDS
from tienlen_sim.version import __version__

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

# cli/NAME.py defines NAME: a function, or a Typer of subcommands. Those modules import the
# library inside their functions, so that `--help` loads nothing but Typer.
COMMANDS = (
    *KINDS,
    "report",
    "replay",
    "review",
    "export",
    "resume",
    "rate",
    "odds",
    "play",
    "serve",
    "advise",
    "leaderboard",
    "rules",
    "strategies",
)


def status_of(args: Sequence[str]) -> int:
    """Run one command, and turn its errors into a message."""
    _write_utf8()
    try:
        status = _invoke(list(args) or ["--help"])
        sys.stdout.flush()
    except BrokenPipeError:
        flush_or_drop()  # the reader, such as `head`, has all it wants
        return DONE
    except BadInput as error:
        return _fail(str(error), BAD_INPUT)
    except typer.TyperException as error:
        return _fail(_usage_message(error), BAD_INPUT)
    except (RunFailed, OSError) as error:
        flush_or_drop()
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


def _write_utf8() -> None:
    """Suits and Vietnamese names must survive a pipe on Windows and a C locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

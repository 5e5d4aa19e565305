"""Shows a run's progress, and prints any kind of result."""

from collections.abc import Callable
from importlib import import_module

import typer
from rich.text import Text

from tienlen_sim.cli.app import INTERRUPTED
from tienlen_sim.cli.output import console, note, print_json, safe, say
from tienlen_sim.cli.progress import show_progress
from tienlen_sim.cli.screens.standings import fault_grids, hand_grids
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.registry import result_of
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.run import Interrupted
from tienlen_sim.stats.estimate import MIN_BLOCKS


def watch_and_show(
    play: Callable[[Progress], Result], *, as_json: bool, report: bool = False
) -> None:
    """Call `play(progress)` and print its result or, after Ctrl-C, the result so far."""
    try:
        with show_progress() as progress:
            result = play(progress)
    except Interrupted as stop:
        show(result_of(stop.run), as_json=as_json)
        note(f"Interrupted. To finish the run: {stop.run.resume_command}")
        raise typer.Exit(INTERRUPTED) from None
    try:
        show(result, as_json=as_json)
    finally:  # a reader such as `head` may have left
        note(f"Saved in {result.folder}")
        if report:
            from tienlen_sim.cli.report import write_and_name

            write_and_name(result)


def show(result: Result, *, as_json: bool) -> None:
    if as_json:
        print_json(result.summary())
        return
    screen, result = console(), result.labelled()
    screen.print(Text(safe(result.title), "bold"))
    screen.print(Text(safe(result.subtitle), "dim"), end="\n\n")
    if caution := result.caution():
        say(screen, caution.sentence, "yellow")
        screen.print(Text(f"  {safe(caution.command)}"), soft_wrap=True, end="\n\n")
    lead = result.findings()[bool(caution)]
    say(screen, lead, "bold cyan", end="\n\n")
    if result.blocks:
        draw = import_module(f"tienlen_sim.cli.screens.{result.kind}").draw
        parts = list(draw(result, screen.width))
        parts[1:1] = fault_grids(result.faults(), screen.width)  # beside the ranking
        parts[:0] = hand_grids(result.given_hands, screen.width)
        for part in parts:
            screen.print(part, crop=False)  # a line to be copied may be wider than the screen
            screen.line()
    for line in result.legend():
        screen.print(Text(safe(line), "dim"), soft_wrap=True)
    if result.blocks >= MIN_BLOCKS:
        screen.print(Text("± and (low–high) are 95% intervals.", "dim"))
    for caveat in result.notes():
        say(screen, caveat, "yellow")

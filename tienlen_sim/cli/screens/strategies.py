"""Strategies on the screen: the list of them, and how one fared in its check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from tienlen_sim.cli.output import console, safe
from tienlen_sim.cli.screens.grid import grids
from tienlen_sim.cli.screens.plain import plain_table
from tienlen_sim.experiments.common.wording import counted, figure

if TYPE_CHECKING:
    from tienlen_sim.experiments.checking import Check, Tryout


def show_strategies(described: Sequence[Mapping[str, Any]]) -> None:
    screen = console()
    for each in described:
        traits = ", ".join(trait for trait in ("compiled", "slow") if each[trait])
        screen.print(Text.assemble((safe(each["name"]), "bold"), (f"  {traits}".rstrip(), "dim")))
        screen.print(Padding(Text(safe(each["description"])), (0, 2), expand=False))
        if each["parameters"]:
            screen.print(Padding(_parameters(each["parameters"]), (1, 0, 0, 2), expand=False))
        screen.line()
    screen.print("Set parameters after the name: planner:hold_twos=false", style="dim")


def _parameters(parameters: Sequence[Mapping[str, Any]]) -> Table:
    headers = ("Parameter", "Default", "Range", "Meaning")
    table = plain_table(*(Column(header, overflow="fold") for header in headers))
    for each in parameters:
        low, high = ("…" if end is None else f"{end:g}" for end in (each["low"], each["high"]))
        limits = "" if low == high == "…" else f"{low} to {high}"
        default = str(each["default"]).lower() if each["type"] == "bool" else each["default"]
        table.add_row(*(Text(safe(cell)) for cell in (each["name"], default, limits, each["help"])))
    return table


def show_check(check: Check) -> None:
    screen = console()
    screen.print(Text(safe(f"Checking {check.strategy.name}"), "bold"))
    screen.print(Text(f"seed {check.seed}", "dim"), end="\n\n")
    verdicts = Table.grid(padding=(0, 2))
    for row in _verdicts(check):
        verdicts.add_row(*row)
    screen.print(verdicts)
    for table in (*_by_table(check.tables, screen.width), *_by_rival(check.matches, screen.width)):
        screen.line()
        screen.print(table)
    screen.line()
    screen.print("Figures are points per deal above par. ± is a 95% interval.", style="dim")
    if check.failures:
        first = check.failures[0]
        screen.print(f"\nThe first failure, under {first.rules} with {first.players} players:")
        screen.print(safe(first.failure), soft_wrap=True)


def _verdicts(check: Check) -> Iterator[tuple[str, Text]]:
    tables = len(check.tables) + len(check.matches)
    if check.failures:
        yield "Legal", Text(f"no: it failed at {len(check.failures)} of {tables} tables", "red")
    else:
        yield "Legal", Text(f"yes, at all {tables} tables", "green")
    if check.repeatable:
        yield "Repeatable", Text("yes: the same seed gave the same games", "green")
    elif check.repeatable is not None:
        advice = "Use view.random() for chance, and view.memory in place of global variables."
        yield "Repeatable", Text(f"no: the same seed gave other games. {advice}", "red")
    if speed := check.deals_per_second:
        rate = counted(int(float(f"{max(speed, 1):.2g}")), "deal")
        how = "compiled" if check.strategy.compiled else "in plain Python"
        yield "Speed", Text(f"{rate} a second {how}, in one seat among greedy ones")
    if beaten := [trial.rival for trial in check.matches[::2] if check.beats(trial.rival)]:
        yield "Strength", Text(f"beats {', '.join(beaten)} in both directions")
    elif not check.failures:
        yield "Strength", Text("clearly beats no built-in opponent in both directions")


def _by_table(tables: Sequence[Tryout], width: int) -> Iterator[Table]:
    sizes = dict.fromkeys(f"{trial.players} players" for trial in tables)
    presets = groupby(tables, key=lambda trial: trial.rules)
    rows = [(preset, *map(_cell, trials)) for preset, trials in presets]
    return grids([f"Among {tables[0].rival}", *sizes], rows, width)


def _by_rival(matches: Sequence[Tryout], width: int) -> Iterator[Table]:
    rivals = groupby(matches, key=lambda trial: trial.rival)
    rows = [(rival, *map(_cell, trials)) for rival, trials in rivals]
    return grids(["Opponent", "You against three", "It against three"], rows, width)


def _cell(trial: Tryout) -> str:
    if trial.failure:
        return "failed"
    if trial.repeats is False:
        return "unrepeatable"
    # A figure from too few games for an interval would be noise.
    return "legal" if trial.points.low is None else figure(trial.above_par, signed=True)

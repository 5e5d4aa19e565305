"""Draws rule sets on the terminal."""

from typing import Any

from rich.table import Column, Table
from rich.text import Text

from tienlen_sim.cli.output import console, safe
from tienlen_sim.cli.screens.plain import plain_table
from tienlen_sim.rules import SETTINGS, Rules, Seated
from tienlen_sim.rules.chops import chop_rows, chop_table
from tienlen_sim.rules.ruleset import is_combination
from tienlen_sim.rules.shapes import Shape, Twos
from tienlen_sim.rules.writing import rules_label, short_value, toml_value


def show_presets(summaries: dict[str, str]) -> None:
    table = _table("Preset", "What it is")
    for row in summaries.items():
        table.add_row(*row)
    console().print(table, "\nSee one in full with: tienlen rules show NAME")


def show_rules(rules: Rules, seated: Seated | None) -> None:
    screen = console()
    screen.print(Text(safe(rules_label(rules)), style="bold"))
    if seated:
        screen.print(_seating_sentence(seated))
    table = _table("Setting", "Value", "What it decides")
    for key, value in rules.settings().items():
        shown = "(see below)" if isinstance(value, dict) else _readable(value)
        table.add_row(key, shown, SETTINGS[key].explanation)
    table.columns[1].max_width = 14
    screen.print("", table)
    if rows := chop_rows(chop_table(rules.chops)):
        chops = _table("This play", "is chopped by")
        for target, shapes in rows:
            name = _twos_in_words(target) if isinstance(target, Twos) else str(target)
            chops.add_row(name, ", ".join(_chopper(shape, rules) for shape in shapes))
        screen.print("", chops)


def show_differences(first: str, second: str, changed: dict[str, tuple[Any, Any]]) -> None:
    if not changed:
        console().print(safe(f"{first} and {second} are the same rules."))
        return
    table = _table("Setting", safe(first), safe(second))
    for key, values in changed.items():
        table.add_row(key, *map(_readable, values))
    console().print(table)


def _table(first: str, *others: str) -> Table:
    columns = [Column(first, no_wrap=True), *(Column(name, overflow="fold") for name in others)]
    return plain_table(*columns)


def _readable(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(short_value, value)) or "none"
    return toml_value(value) if isinstance(value, dict) else short_value(value)


def _chopper(shape: Shape, rules: Rules) -> str:
    return str(shape) if is_combination(shape, rules) else f"{shape} (not playable here)"


def _twos_in_words(twos: Twos) -> str:
    return "a single 2" if twos.cards == 1 else f"{twos.cards} twos"


def _seating_sentence(seated: Seated) -> str:
    cards = f"{seated.hand_size} card{'s' * (seated.hand_size != 1)}"
    dealt = f"{seated.players} players get {cards} each from {seated.decks_in_words}."
    if seated.rules.scoring == "cards_left":
        return dealt
    return f"{dealt} Points by place: {_readable(list(seated.place_points))}."

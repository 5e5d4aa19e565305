"""What lies over the table for a moment: a list to choose from, and the help."""

from collections.abc import Sequence
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from tienlen_sim.cards import format_cards, parse_cards
from tienlen_sim.play.advice.advice import Advice
from tienlen_sim.play.game.how_to_play import HelpSection, how_to_play
from tienlen_sim.play.terminal.cards import with_red_suits
from tienlen_sim.play.terminal.panels import ACCENT, FAINT
from tienlen_sim.rules import Rules
from tienlen_sim.shell import command

HINTS_SHOWN = 6


class Dialog(ModalScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def action_close(self, answer: int | None = None) -> None:
        if self.is_active:  # a second key or click, already queued, must not close the table
            self.dismiss(answer)


class Chooser(Dialog):
    """Gives the number of the option chosen, or None. It leaves the hand in view."""

    def __init__(self, question: str, options: Sequence[str], footnote: str = "") -> None:
        super().__init__()
        self.question, self.options, self.footnote = question, options, footnote

    def compose(self) -> ComposeResult:
        options = OptionList(*map(Text, self.options))
        options.border_title = Text(self.question)
        options.border_subtitle = Text(f"{self.footnote or 'Enter chooses'} · Esc closes")
        yield options

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        self.action_close(chosen.option_index)

    def on_click(self, click: events.Click) -> None:
        if click.widget is self:
            self.action_close()


def hint_chooser(advice: Advice) -> Chooser:
    best = [(each.points, each.move) for each in advice.moves[:HINTS_SHOWN]]
    options = [f"{p.mean:z5.2f}  ({p.low:z.2f} to {p.high:z.2f})  {move}" for p, move in best]
    return Chooser("Hint: points to expect from this deal (95%)", options, "Enter selects the move")


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark", "close")]

    def __init__(self, rules: Rules, players: int) -> None:
        super().__init__()
        self.rules, self.players = rules, players

    def compose(self) -> ComposeResult:
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "How to play", "↓ for more · Esc closes"
            yield Static(self._keys())
            for section in how_to_play(self.rules.for_table(self.players), "en"):
                yield Static(_section(section))

    def on_click(self) -> None:
        self.action_close()

    def _keys(self) -> Table:
        keys = [
            ("Click, ← → Space", "Select a card, or put it back. Esc puts all back."),
            ("3…9 T J Q K A 2", "Select by rank: 5 5 is a pair, 9 T J a sequence."),
            ("Tab, Shift+Tab", "Step through the plays that you can make."),
            ("Enter, P", "Play, and pass. Enter also hurries the others."),
            ("H", "Hint: the best moves, with the points to expect."),
            *[("L, S, O", "Peek, sneak, pocket: each once a deal.")] * self.rules.cheating,
            ("PgUp PgDn, [ ]", "Scroll the moves, and the seats of a large table."),
            ("X, Ctrl+C", "Leave. The game is saved after every move."),
        ]
        table = Table.grid(padding=(0, 2))
        for key, meaning in keys:
            table.add_row(Text(key, f"bold {ACCENT}"), meaning)
        line = command("rules show", rules=self.rules)
        table.add_row(Text("All of the rules", FAINT), Text(line, FAINT))
        return table


def _section(section: HelpSection) -> Text:
    shown = [(name, format_cards(parse_cards(cards))) for name, cards in section.examples]
    if section.examples_first:
        text = " ".join([*(f"{name} {cards}." for name, cards in shown), *section.lines])
    else:
        text = " ".join([*section.lines, " · ".join(f"{cards} ({name})" for name, cards in shown)])
    return with_red_suits(Text.assemble((f"{section.title}. ", f"bold {ACCENT}"), text))

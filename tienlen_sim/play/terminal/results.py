"""The end of a game: the scores, the built-in strategies' on a daily game, and the review."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import get_current_worker

from tienlen_sim.cards import format_cards
from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.wording import figure, ordinal
from tienlen_sim.files import write_new
from tienlen_sim.play.advice.review import Mistake, review
from tienlen_sim.play.daily.editions import builtin_scores
from tienlen_sim.play.daily.scores import ranks
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.table import YOU
from tienlen_sim.play.game.written import game_as_text
from tienlen_sim.play.terminal.cards import with_red_suits
from tienlen_sim.play.terminal.controls import KeyButton
from tienlen_sim.play.terminal.panels import ACCENT, FAINT, number
from tienlen_sim.play.terminal.prompts import game_outcome, title_of

_MOST_DEALS_SHOWN = 8


class Results(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n,N", "new"), Binding("s,S", "save")]
    AUTO_FOCUS = "#sheet"

    @dataclass
    class Written(Message):
        """A part of the sheet that was slow to work out."""

        selector: str
        text: Text

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="sheet") as sheet:
            sheet.border_title = Text(game_outcome(self.session))
            sheet.border_subtitle = Text(title_of(self.session))
            yield Static(_score_sheet(self.session))
            yield Static(id="marks")
            yield Static(Text("Reviewing your decisions…", FAINT), id="review")
        with Horizontal(id="buttons"):
            yield KeyButton("New", "N")
            yield KeyButton("Save", "S")
            yield KeyButton("Exit", "X", "app.quit")

    def on_mount(self) -> None:
        self.query_one("#new", KeyButton).offer(True, "New game")
        self.query_one("#save", KeyButton).offer(True, "Save as text")
        self._look_back()

    def action_new(self) -> None:
        self.app.exit(True)

    def action_save(self) -> None:
        """Write the game to a new file in the current folder."""
        button = self.query_one("#save", KeyButton)
        if button.disabled:
            return
        names = (Path(f"tienlen-game-{number}.txt") for number in count(1))
        path = next(each for each in names if not os.path.lexists(each))
        try:
            write_new(path, game_as_text(self.session))
        except BadInput as error:
            self.notify(str(error), severity="error", markup=False)
        else:
            button.offer(False, f"Saved as {path}")

    @work(thread=True)
    def _look_back(self) -> None:
        worker, day = get_current_worker(), self.session.table.day
        if day:
            scores = ", ".join(f"{name} {number(n)}" for name, n in builtin_scores(day).items())
            self.post_message(self.Written("#marks", Text(f"In your seat: {scores}.\n")))
        mistakes = review(self.session, wanted=lambda: not worker.is_cancelled)
        self.post_message(self.Written("#review", _review_text(mistakes)))

    def on_results_written(self, written: Written) -> None:
        self.query_one(written.selector, Static).update(written.text)


def _score_sheet(session: Session) -> Table:
    seats = snapshot_of(session, YOU).seats
    places = ranks([seat.score for seat in seats])
    deals = session.points if len(session.points) <= _MOST_DEALS_SHOWN else []
    table = Table(box=None, header_style=FAINT, pad_edge=False)
    table.add_column("")
    table.add_column("", max_width=24, no_wrap=True)
    for heading in ["Total", *(f"Deal {deal}" for deal in range(1, len(deals) + 1))]:
        table.add_column(heading, justify="right")
    for index in sorted(range(len(seats)), key=places.__getitem__):
        seat = seats[index]
        table.add_row(
            ordinal(places[index]),
            Text.assemble(f"{seat.name} ", (seat.strategy, FAINT)),
            Text(number(seat.score), "bold"),
            *(number(points[index]) for points in deals),
            style=f"bold {ACCENT}" if index == YOU else "",
        )
    return table


def _review_text(mistakes: Sequence[Mistake]) -> Text:
    if not mistakes:
        return Text("The review finds no decision that clearly cost you points.", "bold")
    text = Text.assemble(("Your costliest decisions, on what you could see", f"bold {ACCENT}"))
    for rank, mistake in enumerate(mistakes, 1):
        facing = f"against {mistake.pile}" if mistake.pile else "on the lead"
        left = ", ".join(map(str, mistake.cards_left))
        made = f"played {mistake.made}" if mistake.made else "passed"
        better = f"play {mistake.better}" if mistake.better else "pass"
        text.append(f"\n{rank}. Deal {mistake.deal}, {facing}, you {made}.\n", "bold")
        text.append(f"   Better by {figure(mistake.cost, decimals=2)} points: {better}.\n")
        text.append(f"   You held {format_cards(mistake.hand)}; the others {left}.", FAINT)
    return with_red_suits(text)

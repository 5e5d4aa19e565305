"""The table as it is drawn: where everything lies on the screen."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import Snapshot, snapshot_of
from tienlen_sim.play.game.table import YOU
from tienlen_sim.play.terminal import panels
from tienlen_sim.play.terminal.cards import CardRow, Hand, with_red_suits
from tienlen_sim.play.terminal.controls import KeyButton
from tienlen_sim.play.terminal.prompts import Proposal, pile_caption, prompt_of, title_of
from tienlen_sim.play.terminal.selection import Selection

CHEAT_KEYS = {"peek": "L", "sneak": "S", "pocket": "O"}

_FEWEST_ROWS = 6  # of the seats, with their heading, on a screen of 24


class Pane(VerticalScroll, can_focus=False):
    """Scrolls with the wheel, and leaves the arrow keys to the hand."""


class Felt(Vertical):
    def __init__(self, selection: Selection, *, cheating: bool) -> None:
        super().__init__()
        self.selection, self.cheating = selection, cheating

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Static(id="title")
            yield KeyButton("Help", "?")
            yield KeyButton("Exit", "X", "app.quit")
        with Horizontal(id="middle"):
            with Vertical(id="left"):
                yield Pane(Static(id="seats"), Static(id="notes"), id="seats-pane")
                yield CardRow(id="pile")
            with Pane(id="story-pane") as pane:
                pane.border_title = "Moves"
                yield Static(id="story")
        with Horizontal(id="turn"):
            yield Static(id="prompt")
            yield Static(id="clock")
        yield Hand(self.selection)
        yield Static(id="choice")
        with Horizontal(id="buttons"):
            yield KeyButton("Play", "Enter")
            yield KeyButton("Pass", "P")
            yield KeyButton("Hint", "H")
            for cheat, key in CHEAT_KEYS.items() if self.cheating else ():
                yield KeyButton(cheat.capitalize(), key, f"screen.cheat('{cheat}')")

    def show(self, session: Session) -> None:
        snapshot = snapshot_of(session, YOU)
        self.selection.hold(snapshot.hand)
        self.set_class(snapshot.seats[YOU].to_move, "your-turn")
        self._write("#title", Text.assemble(("Tiến Lên", "bold"), f" · {title_of(session)}"))
        self._write("#prompt", with_red_suits(Text(prompt_of(session))))
        self._show_seats(snapshot)
        self.query_one("#story", Static).update(panels.story_table(snapshot))
        self.query_one("#story-pane").anchor()
        pile = self.query_one("#pile", CardRow)
        pile.border_title = Text(f"Pile: {pile_caption(session)}")
        pile.show(snapshot.pile)

    def show_choice(self, choice: Proposal, otherwise: str) -> None:
        """Draw the hand, and under it what the selection makes or, without one, a reminder."""
        self.query_one(Hand).show(self.selection.hand)
        line = Text(choice.line, "bold" if choice.move else "")
        self._write("#choice", with_red_suits(line or Text(otherwise, panels.FAINT)))

    def show_clock(self, seconds: int | None) -> None:
        self.query_one("#clock").display = seconds is not None
        self._write("#clock", Text(f"Auto-knock in {seconds} s"))

    def offer(self, button: str, enabled: bool, words: str = "") -> None:
        self.query_one(f"#{button}", KeyButton).offer(enabled, words)

    def turn_pages(self, of: str, pages: int) -> None:
        pane = self.query_one(f"#{of}-pane")
        pane.scroll_relative(y=pages * pane.size.height, animate=False)

    def _show_seats(self, snapshot: Snapshot) -> None:
        pane, notes = self.query_one("#seats-pane"), self.query_one("#notes", Static)
        pane.border_title = f"Deal {snapshot.deal} of {snapshot.deals}"
        abreast = 1 if len(snapshot.seats) < max(pane.size.height, _FEWEST_ROWS) else 2
        seats = (
            panels.seats_table(snapshot) if abreast == 1 else panels.crowded_seats_table(snapshot)
        )
        self.query_one("#seats", Static).update(seats)
        notes.update(text := panels.seat_notes(snapshot))
        notes.display = bool(text)
        # At a crowded table, follow the turn.
        row = next((row for row, seat in enumerate(snapshot.seats) if seat.to_move), YOU) // abreast
        self.call_after_refresh(lambda: pane.scroll_to(y=row + 3 - pane.size.height, animate=False))

    def _write(self, selector: str, text: Text) -> None:
        self.query_one(selector, Static).update(text, layout=False)

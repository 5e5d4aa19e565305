"""The Textual application around one session."""

import asyncio
import signal
import time
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from tienlen_sim.errors import RunFailed
from tienlen_sim.play.game.flow import Clock, Flow
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.terminal.panels import ACCENT, FAINT
from tienlen_sim.play.terminal.screen import TableScreen

_FELT = Theme(
    name="felt",
    primary=ACCENT,
    foreground="#f2f5ef",
    background="#0f3a28",
    surface="#0a281b",
    panel="#0a281b",
    variables={"faint": FAINT},
)


class TableApp(App[bool | Exception]):
    """Its result is true if the player asks for another game, or the error that closed it."""

    TITLE = "Tiến Lên"
    CSS_PATH = "table.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("x,X,ctrl+c", "quit", priority=True)]

    def __init__(self, session: Session, pace: float = 0, clock: Clock = time.monotonic) -> None:
        super().__init__()
        self.register_theme(_FELT)
        self.theme = _FELT.name
        self.table = TableScreen(Flow(session, pace, clock))

    def on_mount(self) -> None:
        self.push_screen(self.table)


def play_in_terminal(session: Session, pace: float) -> bool:
    """Show the game until the player leaves it. True if they ask for another."""
    app = TableApp(session, pace)
    terminated = False

    def terminate(*_: object) -> None:
        nonlocal terminated
        terminated = True
        asyncio.get_running_loop().call_soon_threadsafe(app.exit)

    async def run() -> bool | Exception | None:
        # Dying at once would leave the terminal in mouse mode, and on the other screen.
        usual = signal.signal(signal.SIGTERM, terminate)
        try:
            return await app.run_async()
        finally:
            signal.signal(signal.SIGTERM, usual)

    result = asyncio.run(run())
    if terminated:
        signal.raise_signal(signal.SIGTERM)
    if isinstance(result, Exception):
        raise result
    if app.return_code:
        raise RunFailed("The table closed unexpectedly. The game is saved.")
    return bool(result)

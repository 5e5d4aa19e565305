"""A finished game in the text that `review`, `advise --deal` and `simulate --deal` read."""

from collections.abc import Sequence

from tienlen_sim.deals.writing import write_deals
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.table import YOU


def game_as_text(session: Session, names: Sequence[str] = ()) -> str:
    """It shows every hand. A seat that `names` leaves blank has the table's name for it."""
    table = session.table
    given = names or [table.player, *[""] * (table.players - 1)]
    usual = ["South" if table.seats[YOU] else table.seat_names[YOU], *table.seat_names[1:]]
    seats = [name or default for name, default in zip(given, usual, strict=True)]
    comments = [f"The daily game of {table.day}"] if table.day else []
    return write_deals(table.rules, session.records(), seats, comments).text

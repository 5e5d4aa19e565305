"""The seats and the story of the deal, as text."""

from rich.table import Table
from rich.text import Text

from tienlen_sim.cards import format_cards
from tienlen_sim.experiments.common.wording import ordinal
from tienlen_sim.play.game.snapshot import SeatSnapshot, Snapshot
from tienlen_sim.play.terminal.cards import with_red_suits
from tienlen_sim.play.terminal.narration import describe

ACCENT = "#ffd76a"
FAINT = "#9dbfae"

_LINES_KEPT = 200
_SHORT_HAND = 2


def number(points: float, *, signed: bool = False) -> str:
    return f"{round(points, 2):{'+' if signed else ''}zg}"


def seats_table(snapshot: Snapshot) -> Table:
    drinking = snapshot.seats[0].shots is not None
    table = Table(box=None, expand=True, padding=(0, 0, 0, 1), pad_edge=False, header_style=FAINT)
    table.add_column("", ratio=1, no_wrap=True)
    table.add_column("Cards", justify="right")
    table.add_column("", min_width=8, no_wrap=True)
    for heading in ["Score", *["Shots"] * drinking]:
        table.add_column(heading, justify="right")
    for seat in snapshot.seats:
        name = Text.assemble(f"{'▶' if seat.to_move else ' '} {seat.name} ", (seat.strategy, FAINT))
        cards = Text(str(seat.cards), f"bold {ACCENT}" if 0 < seat.cards <= _SHORT_HAND else "")
        counts = [number(seat.score), *[str(seat.shots)] * drinking]
        style = f"bold {ACCENT}" if seat.to_move else ""
        table.add_row(name, cards, _standing(seat), *counts, style=style)
    return table


def crowded_seats_table(snapshot: Snapshot) -> Text:
    """The seats two abreast, with less said of each."""
    heading = _brief_row("", "Left", "", "Pts", None if snapshot.seats[0].shots is None else "Shot")
    cells = [Text(heading, FAINT)] * 2
    cells += [_brief_seat(index, seat) for index, seat in enumerate(snapshot.seats)]
    rows = [Text(" │").join(cells[left : left + 2]) for left in range(0, len(cells), 2)]
    return Text("\n", no_wrap=True).join(rows)


def _brief_seat(index: int, seat: SeatSnapshot) -> Text:
    standing = ordinal(seat.place) if seat.place else "pass" * seat.passed
    name = f"{'▶' * seat.to_move}{index or seat.name}"
    row = _brief_row(name, seat.cards, standing, number(round(seat.score, 1)), seat.shots)
    return Text(row, f"bold {ACCENT}" if seat.to_move else "")


def _brief_row(name: str, cards: object, standing: str, score: str, shots: object) -> str:
    end = f"{score:>8}" if shots is None else f"{score:>4}{shots!s:>5}"
    return f"{name:>4}{cards!s:>4}{standing:>5}{end}"


def _standing(seat: SeatSnapshot) -> Text:
    if seat.place:
        return Text(f" {ordinal(seat.place)} {number(seat.points, signed=True)}", "bold")
    return Text(" passed" if seat.passed else "", FAINT)


def seat_notes(snapshot: Snapshot) -> Text:
    """The glass, and what a peek showed."""
    lines = [f"{seat.name}: {format_cards(seat.peeked)}" for seat in snapshot.seats if seat.peeked]
    if snapshot.glass is not None:
        stations = "─".join("●" if at == snapshot.glass else "○" for at in range(-2, 3))
        lines.append(f"  Shot glass: You {stations} {snapshot.seats[1].name}")
    return with_red_suits(Text("\n".join(lines)))


def story_table(snapshot: Snapshot) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True, min_width=max(len(seat.name) for seat in snapshot.seats))
    table.add_column()
    names = [seat.name for seat in snapshot.seats]
    for event in snapshot.story[-_LINES_KEPT:]:
        if event["type"] == "cleared":
            table.add_row(Text("──", FAINT), Text("new pile", FAINT))
        else:
            style = {"play": "", "pass": FAINT}.get(event["type"], f"bold {ACCENT}")
            words = with_red_suits(Text(describe(event, names), style))
            table.add_row(Text(names[event["seat"]], style), words)
    return table

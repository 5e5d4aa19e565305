"""All that one seat may see at one moment."""

from dataclasses import dataclass

from tienlen_sim.kit.view import View
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.story import Record, tell
from tienlen_sim.text import printable


@dataclass(frozen=True)
class SeatSnapshot:
    name: str
    strategy: str
    cards: int
    to_move: bool
    passed: bool
    place: int  # 0 while it is in
    points: float  # in this deal
    score: float  # in the game, this deal included
    shots: int | None  # None where the rules have none
    peeked: tuple[int, ...]


@dataclass(frozen=True)
class Snapshot:
    deal: int  # from 1
    deals: int
    seats: tuple[SeatSnapshot, ...]
    hand: tuple[int, ...]
    pile: tuple[int, ...]
    glass: int | None  # stations from the middle toward seat 1, at a table of two
    story: tuple[Record, ...]


def snapshot_of(session: Session, viewer: int) -> Snapshot:
    view, table = session.view_of(viewer), session.table
    return Snapshot(
        deal=view.deal + 1,
        deals=table.rules.deals_per_game,
        seats=tuple(_seat(session, view, seat) for seat in range(table.players)),
        hand=tuple(view.hand),
        pile=tuple(view.pile.cards),
        glass=session.game.glass if table.rules.shots and table.players == 2 else None,
        story=tuple(tell(session.record, view)),
    )


def card_to_open_with(view: View) -> int | None:
    """The card that the lead of the seat to move must include, if any."""
    is_free = not view.leading or view.is_legal(view.move(view.hand.highest))
    return None if is_free else view.hand.lowest


def _seat(session: Session, view: View, seat: int) -> SeatSnapshot:
    table, passed = session.table, view.has_passed(seat) and not view.over
    entrant = table.seats[seat]
    # A person who has passed is offered the turn only when holding a chop, which is a secret.
    in_secret = passed and seat != view.seat and entrant is None
    return SeatSnapshot(
        name=table.seat_names[seat],
        strategy=printable(entrant.name) if entrant else "",
        cards=view.cards_left(seat),
        to_move=session.game.turn == seat and not in_secret,
        passed=passed,
        place=view.place(seat),
        points=view.points(seat),
        score=view.score(seat) + (0 if view.over else view.points(seat)),
        shots=view.shots(seat) if table.rules.shots else None,
        peeked=() if view.over else tuple(view.peeked(seat)),
    )

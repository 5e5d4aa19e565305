"""The pause in which people who have passed may still chop.

The engine offers a locked-out seat the turn only if it holds a chop, so to wait for that seat
would tell the others what it holds. Among people, the table waits whenever a seat *might* hold
one, for all that the others know. The pause is as long, and looks the same, either way.
"""

from dataclasses import dataclass, field

from tienlen_sim.drivers.positions.refusals import shape_of
from tienlen_sim.engine.cardset import FIRST_TWO
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.state import State, is_among
from tienlen_sim.play.game.session import Session
from tienlen_sim.rules.chops import chop_table
from tienlen_sim.rules.shapes import SHAPES


@dataclass
class ChopWindow:
    seats: list[int]  # the people who are asked, all at once, in the order of play
    shown: Session  # stands just after the last move, whereas the real game may have run on
    answers: dict[int, Move] = field(default_factory=dict)

    def awaits(self, seat: int) -> bool:
        """Whether the seat holds a chop, and has not yet answered. Only it may be told."""
        is_asked = seat in self.seats and seat not in self.answers
        return is_asked and any(self.shown.view_of(seat).cheapest_moves())

    def shown_to(self, seat: int) -> Session:
        self.shown.view_of(seat)._state.turn = seat if seat in self.seats else self.seats[0]
        return self.shown


def chop_window(session: Session) -> ChopWindow | None:
    """The pause that follows the last move, if any. It depends only on what everyone has seen."""
    *deals, moves = session.moves
    if not _may_be_needed(session, moves):
        return None
    shown = session.earlier([*deals, moves[: session.last_shown]])
    state = shown.view_of(0)._state
    # Make the move with nobody to be skipped, so that the engine stops at the very next seat.
    locked_out, state.passed, state.rules.blunder_chance = state.passed, 0, 0.0
    shown.game.step(moves[session.last_shown])
    if shown.game.deal_over or not state.pile_width:
        return None
    state.passed |= locked_out
    fewest = _fewest_cards_that_chop(state)
    seats = [
        seat
        for seat in _locked_out_next(state)
        if seat in session.table.people and len(state.seats[seat].hand) >= fewest
    ]
    return ChopWindow(seats, shown) if seats else None


def _may_be_needed(session: Session, moves: list[Move]) -> bool:
    """A quick test that rules most moves out, as the full one plays the game again."""
    rules, plays = session.table.rules, [move.cards for move in moves if move.cards]
    if len(session.table.people) < 2 or not (plays and rules.pass_locks_out):
        return False
    shape, table = shape_of(session.view_of(0), plays[-1]), chop_table(rules.chops)
    is_listed = shape in table or any(shape in bombs for bombs in table.values())
    return is_listed or plays[-1].lowest >= FIRST_TWO


def _fewest_cards_that_chop(state: State) -> float:
    over_chop = (state.chopped_seat != NOBODY) << state.pile_shape
    allowed = (state.pile_choppers | over_chop) & state.rules.chops_after_pass & state.rules.shapes
    sizes = (shape.width * shape.ranks for bit, shape in enumerate(SHAPES) if allowed >> bit & 1)
    return min(sizes, default=float("inf"))


def _locked_out_next(state: State) -> list[int]:
    """Those whom the turn may reach before it reaches a seat that is sure to take it."""
    seats, players = [], state.rules.players
    for seat in (step % players for step in range(state.turn, state.turn + players)):
        if is_among(state.waiting & state.passed, seat):
            seats.append(seat)
        elif is_among(state.waiting & ~state.unsteady, seat):
            break
    return seats

"""Compiling ahead of a game, so that the screen never freezes in the middle of one."""

from tienlen_sim.drivers.positions.move_values import appraise
from tienlen_sim.drivers.positions.refusals import shape_of
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import snapshot_of
from tienlen_sim.play.game.table import YOU, free_table
from tienlen_sim.rules import load_rules


def warm_up(decks: int) -> None:
    """Play a round at a spare table, asking all that the screen asks. Code depends on the decks."""
    session = Session(free_table(load_rules(decks=decks), ["planner"], seed=0))
    view = session.view_of(YOU)
    while not (session.person_to_move and view.pile):
        if session.person_to_move:
            session.make(YOU, view.cheapest())
        else:
            session.advance()
    snapshot_of(session, YOU)
    session.plays(YOU)
    shape_of(view, view.move(cards_of([view.hand.lowest])).cards)
    view.is_chop(view.cheapest())
    playable = [move for move in view.legal_moves() if view.is_legal(move)]
    appraise(view, playable, guesses=1, seed=0)

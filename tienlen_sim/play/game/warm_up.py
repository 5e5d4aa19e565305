"""Compiling ahead of a game, so that the screen never freezes in the middle of one."""

from tienlen_sim.drivers.advice import appraise
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import proposal_of, snapshot_of
from tienlen_sim.play.game.table import free_table
from tienlen_sim.rules import load_rules


def warm_up(decks: int) -> None:
    """Play a round at a spare table, asking all that the screen asks. Code depends on the decks."""
    session = Session(free_table(load_rules(decks=decks), ["planner"], seed=0))
    while not (session.your_turn and session.view.pile):
        if session.your_turn:
            session.make(session.knock_move())
        else:
            session.advance()
    view = session.view
    snapshot_of(session)
    proposal_of(session, [view.hand.lowest])
    view.is_chop(view.cheapest())
    playable = [move for move in view.legal_moves() if view.is_legal(move)]
    appraise(view, playable, guesses=1, seed=0)

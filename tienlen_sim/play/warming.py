"""Compiling ahead of a game, so that the screen never freezes in the middle of one."""

from tienlen_sim.drivers.advice import appraise
from tienlen_sim.play.sight import choice_of, sight_of
from tienlen_sim.play.sitting import Sitting
from tienlen_sim.play.table import free_table
from tienlen_sim.rules import load_rules


def warm_up(decks: int) -> None:
    """Play a round at a spare table, asking all that the screen asks. Code depends on the decks."""
    sitting = Sitting(free_table(load_rules(decks=decks), ["planner"], seed=0))
    while not (sitting.your_turn and sitting.view.pile):
        if sitting.your_turn:
            sitting.make(sitting.knock_move())
        else:
            sitting.advance()
    view = sitting.view
    sight_of(sitting)
    choice_of(sitting, [view.hand.lowest])
    view.is_chop(view.cheapest())
    playable = [move for move in view.legal_moves() if view.is_legal(move)]
    appraise(view, playable, guesses=1, seed=0)

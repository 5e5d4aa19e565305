"""`champion`, made to follow one tip: it takes its best move among those that the tip allows."""

from typing import Annotated

from tienlen_sim import TWO, Move, Param, View, strategy
from tienlen_sim.learning.policy import ranked_moves
from tienlen_sim.learning.shipped import fitting_model

# By the name of planner's switch. The other two tips are ways of thinking, and forbid no move.
IMPOSED = {
    "low_first": "Every lead holds its lowest card",
    "shed_singles": "With over half its hand left, it leads a lone single below a jack if it can",
    "keep_bombs": "It never breaks up a bomb",
    "hold_twos": "It plays no 2 while over half its hand is left",
    "pass_to_keep": "It answers only with a play that leaves fewer plays to shed",
    "block_short_hand": "Against one or two cards, it answers a single with its highest card",
    "lead_combinations": "Against one card, it leads several if it can",
    "end_from_top": "Against one card, any single that it leads is its highest",
}
LOW_FIRST, SHED_SINGLES, KEEP_BOMBS, HOLD_TWOS, PASS_TO_KEEP, BLOCK, COMBINE, FROM_TOP = range(8)
JACK, HALF_A_HAND = 8, 6


@strategy(compiled=True)
def obedient(view: View, tip: Annotated[int, Param(0, 7, "Its number in IMPOSED")] = 0) -> Move:
    """Play as champion does, within a tip. No tip stops it from going out."""
    ranked = ranked_moves(view, fitting_model(view))
    for move, _ in ranked:
        if move.size == len(view.hand) or allows(view, move, tip):
            return move
    return ranked[0][0]


def allows(view: View, move: Move, tip: int) -> bool:
    is_early = len(view.hand) > HALF_A_HAND
    is_highest = move.size == 1 and move.rank == view.hand.highest.rank
    if tip == KEEP_BOMBS:
        return not move or not view.breaks_bomb(move)
    if tip == HOLD_TWOS:
        return not (is_early and move.cards.count(TWO))
    if not view.leading:
        if tip == PASS_TO_KEEP and move:
            return len(view.split(view.hand - move.cards)) < len(view.split(view.hand))
        return tip != BLOCK or view.fewest_cards > 2 or view.pile.size > 1 or is_highest
    if tip == LOW_FIRST:
        return move.cards.lowest.rank == view.hand.lowest.rank
    if tip == SHED_SINGLES and is_early:
        is_lone = len(view.split(view.hand).loose.of_rank(move.rank)) == 1
        return move.size == 1 and move.rank < JACK and is_lone
    if view.fewest_cards == 1 and move.size == 1:
        return tip != COMBINE and (tip != FROM_TOP or is_highest)
    return True

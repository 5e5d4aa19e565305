"""A view as numbers, and a number as a move. Trained policies need both to stay as they are.

The sizes are the same under all rules and at every table.
"""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.cards import DECK_SIZE, RANKS
from tienlen_sim.engine.cardset import Cards
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS
from tienlen_sim.rules.shapes import MAX_HAND, SHAPES

# Action 0 is the pass. Then, for each shape, comes each card that can be its highest.
_ACTION_OF = {(0, 0, -1): 0} | {
    play: action
    for action, play in enumerate(
        ((*shape, top) for shape in SHAPES for top in range(4 * (shape.ranks - 1), DECK_SIZE)), 1
    )
}
ACTIONS = len(_ACTION_OF)

_OF_THE_TABLE, _OF_AN_OPPONENT = 5, 4
_FIRST_OPPONENT = 3 * DECK_SIZE + len(RANKS) + _OF_THE_TABLE
FEATURES = _FIRST_OPPONENT + _OF_AN_OPPONENT * (MAX_PLAYERS - 1)


def observe(view: View) -> dict[str, NDArray[Any]]:
    """The `observation` and `action_mask` that `pettingzoo_env` gives the seat of this view."""
    setup, pile, seat, players = view._state.rules, view.pile, view.seat, view.players
    decks, hand_size = -(-setup.deck_size // DECK_SIZE), setup.cards_each
    cards = _counts(view.hand, view.unseen, pile.cards) / decks
    numbers = [
        *(view.leading, pile.width / MAX_HAND, pile.length / len(RANKS)),
        *(view.cards_left(seat) / hand_size, view.has_passed(seat)),
    ]
    for other in (*range(seat + 1, players), *range(seat)):
        numbers += [view.place(other) == 0, view.cards_left(other) / hand_size]
        numbers += [view.has_passed(other), view.pile_owner == other]
    known = np.concatenate([cards.ravel(), cards[0].reshape(-1, 4).mean(axis=1), numbers])
    observation, mask = np.zeros(FEATURES, np.float32), np.zeros(ACTIONS, np.int8)
    observation[: len(known)] = known
    mask[list(_moves_by_action(view))] = 1
    return {"observation": observation, "action_mask": mask}


def action_move(view: View, action: int) -> Move:
    """The move that an action of `pettingzoo_env` stands for in this view."""
    move = _moves_by_action(view).get(operator.index(action))
    if move is None:
        raise BadInput(f"Action {action} is not legal here. Choose one that the action_mask has.")
    return move


def _moves_by_action(view: View) -> dict[int, Move]:
    """Of the plays with one shape and top card, the first listed, which has the lowest suits."""
    moves = view.legal_moves() if view._state.turn == view.seat else []
    return {
        _ACTION_OF[move.width, move.length, int(move.top) if move else -1]: move
        for move in reversed(moves)
    }


def _counts(*sets: Cards) -> NDArray[np.int64]:
    words = np.array([[each._ones, each._twos, each._fours, each._eights] for each in sets])
    bits = words[:, :, None] >> np.arange(DECK_SIZE) & 1
    counts: NDArray[np.int64] = (bits << np.arange(4)[:, None]).sum(axis=1)
    return counts

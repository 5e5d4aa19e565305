from typing import Annotated

from tienlen_sim import Move, Param, View, load_strategy, strategy

planner = load_strategy("planner@1")


@strategy(compiled=True)
def cheater(
    view: View,
    peek: Annotated[bool, Param(help="Look at a short hand, and lead what it cannot beat")] = True,
    sneak: Annotated[bool, Param(help="Shed the lowest lone card under a play")] = True,
    pocket: Annotated[bool, Param(help="Pocket the lowest lone card")] = True,
) -> Move:
    """Play as `planner`, and use each cheat once a deal where the rules have cheating."""
    move = planner(view)
    if not view.rules.cheating:
        return move
    rival = shortest_opponent(view)
    if peek and view.leading and view.cards_left(rival) <= 3 and view.is_legal(view.peek(rival)):
        return view.peek(rival)
    if view.leading:
        move = lead_past(view, move, rival)
    for play in view.split(view.hand - move.cards):
        if play.size == 1 and not play.is_twos:
            if sneak and move and view.is_legal(view.sneak(move, play.top)):
                return view.sneak(move, play.top)
            if pocket and view.is_legal(view.pocket(play.top)):
                return view.pocket(play.top)
            break
    return move


def shortest_opponent(view: View) -> int:
    for seat in range(view.players):
        if seat != view.seat and view.cards_left(seat) == view.fewest_cards:
            return seat
    return view.seat


def lead_past(view: View, move: Move, rival: int) -> Move:
    """Another lead, if the hand that was peeked at would go out on this one."""
    seen = view.move(view.peeked(rival))
    if not goes_out_on(seen, move):
        return move
    for play in view.split(view.hand):
        if not goes_out_on(seen, play) and view.is_legal(play):
            return play
    return move


def goes_out_on(hand: Move, play: Move) -> bool:
    same_shape = hand.size == play.size and hand.length == play.length and hand.width == play.width
    return same_shape and hand.top > play.top

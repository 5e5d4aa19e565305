"""Peeking, sneaking and pocketing, under the `cheating` rule."""

from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import faces, single
from tienlen_sim.engine.legality import judge_play
from tienlen_sim.engine.move import PEEK, POCKET, SNEAK, Move, action_of, subject_of
from tienlen_sim.engine.native.functions import compiled
from tienlen_sim.engine.native.machine import lowest_bit
from tienlen_sim.engine.shots import drink
from tienlen_sim.engine.state import State, happens, is_among, note


@compiled
def judge_cheat(state: State, seat: int, move: Move) -> int:
    """CHEATED, or for a sneak the kind of its play, if the seat may try this; else a refusal."""
    action, subject, hand = action_of(move), subject_of(move), state.seats[seat].hand
    if not PEEK <= action <= POCKET:
        return codes.NOT_A_MOVE
    if not state.rules.cheating:
        return codes.NO_CHEATING
    if state.seats[seat].cheats_used >> action & 1:
        return codes.CHEAT_USED
    if action == SNEAK:
        if not hand.holds(move.cards) or subject not in hand - move.cards:
            return codes.NOT_IN_HAND
        kind, is_all = judge_play(state, seat, move.cards), len(hand) == move.size + 1
        is_barred = state.rules.twos_cannot_finish and move.is_twos and is_all
        return codes.ENDS_ON_TWOS if kind >= 0 and is_barred else kind
    if is_among(state.passed, seat):
        return codes.LOCKED_OUT
    if action == PEEK:
        is_opponent = 0 <= subject < state.rules.players and subject != seat
        return codes.CHEATED if is_opponent else codes.NO_SUCH_OPPONENT
    if subject not in hand:
        return codes.NOT_IN_HAND
    rest = hand - single(subject)
    return codes.CARD_MUST_STAY if not rest or state.must_include & ~faces(rest) else codes.CHEATED


@compiled
def try_cheat(state: State, seat: int, move: Move) -> None:
    """Carry out the secret part of a legal cheat, unless it is caught."""
    action, subject, cheater = action_of(move), subject_of(move), state.seats[seat]
    cheater.cheats_used |= 1 << action
    caught = happens(state, state.rules.catch_chance)
    if action == PEEK:
        note(state, codes.PEEKED, seat, subject).flag = caught
    else:
        kind = codes.SNEAKED if action == SNEAK else codes.POCKETED
        note(state, kind, seat, detail=subject).flag = caught
    if caught:
        if state.rules.shots:
            drink(state, seat, codes.FOR_CHEATING)
    elif action == PEEK:
        cheater.peeked_seat, cheater.peeked_hand = subject, state.seats[subject].hand
        cheater.peeked_turn = state.turn_count
    else:
        cheater.hand -= single(subject)
        cheater.hidden += single(subject)
        if action == POCKET:
            cheater.pocket = subject


@compiled
def empty_pockets(state: State) -> None:
    """Each seat that pocketed a card in the last deal trades its lowest card for it."""
    players = state.rules.players
    for seat in range(players):
        cheater = state.seats[seat]
        wanted, cheater.pocket = cheater.pocket, codes.NO_CARD
        if wanted == codes.NO_CARD or wanted in cheater.hand:
            continue
        given, holder = lowest_bit(faces(cheater.hand)), codes.NOBODY
        for step in range(1, players):
            other = state.seats[(seat + step) % players]
            if wanted in other.hand:
                other.hand = other.hand - single(wanted) + single(given)
                holder = (seat + step) % players
                break
        cheater.hand = cheater.hand - single(given) + single(wanted)
        note(state, codes.SWAPPED, seat, holder, wanted).amount = given

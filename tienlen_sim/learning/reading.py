"""Guessing hidden hands that fit how their seats have played.

The reader scores a hand by how much likelier it makes a seat's moves so far, as a logarithm. A
guess starts as a fair deal of the unseen cards. Hands then trade cards by Metropolis's rule, which
draws it toward the deals that explain the play, each as often as it deserves.
"""

from tienlen_sim.engine import chance
from tienlen_sim.engine.cardset import NO_CARDS, Cards, only, single
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import lowest_bit, on_stack
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.native.vectors import Wide
from tienlen_sim.engine.state import is_among
from tienlen_sim.kit.guess import Guess, dealt_out, movable_cards
from tienlen_sim.kit.view import View
from tienlen_sim.learning.eager_rivals import ruled_out
from tienlen_sim.learning.features import describe_conduct, describe_holding, new_features
from tienlen_sim.learning.network import READER, Model, add_rows, output, second_layer, sum_rows
from tienlen_sim.rules import MAX_PLAYERS

_RULED_OUT_CARD = -5.0


class Suspect(Struct):
    """A rival's hand, or the cards that were set aside."""

    conduct: Wide  # the reader's first layer, for the seat's moves alone
    seat: int  # -1 for the cards set aside
    is_eager: bool
    ruled_out: int  # the cards that it cannot hold, if it is eager
    hand: Cards
    score: float


class Reading(Struct):
    """What the guesses of one turn share."""

    count: int
    suspects: Array[Suspect] = inline(MAX_PLAYERS)


new_reading = on_stack(Reading)


@compiled
def read_table(view: View, model: Model, reading: Reading, eager: int = 0) -> None:
    """The seats in the mask `eager` are judged by their habits, and not by the reader."""
    state, features = view._state, new_features()
    rivals, reading.count = state.still_in & ~(1 << view.seat), 0
    while rivals:
        suspect = reading.suspects[reading.count]
        suspect.seat = lowest_bit(rivals)
        describe_conduct(state, suspect.seat, features)
        suspect.conduct = sum_rows(model.networks[READER], features)
        suspect.is_eager = is_among(eager, suspect.seat)
        suspect.ruled_out = ruled_out(state, suspect.seat)[0]
        reading.count += 1
        rivals &= rivals - 1
    if state.rules.deck_size > state.rules.players * state.rules.cards_each:
        reading.suspects[reading.count].seat = -1
        reading.count += 1


@compiled
def fit_guess(view: View, model: Model, reading: Reading, guess: Guess, trades: int) -> None:
    """Try so many trades. Until another guess is used, this one then deals the better hands."""
    if reading.count < 2 or not view._state.turn_count:
        return
    guessed, movable = dealt_out(guess), movable_cards(guess)
    set_aside = movable
    for seat in range(view.players):
        set_aside -= NO_CARDS if seat == view.seat else guessed.seats[seat].hand
    for index in range(reading.count):
        suspect = reading.suspects[index]
        suspect.hand = guessed.seats[suspect.seat].hand if suspect.seat >= 0 else set_aside
        suspect.score = _score(view, model, suspect, suspect.hand)
    for trade in range(trades):
        _try_trade(view, model, reading, movable, chance.branch(guess._key, trade))
    for index in range(reading.count):
        if reading.suspects[index].seat >= 0:
            guessed.seats[reading.suspects[index].seat].hand = reading.suspects[index].hand


@inlined
def _try_trade(view: View, model: Model, reading: Reading, movable: Cards, luck: int) -> None:
    one = chance.below(luck, reading.count)
    other = chance.below(luck << 32, reading.count - 1)
    left, right = reading.suspects[one], reading.suspects[other + (other >= one)]
    luck = chance.scramble(luck)
    given, taken = _any_card(left.hand, luck), _any_card(right.hand, luck << 32)
    if given not in movable or taken not in movable:
        return
    left_hand = left.hand - single(given) + single(taken)
    right_hand = right.hand - single(taken) + single(given)
    left_score = _score(view, model, left, left_hand)
    right_score = _score(view, model, right, right_hand)
    if chance.fraction(chance.scramble(luck)) < _exp(
        left_score + right_score - left.score - right.score
    ):
        left.hand, left.score, right.hand, right.score = (
            left_hand,
            left_score,
            right_hand,
            right_score,
        )


@inlined
def _any_card(cards: Cards, luck: int) -> int:
    skipped = chance.below(luck, len(cards))
    for card in cards:
        if not skipped:
            return card
        skipped -= 1
    return -1


@inlined
def _exp(power: float) -> float:
    """Near enough e to this power, and unlike the system's, the same on every machine."""
    result = max(1 + min(power, 0.0) / 64, 0.0)
    for _ in range(6):
        result *= result
    return result


@compiled
def _score(view: View, model: Model, suspect: Suspect, hand: Cards) -> float:
    if suspect.seat < 0:
        return 0.0
    if suspect.is_eager:
        return _RULED_OUT_CARD * len(only(hand, suspect.ruled_out))
    reader, features = model.networks[READER], new_features()
    describe_holding(view, hand, features)
    return output(reader, second_layer(reader, add_rows(reader, features, suspect.conduct)), 0)

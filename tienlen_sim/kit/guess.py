"""Guessing the hidden hands, and setting up a table on which the guess is true."""

from typing import NoReturn

from tienlen_sim.engine import chance, codes
from tienlen_sim.engine.cardset import NO_CARDS, TWOS, Cards, faces, only, single
from tienlen_sim.engine.dealing import shuffle
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.native.machine import lowest_bit
from tienlen_sim.engine.native.structs import Array, Byte
from tienlen_sim.engine.native.values import Value
from tienlen_sim.engine.state import State, copy_state, copy_turns, is_among
from tienlen_sim.kit.knowledge import peeked_by, unseen_by
from tienlen_sim.kit.scene import Scene


class Guess(Value):
    """One way that the hidden cards could lie. It is good for the turn on which it was made."""

    __slots__ = ("_key", "_moment", "_scene", "_seat")

    _scene: Scene
    _seat: int
    _key: int  # the guess is dealt from this number when it is needed
    _moment: int

    def __init__(self, scene: Scene, seat: int, key: int, moment: int) -> None:
        self._scene, self._seat, self._key, self._moment = scene, seat, key, moment

    def __reduce__(self) -> NoReturn:
        raise TypeError("A Guess cannot be copied or pickled. Keep the cards of guess.hand(seat).")

    @entry
    def hand(self, seat: int) -> Cards:
        """The cards that this guess gives a seat."""
        check_seat(self._scene.state, seat)
        return dealt_out(self).seats[seat].hand


@inlined
def guess_for(scene: Scene, seat: int, key: int) -> Guess:
    return Guess(scene, seat, key, _now(scene, seat))


@inlined
def _now(scene: Scene, seat: int) -> int:
    """A number that changes whenever what the seat knows does."""
    state = scene.state
    turn = state.turn_count << 16 ^ state.deal << 8 ^ state.seats[seat].cheats_used
    return chance.branch(state.digest ^ turn, scene.games)


@inlined
def check_seat(state: State, seat: int) -> None:
    if not 0 <= seat < state.rules.players:
        raise IndexError("there is no such seat at this table")


@entry
def imagine(guess: Guess) -> None:
    """Reset the imagined scene to the present position, with the guessed hands."""
    imagined = guess._scene.imagined
    copy_state(imagined.state, dealt_out(guess))
    copy_turns(imagined.state, guess._scene.state)
    imagined.remembering = 0
    imagined.games += 1


@compiled
def dealt_out(guess: Guess) -> State:
    scene, real = guess._scene, guess._scene.state
    if guess._moment != _now(scene, guess._seat):
        raise TypeError("This Guess was kept past its turn. Keep the cards of guess.hand(seat).")
    stamp = chance.branch(guess._key, guess._moment)
    if scene.guess_stamp != stamp:
        scene.guess_stamp = stamp
        copy_state(scene.guessed, real)
        _forget_secrets(scene.guessed, guess._seat, guess._key)
        _deal_hidden_cards(scene.guessed, real, guess._seat, guess._key)
    return scene.guessed


@compiled
def _forget_secrets(guessed: State, seat: int, key: int) -> None:
    guessed.event_count, guessed.luck = 0, chance.branch(key, -1)
    for index in range(guessed.rules.players):
        other = guessed.seats[index]
        other.stream = chance.branch(key, index)
        if index != seat:
            other.dealt -= other.hidden  # its size says whether the seat has played
            other.hidden, other.cheats_used, other.peeked_seat = NO_CARDS, 0, codes.NOBODY


@compiled
def _lowest_possible(real: State, seat: int) -> int:
    """No hand holds a lower card, as far as the opening has shown."""
    if real.lowest_dealt == codes.NO_CARD:
        return 0
    if real.opener == seat:
        return real.lowest_dealt
    if real.rules.opening_includes_lowest and real.turn_count:
        return lowest_bit(faces(real.turns[0].cards))
    return 0


@compiled
def _known_cards(real: State, seat: int, other: int, pool: Cards) -> Cards:
    if is_among(real.stuck, other):
        return only(pool, TWOS)
    known = peeked_by(real, seat, other)
    rules = real.rules
    # With the whole deck dealt, whoever opens on the lowest card has the one 3♠.
    whole_deck = rules.players * rules.cards_each == rules.deck_size
    if whole_deck and other == real.opener and real.lowest_dealt == 0 and 0 not in known:
        known += single(0)
    return known - (known - pool)


@compiled
def movable_cards(guess: Guess) -> Cards:
    """The unseen cards that could be in any hand."""
    real, seat = guess._scene.state, guess._seat
    pool = unseen_by(real, seat).above(_lowest_possible(real, seat) - 1)
    for other in range(real.rules.players):
        if other != seat and not is_among(real.stuck, other):
            pool -= _known_cards(real, seat, other, pool)
    return pool


@compiled
def _spread(cards: Cards, deck: Array[Byte]) -> int:
    count = 0
    for card in cards:
        deck[count] = card
        count += 1
    return count


@compiled
def _draw(deck: Array[Byte], first: int, count: int) -> Cards:
    cards = NO_CARDS
    for position in range(first, first + count):
        cards += single(deck[position])
    return cards


@compiled
def _deal_hidden_cards(guessed: State, real: State, seat: int, key: int) -> None:
    deck, players = real.deck, real.rules.players  # the deck is idle once a deal has begun
    pool = unseen_by(real, seat).above(_lowest_possible(real, seat) - 1)
    for other in range(players):
        if other != seat:
            known, held = _known_cards(real, seat, other, pool), len(real.seats[other].hand)
            if len(known) > held:  # it holds only some of them
                shuffle(deck, _spread(known, deck), held, chance.branch(key, -3))
                known = _draw(deck, 0, held)
            guessed.seats[other].hand = known
            pool -= known
    size = _spread(pool, deck)
    shuffle(deck, size, size, chance.branch(key, -2))
    drawn = 0
    for other in range(players):
        missing = len(real.seats[other].hand) - len(guessed.seats[other].hand)
        guessed.seats[other].hand += _draw(deck, drawn, missing)
        drawn += missing

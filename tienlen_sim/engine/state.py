"""Everything about a game in progress, in one flat piece of memory.

A *seat mask* has bit `seat` set for each seat in it.
"""

from tienlen_sim.engine import chance
from tienlen_sim.engine.cardset import Cards
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.native.functions import compiled, inlined, primitive
from tienlen_sim.engine.native.machine import choose, lower_copy, lowest_bit
from tienlen_sim.engine.native.structs import Array, Byte, Struct, inline
from tienlen_sim.engine.setup import DECK_ROOM, Setup
from tienlen_sim.rules import MAX_PLAYERS


class Turn(Struct):
    """A play or a pass: what everyone at the table sees."""

    seat: int
    kind: int  # LEAD, BEAT, CHOP or PASSED
    cards: Cards  # left stale by a pass


class Event(Struct):
    """Something rare, which may be secret. See `codes` for the fields."""

    kind: int
    turn: int  # how many turns came before it
    seat: int
    other: int
    detail: int
    flag: bool
    amount: float


class Seat(Struct):
    hand: Cards
    dealt: Cards
    hidden: Cards  # shed by cheating
    place: int  # 0 while the seat is in
    points: float
    turns: int
    twos_played: int
    stream: int  # the strategy's own random numbers
    cheats_used: int  # a bit for each action
    peeked_seat: int
    peeked_hand: Cards
    peeked_turn: int
    # These last for the game.
    entrant: int
    score: float  # of finished deals
    drunk: int  # shots of both kinds
    pocket: int
    came_last: bool


class State(Struct):
    # A copy keeps its own log and deck.
    turns: Array[Turn]
    events: Array[Event]
    deck: Array[Byte]

    rules: Setup
    shuffle_key: int  # from the seed and the block
    game_key: int  # from the seating too
    luck: int  # the stream for being caught, courtesy shots and blunders
    deal: int
    winner: int  # of the latest deal that has one
    last_winner: int  # of the deal before this one
    unsteady: int  # the seats that have drunk, if that makes them blunder
    glass: int  # stations from the middle, toward seat 1

    turn: int  # the seat to move; NOBODY once the deal is over
    turn_count: int
    event_count: int
    opener: int
    lowest_dealt: int  # if the opener opens because of this card, else NO_CARD
    must_include: int  # the bit of the card that the next play must include
    played: Cards
    digest: int  # a hash of the plays so far
    still_in: int  # seat masks
    passed: int
    waiting: int  # yet to be offered the turn since the last play
    frozen: int
    stuck: int
    forfeited: int  # put out for a fault, and still to pay as if they had stayed in and passed
    won_on_three_spades: bool
    failed_to_block: int  # the seat that pays every bill, or NOBODY
    best_free_place: int
    worst_free_place: int

    pile: Cards
    pile_shape: int
    pile_width: int  # 0 when the pile is clear
    pile_ranks: int
    pile_top: int
    pile_owner: int
    pile_choppers: int  # a bit for each shape that the chop table lists against the pile
    chopped_seat: int  # the last seat chopped on this pile, or NOBODY
    chop_debt: float

    seats: Array[Seat] = inline(MAX_PLAYERS)


_SEAT_SIZE, _TURN_SIZE = Seat.size, Turn.size
_SEATS_START = State.fields["seats"].offset


def new_state(rules: Setup) -> State:
    state = State.zeros()
    state.rules = rules
    cards, players = rules.cards_each * rules.players, rules.players
    most_turns = cards * players
    state.turns = Array.zeros(Turn, most_turns)
    # A blunder on any turn, a chop and its payment for any play, shots with company, and bills.
    state.events = Array.zeros(Event, most_turns + 2 * cards + players * (4 * players + 24))
    state.deck = Array.zeros(Byte, DECK_ROOM)
    state.turn = NOBODY
    return state


@primitive(lower_copy)
def _copy_bytes(target: State, source: State, count: int) -> None:
    target.copy_bytes(source, count)


@compiled
def copy_state(target: State, source: State) -> None:
    """Copy a position, without the turns and events that led to it."""
    turns, events, deck = target.turns, target.events, target.deck
    _copy_bytes(target, source, _SEATS_START + _SEAT_SIZE * source.rules.players)
    target.turns, target.events, target.deck = turns, events, deck


@primitive(lower_copy)
def _copy_turns(target: Array[Turn], source: Array[Turn], count: int) -> None:
    target.copy_bytes(source, count)


@compiled
def copy_turns(target: State, source: State) -> None:
    _copy_turns(target.turns, source.turns, _TURN_SIZE * source.turn_count)


@inlined
def next_clockwise(seats: int, after: int) -> int:
    later = seats & -2 << after
    return lowest_bit(choose(later != 0, later, seats))


@inlined
def is_among(seats: int, seat: int) -> bool:
    return seats >> seat & 1 == 1


@compiled
def note(state: State, kind: int, seat: int, other: int = NOBODY, detail: int = 0) -> Event:
    event = state.events[state.event_count]
    state.event_count += 1
    event.kind, event.turn, event.seat = kind, state.turn_count, seat
    event.other, event.detail, event.flag, event.amount = other, detail, False, 0.0
    return event


@compiled
def happens(state: State, probability: float) -> bool:
    state.luck = chance.advance(state.luck)
    return chance.fraction(chance.scramble(state.luck)) < probability

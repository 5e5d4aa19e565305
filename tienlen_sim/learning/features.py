"""A position or a move, as the numbers of the features that it has.

Weights files depend on every number here. A change needs a new format and a new `champion`.

The policy is told of a move in two parts: the position, with the plays of the hand's best split;
and the move, with the plays that the split gains and loses by it. The critic sees every hand.
The reader is told of a seat's moves so far, and of a hand that it might hold.
"""

import numpy as np

from tienlen_sim.cards import ACE, THREE_OF_SPADES
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    BLACK,
    EACH_RANK,
    NO_CARDS,
    RED,
    TWOS,
    Cards,
    faces,
    only,
    suits_of,
)
from tienlen_sim.engine.move import Move, play_of
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import bit_count, choose, highest_bit, lowest_bit, on_stack
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.native.values import Value
from tienlen_sim.engine.plays import top_ranks
from tienlen_sim.engine.setup import Setup
from tienlen_sim.engine.state import State, is_among, next_clockwise
from tienlen_sim.kit.split import Split, plays_apart
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS

RANKS, SHAPES, BUCKETS = 13, 10, 12
_BUCKET_STARTS = (0, 1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 28)
_BUCKET_OF = np.digitize(np.arange(_BUCKET_STARTS[-1] + 1), _BUCKET_STARTS[1:]).astype(np.int8)
_NO_RANK = RANKS
SIZES = 14  # of a hand; 13 stands for more too
DESCRIBED_SEATS = 4  # the mover and three rivals
_SLOTS = 4  # a rival is the next, one further on, the previous, or the only one


class Numbering:
    """Gives each group of features its first number. Feature 0 is always on."""

    def __init__(self, first: int = 1) -> None:
        self.count = first

    def __call__(self, size: int) -> int:
        self.count += size
        return self.count - size


_policy = Numbering()
_HELD = _policy(RANKS * 4)
_HELD_CARDS = _policy(SIZES)
_HELD_TWOS = _policy(3 * 3)  # black and red
_HELD_THREE_OF_SPADES = _policy(1)
_UNSEEN = _policy(RANKS * 4)
_RIVALS = _policy(8 * 2)  # by whether the mover has passed
_FEWEST = _policy(SIZES)
_ABLE = _policy(5 * 2)  # rivals that may answer, by whether the mover leads
_TABLE = _policy(4 * 2)  # cards set aside, by whether there are several decks
_HAS_NOT_PLAYED = _policy(1)
_PILE = _policy(SHAPES * RANKS)
_PILE_OWNER = _policy(_SLOTS + 1)
_PILE_IS_CHOP = _policy(1)
_RIVAL_SIZE = _policy(_SLOTS * 2 * SIZES)  # by whether it has passed
_RIVAL_HISTORY = _policy(_SLOTS * 4 * RANKS)  # see `_Record`
_MOVE = _policy(2 * SHAPES * RANKS)  # answers, then leads
_MOVE_THREATS = _policy(2 * SHAPES * BUCKETS)
# Threats, scaled by the cards of those who may answer; by size, and whether one could go out on it.
_MOVE_RISK = _policy(2 * 3 * BUCKETS)
_MOVE_TOP = _policy(12)  # the very card, from K♠ up
_PASS = _policy(1)
_CHOP = _policy(1)
_LEAVES_IN_RANK = _policy(RANKS * 4)
_SHEDS_THREE_OF_SPADES = _policy(1)
_LEAVES_NOTHING_HIGHER = _policy(1)
_PLAYS = _policy(7 * BUCKETS)  # by the shortest rival hand
_WEAK_PLAYS = _policy(3 * BUCKETS)  # after a pass, a play that may be beaten, or a sure one
_PLAY = _policy(SHAPES * RANKS)
_PLAY_THREATS = _policy(SHAPES * BUCKETS)
POLICY_FEATURES = _policy.count

_seat = Numbering(first=0)
_SEAT_PLAY = _seat(SHAPES * RANKS)
_SEAT_THREATS = _seat(SHAPES * BUCKETS)
_SEAT_SIZE = _seat(2 * SIZES)  # by whether it has passed
_SEAT_PLAYS = _seat(BUCKETS)
_SEAT_OWNS_PILE = _seat(1)
_SEAT_RED_TWOS = _seat(3)
_SEAT_THREE_OF_SPADES = _seat(1)
_SEAT_FEATURES = _seat.count

_critic = Numbering()
_TABLE_PILE = _critic(SHAPES * RANKS)
_TABLE_PILE_IS_CHOP = _critic(1)
_TABLE_STILL_IN = _critic(BUCKETS)
_TABLE_SEATS = _critic(DESCRIBED_SEATS * _SEAT_FEATURES)
CRITIC_FEATURES = _critic.count

_reader = Numbering()
_CONDUCT_SIZE = _reader(SIZES)
_CONDUCT_PASSED_ON = _reader(2 * SHAPES * RANKS)  # earlier, then on the latest turn
_CONDUCT_PLAYED = _reader(2 * SHAPES * RANKS)  # answers, then leads
_CONDUCT_BEAT = _reader(2 * RANKS)  # singles, then larger plays
_HOLDING_PLAY = _reader(SHAPES * RANKS)
READER_FEATURES = _reader.count
_MOST_CONDUCT = 100


class Features(Struct):
    count: int
    numbers: Array[int] = inline(167)  # 161 at most, rounded up to whole cache lines


class _Record(Struct):
    """What a rival has shown, as ranks."""

    lowest_single_passed: int
    lowest_pair_passed: int
    last_single: int
    last_single_was_on: int


class _Records(Struct):
    seats: Array[_Record] = inline(MAX_PLAYERS)


new_features = on_stack(Features)
_new_records = on_stack(_Records)


class Outlook(Value):
    """What the features of all the moves in a position share."""

    unseen: Cards
    split: Split
    loose: Cards
    weak_plays: int  # those of the split that can be beaten
    longest: int  # rival hand
    able_cards: int  # of the rivals that may answer
    able_sizes: int  # a bit for the size of each such hand
    fewest: int

    def __init__(self, *fields: object) -> None:
        for name, value in zip(Outlook.__annotations__, fields, strict=True):
            setattr(self, name, value)


@inlined
def add(features: Features, number: int, is_present: bool = True) -> None:
    features.numbers[features.count] = number
    features.count += is_present


@inlined
def _add_rank(features: Features, first: int, rank: int) -> None:
    add(features, first + rank, rank != _NO_RANK)


@inlined
def bucket(count: int) -> int:
    return int(_BUCKET_OF[min(count, _BUCKET_STARTS[-1])])


@inlined
def shape_of(width: int, ranks: int) -> int:
    """Sets of 1 to 4 or more, sequences of 3 to 6 or more, 3 pairs, and every larger run."""
    run = choose(width == 1, min(ranks, 6) + 1, 8 + (width * ranks > 6))
    return choose(ranks == 1, min(width, 4) - 1, run)


@inlined
def _pile(state: State) -> int:
    return RANKS * shape_of(state.pile_width, state.pile_ranks) + (state.pile_top >> 2)


@inlined
def threats(rules: Setup, pool: Cards, play: Move, width: int, ranks: int) -> int:
    """How many higher singles, or top ranks for a higher play of this shape, the pool holds."""
    if rules.follow_suit and not play.is_twos:
        pool = only(pool, suits_of(play.cards) * EACH_RANK | (TWOS if ranks == 1 else 0))
    above = faces(pool) & -1 << highest_bit(faces(play.cards)) + 1
    if width * ranks == 1:
        return len(only(pool, above))
    ends = top_ranks(rules, pool, width, ranks)
    return bit_count(ends & -1 << (lowest_bit(above | 1 << 52) & ~3))


@compiled
def described_rivals(state: State, seat: int) -> int:
    """The seat mask of the next rival, the previous one, and the shortest hand between them."""
    rivals = state.still_in & ~(1 << seat)
    if bit_count(rivals) < DESCRIBED_SEATS:
        return rivals
    earlier = rivals & (1 << seat) - 1
    ends = 1 << next_clockwise(rivals, seat) | 1 << highest_bit(earlier if earlier else rivals)
    between, shortest = rivals & ~ends, codes.NOBODY
    while between:
        seat = next_clockwise(between, seat)
        between ^= 1 << seat
        if shortest < 0 or len(state.seats[seat].hand) < len(state.seats[shortest].hand):
            shortest = seat
    return ends | 1 << shortest


@compiled
def describe_position(view: View, features: Features) -> Outlook:
    """All that the policy is told before it hears of a move. It is only what the seat knows."""
    state, seat, hand, unseen = view._state, view.seat, view.hand, view.unseen
    rules, rivals = state.rules, state.still_in & ~(1 << seat)
    features.count = 0
    add(features, 0)
    for rank in range(RANKS):
        held, hidden = hand.count(rank), unseen.count(rank)
        add(features, _HELD + 4 * rank + min(held, 4) - 1, held > 0)
        add(features, _UNSEEN + 4 * rank + min(hidden, 4) - 1, hidden > 0)
    black, red = len(only(hand, TWOS & BLACK)), len(only(hand, TWOS & RED))
    add(features, _HELD_CARDS + min(len(hand), SIZES - 1))
    add(features, _HELD_TWOS + 3 * min(black, 2) + min(red, 2), black + red > 0)
    add(features, _HELD_THREE_OF_SPADES, THREE_OF_SPADES in hand)

    able = rivals & ~state.passed if rules.pass_locks_out else rivals
    fewest, longest, able_cards, able_sizes, seats = SIZES - 1, 0, 0, 0, rivals
    while seats:
        size = len(state.seats[lowest_bit(seats)].hand)
        able_size = size * is_among(able, lowest_bit(seats))
        fewest, longest = min(fewest, size), max(longest, size)
        able_cards, able_sizes = able_cards + able_size, able_sizes | 1 << able_size
        seats &= seats - 1
    set_aside = 4 * (rules.deck_size - rules.players * rules.cards_each) // rules.deck_size
    add(features, _RIVALS + min(bit_count(rivals), 7) + 8 * is_among(state.passed, seat))
    add(features, _FEWEST + fewest)
    add(features, _ABLE + min(bit_count(able), 4) + 5 * view.leading)
    add(features, _TABLE + set_aside + 4 * (rules.deck_size > 52))
    add(features, _HAS_NOT_PLAYED, len(hand) == rules.cards_each)
    _describe_rivals(view, features)

    split = view.split(hand)
    weak_plays = _describe_plays(rules, split, unseen, longest, features)
    return Outlook(unseen, split, split.loose, weak_plays, longest, able_cards, able_sizes, fewest)


@inlined
def _describe_rivals(view: View, features: Features) -> None:
    state, records = view._state, _new_records().seats
    _read_history(state, records)
    rivals, seat = described_rivals(state, view.seat), view.seat
    count, owner = bit_count(rivals), _SLOTS
    for index in range(count):
        seat = next_clockwise(rivals, seat)
        slot = 3 if count == 1 else 2 if index == count - 1 else index
        owner = choose(seat == state.pile_owner, slot, owner)
        size, passed = len(state.seats[seat].hand), is_among(state.passed, seat)
        add(features, _RIVAL_SIZE + SIZES * (2 * slot + passed) + min(size, SIZES - 1))
        record, first = records[seat], _RIVAL_HISTORY + 4 * RANKS * slot
        _add_rank(features, first, record.lowest_single_passed)
        _add_rank(features, first + RANKS, record.lowest_pair_passed)
        _add_rank(features, first + 2 * RANKS, record.last_single)
        _add_rank(features, first + 3 * RANKS, record.last_single_was_on)
    if not view.leading:
        add(features, _PILE + _pile(state))
        add(features, _PILE_OWNER + owner)
        add(features, _PILE_IS_CHOP, state.chopped_seat != codes.NOBODY)


@inlined
def _read_history(state: State, records: Array[_Record]) -> None:
    for seat in range(state.rules.players):
        record = records[seat]
        record.lowest_single_passed = record.lowest_pair_passed = _NO_RANK
        record.last_single = record.last_single_was_on = _NO_RANK
    size, rank = 0, _NO_RANK  # of the pile
    for index in range(state.turn_count):  # without branches, as no processor could predict them
        turn = state.turns[index]
        record, passes = records[turn.seat], turn.kind == codes.PASSED
        single, pair = choose(passes & (size == 1), rank, _NO_RANK), passes & (size == 2)
        record.lowest_single_passed = min(record.lowest_single_passed, single)
        record.lowest_pair_passed = min(record.lowest_pair_passed, choose(pair, rank, _NO_RANK))
        beaten = choose(turn.kind == codes.LEAD, _NO_RANK, rank)
        size = choose(passes, size, len(turn.cards))
        rank = choose(passes, rank, highest_bit(faces(turn.cards)) >> 2)
        plays_single = (not passes) & (size == 1)
        record.last_single = choose(plays_single, rank, record.last_single)
        record.last_single_was_on = choose(plays_single, beaten, record.last_single_was_on)


@inlined
def _describe_plays(
    rules: Setup, plays: Split, unseen: Cards, longest: int, features: Features
) -> int:
    """Returns how many of them a rival might beat."""
    weak_plays = 0
    for play in plays:
        width, ranks = play.width, play.length
        danger = threats(rules, unseen, play, width, ranks) * (width * ranks <= longest)
        add(features, _PLAY + RANKS * shape_of(width, ranks) + play.rank)
        add(features, _PLAY_THREATS + BUCKETS * shape_of(width, ranks) + bucket(danger))
        weak_plays += danger > 0
    return weak_plays


@inlined
def describe_move(
    view: View, outlook: Outlook, move: Move, added: Features, lost: Features
) -> None:
    """The features that the position gains by a move, and those that it loses."""
    rules, rest = view._state.rules, view.hand - move.cards
    added.count = lost.count = 0
    split, weak_plays, control = outlook.split, outlook.weak_plays, 0
    if move:
        control = 1 + _describe_play(view, outlook, move, rest, added)
        split = view.split(rest)
        gone, new = plays_apart(outlook.split, outlook.loose, split)
        weak_plays -= _describe_plays(rules, gone, outlook.unseen, outlook.longest, lost)
        weak_plays += _describe_plays(rules, new, outlook.unseen, outlook.longest, added)
    else:
        add(added, _PASS)
    shortest = min(bucket(outlook.fewest), 7) - 1
    add(added, _PLAYS + BUCKETS * shortest + min(len(split), BUCKETS - 1))
    add(added, _WEAK_PLAYS + BUCKETS * control + min(max(weak_plays, 0), BUCKETS - 1))


@inlined
def _describe_play(view: View, outlook: Outlook, play: Move, rest: Cards, added: Features) -> bool:
    """Returns whether nothing but a chop can beat it."""
    width, ranks, top = play.width, play.length, highest_bit(faces(play.cards))
    shape, size = shape_of(width, ranks) + SHAPES * view.leading, width * ranks
    danger = threats(view._state.rules, outlook.unseen, play, width, ranks)
    danger *= outlook.able_sizes >> size != 0
    risk = -(-3 * danger * outlook.able_cards // len(outlook.unseen))  # rounded up
    add(added, _MOVE + RANKS * shape + (top >> 2))
    add(added, _MOVE_THREATS + BUCKETS * shape + bucket(danger))
    kind = 2 * (min(size, 3) - 1) + (outlook.able_sizes >> size & 1)
    add(added, _MOVE_RISK + BUCKETS * kind + bucket(risk))
    add(added, _MOVE_TOP + top - 4 * (ACE - 1), top >= 4 * (ACE - 1))
    add(added, _SHEDS_THREE_OF_SPADES, THREE_OF_SPADES in play.cards)
    add(added, _LEAVES_NOTHING_HIGHER, highest_bit(faces(rest)) < top)
    for rank in range((top >> 2) - ranks + 1, (top >> 2) + 1):
        add(added, _LEAVES_IN_RANK + 4 * rank + min(rest.count(rank), 3))
    if size > 3 and width > 1 and not view.leading:
        add(added, _CHOP, view.is_chop(play))
    return danger == 0


@compiled
def describe_table(view: View, features: Features) -> int:
    """What the critic is told: hidden hands too. Returns the seat mask of those described."""
    state, seat = view._state, view.seat
    features.count = 0
    add(features, 0)
    add(features, _TABLE_STILL_IN + min(bit_count(state.still_in), BUCKETS - 1))
    if not view.leading:
        add(features, _TABLE_PILE + _pile(state))
        add(features, _TABLE_PILE_IS_CHOP, state.chopped_seat != codes.NOBODY)
    seats = described_rivals(state, seat) | 1 << seat
    for index in range(bit_count(seats)):
        _describe_hand(view, seat, _TABLE_SEATS + _SEAT_FEATURES * index, features)
        seat = next_clockwise(seats, seat)
    return seats


@inlined
def _describe_hand(view: View, seat: int, first: int, features: Features) -> None:
    state, hand = view._state, view._state.seats[seat].hand
    rivals = state.still_in & ~(1 << seat)
    pool, seats = NO_CARDS, rivals
    while seats:
        pool += state.seats[lowest_bit(seats)].hand
        seats &= seats - 1
    plays = 0
    for play in view.split(hand):
        width, ranks = play.width, play.length
        # The cards of an answer must lie in one hand, but a single's can be counted all at once.
        is_single = width * ranks == 1
        danger = threats(state.rules, pool, play, 1, 1) if is_single else 0
        seats = 0 if is_single else rivals
        while seats:
            danger += threats(state.rules, state.seats[lowest_bit(seats)].hand, play, width, ranks)
            seats &= seats - 1
        add(features, first + _SEAT_PLAY + RANKS * shape_of(width, ranks) + play.rank)
        add(features, first + _SEAT_THREATS + BUCKETS * shape_of(width, ranks) + bucket(danger))
        plays += 1
    size = SIZES * is_among(state.passed, seat) + min(len(hand), SIZES - 1)
    add(features, first + _SEAT_SIZE + size)
    add(features, first + _SEAT_PLAYS + min(plays, BUCKETS - 1))
    add(features, first + _SEAT_OWNS_PILE, seat == view.pile_owner)
    add(features, first + _SEAT_RED_TWOS + min(len(only(hand, TWOS & RED)), 2))
    add(features, first + _SEAT_THREE_OF_SPADES, THREE_OF_SPADES in hand)


@compiled
def describe_conduct(state: State, seat: int, features: Features) -> None:
    """What everyone has seen a seat do in this deal."""
    features.count = 0
    add(features, 0)
    add(features, _CONDUCT_SIZE + min(len(state.seats[seat].hand), SIZES - 1))
    pile, is_large, last_pass = 0, False, -1
    for index in range(state.turn_count):
        turn = state.turns[index]
        is_told = turn.seat == seat and features.count < _MOST_CONDUCT
        if turn.kind == codes.PASSED:
            add(features, _CONDUCT_PASSED_ON + pile, is_told)
            last_pass = pile if is_told else last_pass
            continue
        play, leads = play_of(turn.cards), turn.kind == codes.LEAD
        add(features, _CONDUCT_BEAT + RANKS * is_large + pile % RANKS, is_told and not leads)
        pile, is_large = RANKS * shape_of(play.width, play.length) + play.rank, play.size > 1
        add(features, _CONDUCT_PLAYED + SHAPES * RANKS * leads + pile, is_told)
        last_pass = -1 if is_told else last_pass
    add(features, _CONDUCT_PASSED_ON + SHAPES * RANKS + last_pass, last_pass >= 0)


@inlined
def describe_holding(view: View, hand: Cards, features: Features) -> None:
    features.count = 0
    for play in view.split(hand):
        add(features, _HOLDING_PLAY + RANKS * shape_of(play.width, play.length) + play.rank)

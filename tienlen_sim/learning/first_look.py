"""A quick first look at every candidate, so that the policy weighs only those that might win.

Describing a position and its moves costs more than the policy does. The first look reads a few
things that take no loop to find. It sums a row for each, and multiplies that by three rows for
the move. Its numbering of rows is part of `champion@2`.
"""

from tienlen_sim.cards import THREE_OF_SPADES
from tienlen_sim.engine.cardset import BLACK, RED, TWOS, Cards, faces, only, rank_span, ranks_with
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import inlined
from tienlen_sim.engine.native.machine import (
    bit_count,
    choose,
    highest_bit,
    lowest_bit,
    shift_unsigned,
)
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.native.values import Value
from tienlen_sim.engine.native.vectors import Wide, total, where_positive, zeros_like
from tienlen_sim.engine.state import State, is_among, next_clockwise
from tienlen_sim.kit.split import Split, has_run, run_shape, without_first_run
from tienlen_sim.kit.view import View
from tienlen_sim.learning.features import (
    BUCKETS,
    RANKS,
    SHAPES,
    SIZES,
    Features,
    Numbering,
    add,
    bucket,
    shape_of,
    threats,
)

_THREE_RANKS, _FITS = 64, 48
_rows = Numbering(first=0)
_LOOSE = _rows(4 * _THREE_RANKS)  # from 3 to ace
_TWOS = _rows(2 * 2 * 3 * 3)  # by the 3♠, a quad, and black and red
_RUN = _rows(SHAPES * RANKS)
_UNSEEN = _rows(2 * _THREE_RANKS)  # from 10 to 2
_ABOVE_TOP = _rows(6 * BUCKETS)  # the unseen cards above the highest card, and above the next
_ABOVE_PAIR = _rows(BUCKETS + 1)
_HELD_CARDS = _rows(2 * SIZES)  # by whether the mover has played
_PLAYS = _rows(7 * BUCKETS)  # by the shortest rival hand
_RIVALS = _rows(2 * 5 * 5)  # by whether the mover leads, and how many may answer
_NEIGHBOUR = _rows(2 * 2 * SIZES)  # the next and the previous, by whether it has passed
_OWNER = _rows(2 * SIZES)  # of the pile, by whether it is the previous
_PILE = _rows(SHAPES * RANKS + 1)
_PASS = _rows(3)
_MOVE = _rows(2 * SHAPES * RANKS)  # answers, then leads
_THREATS = _rows(2 * SHAPES * BUCKETS)
_FIT = _rows(2 * (3 * _FITS + 64))  # of singles, pairs, larger sets and runs
LOOK_ROWS = _rows.count


class FirstLook(Struct):
    rows: Array[Wide] = inline(LOOK_ROWS)


class Glance(Value):
    """What the rows of all the moves in a position share."""

    unseen: Cards
    split: Split
    loose: Cards
    ranks_in_runs: int
    longest: int  # of the hands that may answer

    def __init__(self, *fields: object) -> None:
        for name, value in zip(Glance.__annotations__, fields, strict=True):
            setattr(self, name, value)


@inlined
def _up_to_three(cards: Cards) -> int:
    """Each rank's digit holds its count of cards, with 3 for more too."""
    return ranks_with(cards, 1) + ranks_with(cards, 2) + ranks_with(cards, 3)


@inlined
def _three_ranks(counts: int, lowest: int) -> int:
    """The two-bit counts of three ranks, side by side."""
    digits = counts >> 4 * lowest
    return digits & 3 | digits >> 2 & 12 | digits >> 4 & 48


@inlined
def _size(state: State, seat: int) -> int:
    return min(len(state.seats[seat].hand), SIZES - 1)


@inlined
def glance_at(view: View, rows: Features) -> Glance:
    """List the position's rows."""
    state, hand, unseen = view._state, view.hand, view.unseen
    split = view.split(hand)
    loose, runs, plays = split.loose, split._runs, 0
    rows.count = 0
    while runs:
        width, ranks, top_rank = run_shape(runs)
        add(rows, _RUN + RANKS * shape_of(width, ranks) + top_rank)
        runs, plays = without_first_run(runs), plays + 1
    plays += bit_count(ranks_with(loose, 1))
    held, hidden = _up_to_three(loose), _up_to_three(unseen)
    add(rows, _LOOSE + _three_ranks(held, 0))
    add(rows, _LOOSE + _THREE_RANKS + _three_ranks(held, 3))
    add(rows, _LOOSE + 2 * _THREE_RANKS + _three_ranks(held, 6))
    add(rows, _LOOSE + 3 * _THREE_RANKS + _three_ranks(held, 9))
    add(rows, _UNSEEN + _three_ranks(hidden, 7))
    add(rows, _UNSEEN + _THREE_RANKS + _three_ranks(hidden, 10))
    twos = 3 * min(len(only(loose, TWOS & BLACK)), 2) + min(len(only(loose, TWOS & RED)), 2)
    add(rows, _TWOS + twos + 9 * (ranks_with(hand, 4) != 0) + 18 * (THREE_OF_SPADES in hand))
    top = highest_bit(faces(hand))
    second = highest_bit(faces(hand) ^ 1 << top)
    above_top, above_second = len(only(unseen, -2 << top)), len(only(unseen, -1 << second + 1))
    add(rows, _ABOVE_TOP + BUCKETS * min(bucket(above_top), 5) + bucket(above_second))
    pair = highest_bit(ranks_with(loose, 2))
    add(
        rows,
        _ABOVE_PAIR
        + choose(pair < 0, BUCKETS, bucket(bit_count(ranks_with(unseen, 2) >> pair + 1))),
    )
    add(rows, _HELD_CARDS + _size(state, view.seat) + SIZES * (len(hand) == state.rules.cards_each))
    longest = _glance_at_rivals(view, plays, rows)
    return Glance(unseen, split, loose, ranks_with(hand - loose, 1), longest)


@inlined
def _glance_at_rivals(view: View, plays: int, rows: Features) -> int:
    """Returns the size of the longest hand that may answer."""
    state, seat = view._state, view.seat
    rivals = state.still_in & ~(1 << seat)
    able = rivals & ~(state.passed * state.rules.pass_locks_out)
    fewest, longest = SIZES - 1, 0
    for other in range(state.rules.players):  # all of them: a loop of one length is predictable
        size = len(state.seats[other].hand)
        fewest = min(fewest, choose(is_among(rivals, other), size, SIZES))
        longest = max(longest, size * is_among(able, other))
    add(rows, _PLAYS + BUCKETS * (min(bucket(fewest), 7) - 1) + min(plays, BUCKETS - 1))
    add(rows, _RIVALS + 25 * view.leading + 5 * min(bit_count(able), 4) + min(bit_count(rivals), 4))
    earlier = rivals & (1 << seat) - 1
    after, before = next_clockwise(rivals, seat), highest_bit(choose(earlier != 0, earlier, rivals))
    add(rows, _NEIGHBOUR + SIZES * is_among(state.passed, after) + _size(state, after))
    add(rows, _NEIGHBOUR + SIZES * (2 + is_among(state.passed, before)) + _size(state, before))
    owner = choose(view.leading, seat, state.pile_owner)
    add(rows, _OWNER + SIZES * (owner == before) + _size(state, owner), not view.leading)
    pile = RANKS * shape_of(state.pile_width, state.pile_ranks) + (state.pile_top >> 2)
    add(rows, _PILE + choose(view.leading, SHAPES * RANKS, pile))
    return longest


@inlined
def move_rows(view: View, glance: Glance, move: Move) -> tuple[int, int, int]:
    if not move:
        return _PASS, _PASS + 1, _PASS + 2
    top = highest_bit(faces(move.cards))
    width, ranks = move.width, (top >> 2) - (lowest_bit(faces(move.cards)) >> 2) + 1
    shape = shape_of(width, ranks) + SHAPES * view.leading
    danger = threats(view._state.rules, glance.unseen, move, width, ranks)
    danger *= glance.longest >= width * ranks
    if ranks == 1:
        fit = _FITS * (min(width, 3) - 1) + 2 * _fit_of_set(glance, top >> 2, width)
    else:
        fit = _FITS * 3 + 2 * _fit_of_run(glance, top >> 2, width, ranks)
    fit += faces(view.hand) & 15 << (top & ~3) & -2 << top != 0  # it keeps a higher suit
    return (
        _MOVE + RANKS * shape + (top >> 2),
        _THREATS + BUCKETS * shape + bucket(danger),
        _FIT + 2 * fit + view.leading,
    )


@inlined
def _fit_of_set(glance: Glance, rank: int, width: int) -> int:
    """What it leaves of its rank; or, if it breaks a run, where in the run that is."""
    spare = len(only(glance.loose, 15 << 4 * rank)) - width
    near = shift_unsigned(glance.ranks_in_runs << 12, 4 * rank)  # this rank is now at bit 12
    breaks = near & 1 | near >> 7 & 2 | near >> 14 & 4 | near >> 21 & 8  # 3 and 1 ranks each way
    return choose(spare >= 0, min(spare, 3) + 4 * (near >> 12 & 1), 8 + breaks)


@inlined
def _fit_of_run(glance: Glance, top_rank: int, width: int, ranks: int) -> int:
    """Whether it is in the best split, and what it would do to the loose cards."""
    span = rank_span(4 * top_rank, ranks)
    broken = bit_count(span & ranks_with(glance.loose, width + 1))
    cleared = bit_count(span & ranks_with(glance.loose, width)) - broken
    return 16 * has_run(glance.split, width, ranks, top_rank) + 4 * min(cleared, 3) + min(broken, 3)


@inlined
def look_at_position(look: FirstLook, rows: Features) -> Wide:
    seen = zeros_like(look.rows[0])
    for index in range(rows.count):
        seen = seen + look.rows[rows.numbers[index]]
    return where_positive(seen, seen)


@inlined
def look_at_move(look: FirstLook, position: Wide, rows: tuple[int, int, int]) -> float:
    return total(position * (look.rows[rows[0]] + look.rows[rows[1]] + look.rows[rows[2]]))

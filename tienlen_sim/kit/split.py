"""The best way to split some cards into plays.

Each play costs about the turns that it takes to shed: over 1 for a low single, below 0 for a
play that wins the lead. The best split costs least. Only the choice of runs needs a search, since
what they leave falls into singles, pairs and so on. Runs never cross a gap in the ranks, so each
stretch of ranks is searched alone, and its answer is remembered.

The search works on *counts*: each rank's digit holds its number of cards. Under `follow_suit` it
holds the cards themselves, so that the same shifts find runs within a suit.
"""

from collections.abc import Iterator

import numpy as np

from tienlen_sim.cards import TWO
from tienlen_sim.engine.cardset import (
    BLACK,
    FIRST_TWO,
    RED,
    Cards,
    count_each_rank,
    digits_at_least,
    faces,
    has_repeats,
    longest_run,
    lowest_of_each,
    only,
    rank_span,
    ranks_in_runs,
    ranks_with,
    run_ends,
)
from tienlen_sim.engine.move import Move, play_of, shape_number
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import (
    bit_count,
    lowest_bit,
    shift_unsigned,
    wrapping_multiply,
)
from tienlen_sim.engine.native.structs import Array, Struct
from tienlen_sim.engine.native.values import Value
from tienlen_sim.engine.setup import Setup
from tienlen_sim.rules.shapes import MAX_HAND, SHAPES, Shape

_RUN_BITS = 12  # a run is packed as its top bit (6), its ranks (4) and its width (2)
_WIDTH_BITS = 0x400400400400400  # the lower bit of each run's width, which is never 0
_KEY_BITS, _SPREAD = 16, 0x2545F4914F6CDD1D  # of the hash that finds a remembered answer
_MOST_BRANCHES = 2048
_MOST_COUNTED = 7  # of one rank: runs can use no more, and a digit has room for the tricks
_WIDEST_RUN = 3  # quads in a row are worth as much apart


class Split(Value):
    """Plays that together use some cards: runs first, then the rest from low to high."""

    __slots__ = ("_cards", "_follow_suit", "_runs")
    _cards: Cards
    _runs: int
    _follow_suit: bool

    def __init__(self, cards: Cards, runs: int, follow_suit: bool) -> None:
        self._cards, self._runs, self._follow_suit = cards, runs, follow_suit

    @inlined
    def __bool__(self) -> bool:
        return bool(self._cards)

    @property
    @inlined
    def loose(self) -> Cards:
        """The cards that are in no run."""
        rest = self
        while rest._runs:
            rest = rest._without(rest._first())
        return rest._cards

    @inlined
    def __len__(self) -> int:
        if not self._follow_suit:
            return _count_runs(self._runs) + bit_count(ranks_with(self.loose, 1))
        plays = 0
        for _ in self:
            plays += 1
        return plays

    def __iter__(self) -> Iterator[Move]:
        while self:
            yield (first := self._first())
            self = self._without(first)

    def __repr__(self) -> str:
        return f"<Split {' | '.join(map(str, self))}>"

    @inlined
    def _first(self) -> Move:
        if self._runs:
            top, ranks, width = self._runs & 63, self._runs >> 6 & 15, self._runs >> 10 & 3
            if self._follow_suit:
                return play_of(only(self._cards, rank_span(top, ranks)))
            return play_of(lowest_of_each(self._cards, rank_span(top, ranks), width))
        lowest = lowest_bit(faces(self._cards))
        group = only(self._cards, 15 << (lowest & ~3))
        if self._follow_suit and lowest < FIRST_TWO and _is_mixed_pair(faces(group)):
            group = only(group, BLACK)
        return play_of(group)

    @inlined
    def _without(self, first: Move) -> "Split":
        return Split(self._cards - first.cards, self._runs >> _RUN_BITS, self._follow_suit)


@inlined
def plays_apart(before: Split, loose: Cards, after: Split) -> tuple[Split, Split]:
    """Two splits without most of the plays that they share. `loose` is that of the first."""
    loose_after = after.loose
    changed = 15 * ranks_with(loose - loose_after + (loose_after - loose), 1)
    gone, new = only(loose, changed), only(loose_after, changed)
    if before._runs == after._runs:
        return Split(gone, 0, before._follow_suit), Split(new, 0, after._follow_suit)
    return (
        Split(before._cards - loose + gone, before._runs, before._follow_suit),
        Split(after._cards - loose_after + new, after._runs, after._follow_suit),
    )


@inlined
def run_shape(runs: int) -> tuple[int, int, int]:
    """The width, ranks and top rank of the first of some packed runs."""
    return runs >> 10 & 3, runs >> 6 & 15, runs >> 2 & 15


@inlined
def without_first_run(runs: int) -> int:
    return runs >> _RUN_BITS


@inlined
def has_run(split: Split, width: int, ranks: int, top_rank: int) -> bool:
    runs = split._runs
    while runs and run_shape(runs) != (width, ranks, top_rank):
        runs = without_first_run(runs)
    return runs != 0


class _Answer(Struct):
    counts: int
    runs: int


class _Branch(Struct):
    counts: int  # what is left
    runs: int
    cost: float  # of the runs
    start: int  # later runs start no lower, so that no set of runs is tried in every order


class Splitter(Struct):
    rules: Setup
    costs: Array[float]  # by shape and top rank
    answers: Array[_Answer]
    branches: Array[_Branch]


def _cost(shape: Shape, rank: int, is_bomb: bool) -> float:
    """A fixed, rounded form of the burdens that tuning found for `planner`."""
    height = (rank + 0.6) / 13
    if shape.ranks > 1:
        cost = 1.05 - 0.18 * (shape.width * shape.ranks - 3) - 1.35 * height
    elif rank == TWO:
        return -1.0 * shape.width
    elif shape.width == 1:
        cost = 1.6 - 0.9 * height - 1.6 * height**8
    else:
        cost = (0.9 if shape.width == 2 else 0.6) - 0.4 * height - 2.1 * height**4
    return cost - 1.9 * is_bomb


def new_splitter(rules: Setup) -> Splitter:
    splitter = Splitter.zeros()
    bombs = rules.bombs
    costs = [
        # Rounded to exact binary fractions, so that every machine breaks ties alike.
        round(1024 * _cost(shape, rank, bool(bombs >> number & 1))) / 1024
        for number, shape in enumerate(SHAPES)
        for rank in range(16)
    ]
    splitter.rules, splitter.costs = rules, Array.over(float, np.array(costs))
    splitter.answers = Array.zeros(_Answer, 1 << _KEY_BITS)
    splitter.branches = Array.zeros(_Branch, _MOST_BRANCHES)
    return splitter


@inlined
def best_split(splitter: Splitter, cards: Cards) -> Split:
    if len(cards) > MAX_HAND:
        raise ValueError("only as many cards as a hand can hold can be split")
    rules = splitter.rules
    counts = faces(cards) if rules.follow_suit else _counts(cards)
    stretches, runs = ranks_in_runs(ranks_with(cards, 1)), 0
    while stretches:
        stretch = longest_run(stretches)
        stretches ^= stretch
        part = counts & 15 * stretch
        answer = splitter.answers[shift_unsigned(wrapping_multiply(part, _SPREAD), 64 - _KEY_BITS)]
        if answer.counts != part:
            answer.counts, answer.runs = part, _reversed(_search(splitter, part))
        runs = runs << _RUN_BITS * _count_runs(answer.runs) | answer.runs
    return Split(cards, runs, rules.follow_suit)


@inlined
def _count_runs(runs: int) -> int:
    return bit_count((runs | runs >> 1) & _WIDTH_BITS)


@inlined
def _reversed(runs: int) -> int:
    turned = 0
    while runs:
        turned = turned << _RUN_BITS | runs & (1 << _RUN_BITS) - 1
        runs >>= _RUN_BITS
    return turned


@inlined
def _counts(cards: Cards) -> int:
    if not has_repeats(cards):
        return count_each_rank(faces(cards))
    counts = 0
    for width in range(1, _MOST_COUNTED + 1):
        reaching = ranks_with(cards, width)
        if not reaching:
            break
        counts += reaching
    return counts


@inlined
def _is_mixed_pair(cards: int) -> bool:
    return bit_count(cards & BLACK) == 1 and bit_count(cards & RED) == 1


@compiled
def _cost_without_runs(splitter: Splitter, counts: int) -> float:
    cost, by_suit = 0.0, splitter.rules.follow_suit
    while counts:
        rank = lowest_bit(counts) >> 2
        digit = counts >> 4 * rank & 15
        counts ^= digit << 4 * rank
        if by_suit and rank != TWO and _is_mixed_pair(digit):
            cost += 2 * splitter.costs[rank]
        else:
            cost += splitter.costs[16 * ((bit_count(digit) if by_suit else digit) - 1) + rank]
    return cost


@inlined
def _usable_in_runs(rules: Setup, counts: int, width: int) -> int:
    if rules.follow_suit:
        return counts & 15 * rules.run_ranks[1] if width == 1 else 0
    return digits_at_least(counts, width) & rules.run_ranks[width]


@compiled
def _search(splitter: Splitter, counts: int) -> int:
    """Try every set of runs, and return the best, packed."""
    first = splitter.branches[0]
    first.counts, first.runs, first.cost, first.start = counts, 0, 0.0, 0
    open_branches, best_runs, best_cost = 1, 0, np.inf
    while open_branches:
        open_branches -= 1
        branch = splitter.branches[open_branches]
        counts, runs, cost, lowest_start = branch.counts, branch.runs, branch.cost, branch.start
        total = cost + _cost_without_runs(splitter, counts)
        if total < best_cost:
            best_runs, best_cost = runs, total
        for width in range(1, _WIDEST_RUN + 1):
            usable = _usable_in_runs(splitter.rules, counts, width) & -1 << lowest_start
            shortest = splitter.rules.shortest_sequence if width == 1 else 3
            starts = run_ends(usable, shortest) >> 4 * (shortest - 1)
            while starts:
                start, ranks = lowest_bit(starts), shortest
                starts &= starts - 1
                while usable >> start + 4 * ranks - 4 & 1:
                    top = start + 4 * ranks - 4
                    child = splitter.branches[open_branches]
                    open_branches += 1
                    child.counts = counts - width * rank_span(top, ranks)
                    child.runs = runs << _RUN_BITS | width << 10 | ranks << 6 | top
                    child.cost = cost + splitter.costs[16 * shape_number(width, ranks) + (top >> 2)]
                    child.start = start
                    ranks += 1
    return best_runs

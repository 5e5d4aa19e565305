"""What a hand may hold, each described once for both counting and simulation.

A pattern parts the pack into groups, usually the thirteen ranks, and looks at a hand one group
at a time. It is told how many of the group's cards the hand has, and remembers as little as it
can: the length of the run so far, say. Hands that leave the same memory are then counted together.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NamedTuple

from tienlen_sim.cards import ACE, DECK_SIZE, TWO


class Settled(Enum):
    """The memory of a pattern that needs to see no more."""

    FOUND = "found"
    MISSED = "missed"


FOUND, MISSED = Settled.FOUND, Settled.MISSED

BY_RANK = tuple(card // 4 for card in range(DECK_SIZE))
_BY_COLOUR = tuple(card // 2 % 2 for card in range(DECK_SIZE))
_BY_RANK_AND_COLOUR = tuple(card // 2 for card in range(DECK_SIZE))


class Pattern(NamedTuple):
    """`step(memory, group, count)` gives the next memory. A hand matches if that is ever FOUND."""

    step: Callable[[Any, int, int], Any]
    start: Any = 0
    group_of: tuple[int, ...] = BY_RANK


def run(width: int, length: int, top_rank: int = TWO) -> Pattern:
    """At least `width` cards in each of `length` ranks in a row."""

    def step(so_far: int, rank: int, count: int) -> int | Settled:
        so_far = so_far + 1 if count >= width and rank <= top_rank else 0
        return FOUND if so_far == length else so_far

    return Pattern(step)


def twos(at_least: int) -> Pattern:
    return Pattern(lambda _, rank, count: FOUND if rank == TWO and count >= at_least else 0)


def pairs(at_least: int) -> Pattern:
    """Pairs of any ranks. Four of a kind are two."""

    def step(so_far: int, _rank: int, count: int) -> int | Settled:
        so_far += count // 2
        return FOUND if so_far >= at_least else so_far

    return Pattern(step)


def triples(at_least: int) -> Pattern:
    """Three or more cards in each of so many ranks."""

    def step(so_far: int, _rank: int, count: int) -> int | Settled:
        so_far += count >= 3
        return FOUND if so_far >= at_least else so_far

    return Pattern(step)


def any_of(patterns: Sequence[Pattern]) -> Pattern:
    """Any of several patterns of ranks."""

    def step(memories: tuple[Any, ...], rank: int, count: int) -> Any:
        each = zip(patterns, memories, strict=True)
        after = tuple(pattern.step(memory, rank, count) for pattern, memory in each)
        return FOUND if FOUND in after else after

    return Pattern(step, tuple(pattern.start for pattern in patterns))


def _all_one_colour(blacks: int, is_red: int, count: int) -> int | Settled:
    if not is_red:
        return count
    return MISSED if blacks and count else FOUND


ONE_COLOUR = Pattern(_all_one_colour, group_of=_BY_COLOUR)
DRAGON = run(1, ACE + 1, top_rank=ACE)


def or_one_colour(pattern: Pattern) -> Pattern:
    """A pattern of ranks, or one colour. It sees each rank's black cards, then its red ones."""

    def step(memory: tuple[Any, int, bool, bool], group: int, count: int) -> Any:
        inner, blacks, any_black, any_red = memory
        rank, is_red = divmod(group, 2)
        if not is_red:
            return inner, count, any_black or count > 0, any_red
        inner, any_red = pattern.step(inner, rank, blacks + count), any_red or count > 0
        if inner is FOUND or (rank == TWO and any_black != any_red):
            return FOUND
        return inner, 0, any_black, any_red

    return Pattern(step, (pattern.start, 0, False, False), _BY_RANK_AND_COLOUR)


def rival_dragons(suit: int) -> tuple[Pattern, Pattern]:
    """A dragon whose highest ace is of this suit, and a dragon with a higher ace."""
    lower_aces, this_ace, higher_aces, rest = range(ACE, ACE + 4)
    aces = [lower_aces] * suit + [this_ace] + [higher_aces] * (3 - suit)
    group_of = (*BY_RANK[: 4 * ACE], *aces, *[rest] * 4)

    def dragon_with(ace: int, without: int | None) -> Pattern:
        def step(_: int, group: int, count: int) -> int | Settled:
            is_needed = group < ACE or group == ace
            if (is_needed and not count) or (group == without and count):
                return MISSED
            return FOUND if group == rest else 0

        return Pattern(step, group_of=group_of)

    return dragon_with(this_ace, without=higher_aces), dragon_with(higher_aces, without=None)

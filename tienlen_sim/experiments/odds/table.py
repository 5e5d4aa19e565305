"""Questions about a whole table. Each can be sampled, and counted where that is quick."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.cards import DECK_SIZE
from tienlen_sim.experiments.odds.counting import Hands, chance_of_all
from tienlen_sim.experiments.odds.patterns import DRAGON, rival_dragons
from tienlen_sim.rules import Seated

# Counting several seats at once multiplies their states. Past these limits, sample instead.
_MOST_JOINT_STATES = 5_000
_MOST_JOINT_SEATS = 8
_ROUNDING = 1e-12
_CARDS_AT_ONCE = 500_000

Holders = Callable[[Hands], NDArray[np.bool_]]  # by deal and seat: is this hand one of them?


class Question(Protocol):
    @property
    def label(self) -> str: ...

    def count(self) -> float | None:
        """The exact chance, or None if that would take too long."""

    def sample(self, holders: Holders) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each deal: whether the event happened, and whether it was a chance for it."""


@dataclass(frozen=True)
class AtLeast:
    """At least this many seats are dealt such a hand."""

    seats: int
    label: str
    hands: Hands
    players: int

    def count(self) -> float | None:
        return _at_least(self.seats, self.hands, self.players, besides=())

    def sample(self, holders: Holders) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        happened = holders(self.hands).sum(axis=1) >= self.seats
        return happened, np.ones_like(happened)


class DragonBeaten:
    """Given that a seat has a dragon, another seat has one with a higher ace."""

    label = "a dragon meets a higher one"

    def __init__(self, table: Seated) -> None:
        self._others = table.players - 1
        self._dragons = Hands(DRAGON, table)
        self._rivals = [
            (Hands(own, table), Hands(higher, table))
            for own, higher in map(rival_dragons, range(3))  # nothing tops the ace of hearts
        ]

    def count(self) -> float | None:
        beaten = 0.0
        for own, higher in self._rivals:
            if (both := _at_least(1, higher, self._others, besides=(own,))) is None:
                return None
            beaten += both
        return beaten and beaten / self._dragons.chance

    def sample(self, holders: Holders) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        # Only the first seat is asked, which keeps the chances independent.
        beaten = [holders(own)[:, 0] & holders(higher).any(axis=1) for own, higher in self._rivals]
        return np.logical_or.reduce(beaten), holders(self._dragons)[:, 0]


def _at_least(least: int, hands: Hands, among: int, besides: tuple[Hands, ...]) -> float | None:
    """The chance that `least` or more of `among` seats match, and each of `besides` as well.

    By inclusion and exclusion, whose partial sums fall on either side of the answer: a term too
    small to show bounds all that follow it.
    """
    total = 0.0
    for matching in range(least, among + 1):
        seats = (*besides, *[hands] * matching)
        states = max(each.width for each in seats) ** max(len(seats), 2)  # a move is a matrix
        if states > _MOST_JOINT_STATES or len(seats) > _MOST_JOINT_SEATS:
            return None
        term = comb(matching - 1, least - 1) * comb(among, matching) * chance_of_all(seats)
        total += -term if (matching - least) % 2 else term
        if term <= _ROUNDING * total:
            break
    return min(total, 1.0)


def sample(
    questions: Mapping[str, Question], table: Seated, deals: int, seed: int
) -> dict[str, tuple[int, int]]:
    """How often each event happened, out of its chances, in so many shuffles."""
    tallies = {name: np.zeros(2, np.int64) for name in questions}
    for dealt in _shuffled_deals(table, deals, seed):
        holders = _holders_in(dealt)
        for name, question in questions.items():
            tallies[name] += np.count_nonzero(question.sample(holders), axis=1)
    return {name: (int(hits), int(chances)) for name, (hits, chances) in tallies.items()}


def _shuffled_deals(table: Seated, deals: int, seed: int) -> Iterator[NDArray[np.intp]]:
    """Cards by deal, seat and place in the hand, a batch of deals at a time."""
    generator = np.random.default_rng(seed)
    pack = np.repeat(np.arange(DECK_SIZE), [table.copies(card) for card in range(DECK_SIZE)])
    batch = _CARDS_AT_ONCE // len(pack)
    for done in range(0, deals, batch):
        packs = generator.permuted(np.tile(pack, (min(batch, deals - done), 1)), axis=1)
        dealt = packs[:, : table.players * table.hand_size]
        yield dealt.reshape(-1, table.players, table.hand_size)


def _holders_in(dealt: NDArray[np.intp]) -> Holders:
    deals, players, _ = dealt.shape
    hand_number = np.arange(deals * players).reshape(deals, players, 1)

    @cache
    def counts(group_of: tuple[int, ...]) -> NDArray[np.intp]:
        groups = max(group_of) + 1
        cells = (hand_number * groups + np.take(group_of, dealt)).ravel()
        return np.bincount(cells, minlength=hand_number.size * groups).reshape(deals, players, -1)

    return lambda hands: hands.match(counts(hands.group_of))

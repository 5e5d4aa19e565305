"""Counts the hands that match a pattern, for one seat or for several at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.experiments.odds.patterns import FOUND, MISSED, Pattern
from tienlen_sim.rules import Seated

# For each state before a group of cards: how many of them the hand takes → the state after.
Layer = list[dict[int, int]]
_State = tuple[Any, int]  # the pattern's memory, and the cards in hand


class Hands:
    """All the hands that match a pattern, as the paths through one layer for each group."""

    def __init__(self, pattern: Pattern, table: Seated) -> None:
        self.group_of = pattern.group_of
        self.hand_size = table.hand_size
        self.group_sizes = [0] * (max(self.group_of) + 1)
        for card, group in enumerate(self.group_of):
            self.group_sizes[group] += table.copies(card)
        self.layers = _live_paths(self._every_path(pattern), goal=(FOUND, self.hand_size))

    @property
    def width(self) -> int:
        """The most states in any layer; 0 if no hand matches."""
        return max(map(len, self.layers))

    @property
    def chance(self) -> float:
        return self.count() / comb(sum(self.group_sizes), self.hand_size)

    def count(self) -> int:
        """How many hands match. Identical cards from different decks count as different."""
        ways = [1]
        for layer, size in zip(self.layers[::-1], self.group_sizes[::-1], strict=True):
            ways = [sum(comb(size, take) * ways[to] for take, to in row.items()) for row in layer]
        return sum(ways)

    def match(self, counts: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which hands match, given how many cards each has of each group along the last axis."""
        state = np.zeros(counts.shape[:-1], np.intp)
        for group, after in enumerate(self._lookups):
            state = after[state, counts[..., group]]
        return np.asarray(state == 0)

    @cached_property
    def _lookups(self) -> list[NDArray[np.intp]]:
        # The extra last row is state -1, where a hand stays once it cannot match.
        lookups = [np.full((len(layer) + 1, self.hand_size + 1), -1) for layer in self.layers]
        for after, layer in zip(lookups, self.layers, strict=True):
            for before, row in enumerate(layer):
                after[before, list(row)] = list(row.values())
        return lookups

    def moves(self, group: int) -> dict[int, NDArray[np.float64]]:
        """One layer as a matrix from state to state, for each number of cards taken."""
        layer = self.layers[group]
        states_after = len(self.layers[group + 1]) if group + 1 < len(self.layers) else 1
        moves: dict[int, NDArray[np.float64]] = {}
        for before, row in enumerate(layer):
            for take, after in row.items():
                moves.setdefault(take, np.zeros((len(layer), states_after)))[before, after] = 1
        return moves

    def _every_path(self, pattern: Pattern) -> list[dict[_State, dict[int, _State]]]:
        layers = []
        states = [(pattern.start, 0)]
        for group, size in enumerate(self.group_sizes):
            layer: dict[_State, dict[int, _State]] = {}
            for memory, held in states:
                row = layer[memory, held] = {}
                for take in range(min(size, self.hand_size - held) + 1):
                    after = FOUND if memory is FOUND else pattern.step(memory, group, take)
                    if after is not MISSED:
                        row[take] = (after, held + take)
            layers.append(layer)
            states = list(dict.fromkeys(to for row in layer.values() for to in row.values()))
        return layers


def _live_paths(layers: list[dict[_State, dict[int, _State]]], goal: _State) -> list[Layer]:
    """Drops the states that cannot reach the goal, and numbers the rest."""
    live: list[Layer] = []
    number = {goal: 0}
    for layer in reversed(layers):
        rows = {
            state: kept
            for state, row in layer.items()
            if (kept := {take: number[to] for take, to in row.items() if to in number})
        }
        number = {state: index for index, state in enumerate(rows)}
        live.insert(0, list(rows.values()))
    return live


def chance_of_all(seats: Sequence[Hands]) -> float:
    """The chance that each of some given seats is dealt its pattern. All group the cards alike."""
    if not all(hands.width for hands in seats):
        return 0.0
    group_sizes, hand_size = seats[0].group_sizes, seats[0].hand_size
    ways = np.ones((1,) * len(seats))  # one axis of states for each seat
    for group, size in enumerate(group_sizes):
        by_cards_left = {size: ways}
        for hands in seats:
            by_cards_left = _take_cards(by_cards_left, hands.moves(group))
        if not by_cards_left:
            return 0.0
        ways = np.sum(list(by_cards_left.values()), axis=0)
    deals = prod(comb(sum(group_sizes) - seat * hand_size, hand_size) for seat in range(len(seats)))
    return float(ways.item() / deals)


def _take_cards(
    by_cards_left: dict[int, NDArray[np.float64]], moves: dict[int, NDArray[np.float64]]
) -> dict[int, NDArray[np.float64]]:
    """Lets the seat on the first axis take from a group. Its axis moves to the back."""
    after: dict[int, Any] = defaultdict(float)
    for left, ways in by_cards_left.items():
        for take, move in moves.items():
            if take <= left:
                after[left - take] += float(comb(left, take)) * np.tensordot(ways, move, (0, 0))
    return after

"""What a rule set comes to once the number of players is known."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

from tienlen_sim.cards import DECK_SIZE, THREE_OF_SPADES, card_symbol
from tienlen_sim.errors import BadInput
from tienlen_sim.rules.chops import ChopTable, chop_table

if TYPE_CHECKING:
    from tienlen_sim.rules.ruleset import Rules

MIN_PLAYERS = 2
MAX_PLAYERS = 52
PLAYERS_PER_DECK = 4
MAX_DECKS = MAX_PLAYERS // PLAYERS_PER_DECK


@dataclass(frozen=True)
class Seated:
    """Rules at a table of a given size."""

    rules: "Rules"
    players: int
    decks: int
    hand_size: int
    place_points: tuple[float, ...]

    @property
    def par(self) -> float:
        """The mean points of a seat in a deal. Payments only move points between seats."""
        return math.fsum(self.place_points) / self.players

    @property
    def chop_table(self) -> ChopTable:
        return chop_table(self.rules.chops)

    @property
    def decks_in_words(self) -> str:
        return "one deck" if self.decks == 1 else f"{self.decks} decks"

    def copies(self, card: int) -> int:
        """How many of this card are in the pack."""
        return 1 if card == THREE_OF_SPADES else self.decks

    def check_copies(self, cards: Iterable[int]) -> None:
        """Refuses cards that cannot all be in the pack at once."""
        for card, count in sorted(Counter(cards).items()):
            if count <= self.copies(card):
                continue
            given = f"{card_symbol(card)} appears {count} times"
            if card == THREE_OF_SPADES:
                raise BadInput(f"{given}, but there is only one, however many decks are used.")
            raise BadInput(
                f"{given}, but this table has {self.decks_in_words}. Remove a copy, or raise decks."
            )


def seat_table(rules: "Rules", players: int) -> Seated:
    if not isinstance(players, Integral) or not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise BadInput(f"A table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players!r}.")
    players = int(players)
    decks = rules.decks if isinstance(rules.decks, int) else -(-players // PLAYERS_PER_DECK)
    if rules.follow_suit and decks > 1:
        raise BadInput(
            f"{rules.name}: follow_suit needs a single deck, but {players} players get {decks}. "
            "Set decks = 1 or follow_suit = false."
        )
    pack = DECK_SIZE * decks - (decks - 1)  # only one 3♠ stays in
    hand_size = min(rules.hand_size, pack // players)
    if rules.finish_on_twos == "forbidden" and hand_size == 1:
        raise BadInput(
            f"{rules.name}: finish_on_twos = forbidden needs hands of two cards or more, but "
            f"{players} players get one each. Raise decks."
        )
    return Seated(rules, players, decks, hand_size, _place_points(rules, players))


def _place_points(rules: "Rules", players: int) -> tuple[float, ...]:
    if isinstance(rules.scoring, tuple):
        if len(rules.scoring) != players:
            raise BadInput(
                f"{rules.name}: scoring lists {len(rules.scoring)} places, but there are "
                f"{players} players. Give one entry for each place."
            )
        return rules.scoring
    half = players // 2
    named = {
        "places": list(reversed(range(players))),
        "winner": [1] + [0] * (players - 1),
        "stakes": [stake for stake in range(half, -half - 1, -1) if stake or players % 2],
        "pot": [players - 1] + [-1] * (players - 1),
        "cards_left": [0] * players,  # it pays by the card, not by the place
    }
    return tuple(map(float, named[rules.scoring]))

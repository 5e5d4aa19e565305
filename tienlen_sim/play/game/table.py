"""Who sits at a table, under which rules and to which cards."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tienlen_sim.errors import BadInput
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.rules import Rules

YOU = 0  # the seat of a person who plays alone
DEFAULT_OPPONENT = "planner"
DEFAULT_PLAYERS = 4

_SHORT_SEEDS = 10**6
_COMPASS = {2: ("North",), 3: ("West", "East"), 4: ("West", "North", "East")}


@dataclass(frozen=True)
class Table:
    """A seat without an entrant is a person's. Only a daily game has a day and a player."""

    rules: Rules
    seats: tuple[Entrant | None, ...]
    seed: int | None = None  # None until a game at this table draws one
    day: date | None = None
    player: str = ""

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def people(self) -> list[int]:
        return [seat for seat, entrant in enumerate(self.seats) if entrant is None]

    @property
    def opponents(self) -> list[Entrant]:
        return [entrant for entrant in self.seats if entrant]

    @property
    def decks(self) -> int:
        return self.rules.for_table(self.players).decks

    @property
    def seat_names(self) -> tuple[str, ...]:
        numbered = (f"Seat {seat}" for seat in range(1, self.players))
        return ("You", *_COMPASS.get(self.players, numbered))


def free_table(
    rules: Rules, against: Sequence[str] = (), players: int | None = None, seed: int | None = None
) -> Table:
    """A table of the player's choosing. The last strategy named fills the remaining seats."""
    named = list(against) or [DEFAULT_OPPONENT]
    if players is None:
        players = max(DEFAULT_PLAYERS, 1 + len(named))
    rules.for_table(players)
    if len(named) >= players:
        raise BadInput(f"You and {len(named)} opponents do not fit {players} seats.")
    named += named[-1:] * (players - 1 - len(named))
    loaded = {spec: load_entrant(spec) for spec in dict.fromkeys(named)}
    checked = None if seed is None else seed_or_random(seed)
    return Table(rules, (None, *(loaded[spec] for spec in named)), checked)


def seed_or_random(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(_SHORT_SEEDS)
    if not 0 <= seed < 2**53:
        raise BadInput(f"A seed is a whole number from 0 to {2**53 - 1}.")
    return seed

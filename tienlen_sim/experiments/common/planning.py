"""Checks what a user asked for, and makes a plan of it."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.rules import Rules, Seated, load_rules
from tienlen_sim.runs.plan import (
    MOST_BUCKETS,
    MOST_ENTRANTS,
    EntrantRecord,
    FixedDeal,
    Plan,
    Variant,
    blocks_for,
)

# A name such as "search:rollouts=500", a file's path, or a function marked with @strategy.
StrategyLike = Any

DEFAULT_PLAYERS = 4
DEFAULT_GAMES = 100_000
SLOW_GAMES = 300
_MOST_HAND_TOTALS = 2**16  # given hands times buckets
_MOST_TABLE_TOTALS = 2**13  # variants times buckets
_SHORT_SEEDS = 10**9  # a drawn seed should be easy to type again


@dataclass(frozen=True)
class Conditions:
    """What every experiment is asked besides its own question, as given and not yet checked."""

    rules: str | Path | Rules
    players: int | None = None
    games: int | None = None
    seed: int | None = None
    keep: str = "rows"
    on_fault: str = "stop"
    deals: tuple[FixedDeal, ...] = ()
    deal_file: str | None = None

    def dealing(
        self,
        file: str | os.PathLike[str] | None,
        rules: str | Path | Rules | None,
        settings: Mapping[str, object] | None = None,
    ) -> Conditions:
        """With the hands in a deal file, if one is named. `rules` replace the file's own."""
        if file is None:
            return self
        from tienlen_sim.deals.reading import read_deals

        if not isinstance(file, str | os.PathLike):
            raise BadInput(f"A deal is given as the path of its file, not as {file!r:.40}.")
        read = read_deals(file, rules, settings)
        if self.players not in (None, read.players):
            raise BadInput(
                f"{file} has {read.players} hands, not {self.players}. Leave out --players."
            )
        if read.rules.deals_per_game != len(read.deals) and "deals_per_game" in (settings or {}):
            raise BadInput(
                f"A game is the deals in {file}, so deals_per_game is {len(read.deals)}."
            )
        deals = tuple(
            FixedDeal(
                each.names,
                each.hands,
                -1 if each.moves and each.last_winner is None else each.last_winner,
            )
            for each in read.deals
        )
        chosen = load_rules(read.rules, deals_per_game=len(deals))
        return replace(
            self, rules=chosen, players=read.players, deals=deals, deal_file=os.fspath(file)
        )

    def table(self, named: int = 0) -> Seated:
        """With the seats asked for, or else four, or as many as there are strategies to seat."""
        seats = max(DEFAULT_PLAYERS, named) if self.players is None else self.players
        return load_rules(self.rules).for_table(whole("players", seats))

    def plan(
        self,
        kind: str,
        entrants: tuple[EntrantRecord, ...],
        variants: Sequence[Variant],
        **options: Any,
    ) -> Plan:
        """A plan for at least the games asked for, over all the variants together."""
        seed = choose_seed(self.seed)
        blocks = blocks_for(choose_games(self.games, entrants), variants)
        hands = sum(len(deal.hands) for deal in self.deals) or 1
        room = min(_MOST_HAND_TOTALS // hands, _MOST_TABLE_TOTALS // len(variants))
        return Plan(
            kind,
            seed,
            entrants,
            tuple(variants),
            blocks,
            self.keep,
            options,
            on_fault=self.on_fault,
            buckets=min(MOST_BUCKETS, max(room, 32)),
            deals=self.deals,
            deal_file=self.deal_file,
        )


def listed(strategies: StrategyLike | Iterable[StrategyLike]) -> list[StrategyLike]:
    """One strategy or several, as a list."""
    several = isinstance(strategies, Iterable) and not isinstance(strategies, str)
    named = list(strategies) if several else [strategies]
    if len(named) > MOST_ENTRANTS:
        raise BadInput(f"Name at most {MOST_ENTRANTS} strategies, not {len(named)}.")
    return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in named]


def enter(strategies: Iterable[StrategyLike]) -> tuple[EntrantRecord, ...]:
    """Load each strategy as an entrant of its own, even where two are the same."""
    from tienlen_sim.kit.loader import load_entrant  # imports Numba, which reading a run must not

    return tuple(EntrantRecord.of(load_entrant(each)) for each in listed(strategies))


def line_up(
    strategies: Sequence[StrategyLike], players: int
) -> tuple[tuple[EntrantRecord, ...], tuple[int, ...]]:
    """The distinct entrants, and which of them takes each seat. The last fills the table."""
    if len(strategies) > players:
        raise BadInput(
            f"{len(strategies)} strategies do not fit {players} seats. "
            "Raise --players, or rank them with 'tienlen tournament'."
        )
    keys = [each if isinstance(each, str) else id(each) for each in strategies]
    distinct = dict(zip(keys, strategies, strict=True))
    seats = [list(distinct).index(key) for key in keys]
    return enter(distinct.values()), (*seats, *seats[-1:] * (players - len(seats)))


def choose_games(games: int | None, entrants: Iterable[EntrantRecord]) -> int:
    if games is None:
        return SLOW_GAMES if any(entry.slow for entry in entrants) else DEFAULT_GAMES
    if whole("games", games) < 1:
        raise BadInput(f"games must be at least 1, not {games}.")
    return int(games)


def choose_seed(seed: int | None) -> int:
    return secrets.randbelow(_SHORT_SEEDS) if seed is None else whole("seed", seed)


def whole(name: str, value: Any) -> int:
    """`value` as an int. Takes 1e6 and NumPy's integers; refuses True, 2.5 and text."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or value % 1 != 0:
        raise BadInput(f"{name} must be a whole number, not {value!r:.40}.")
    return int(value)

"""Playing a stored run's games again, move by move. A run stores no moves: the seed holds them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from tienlen_sim.drivers.batches.fixed_deals import prepare_deals, start_fixed_deal
from tienlen_sim.drivers.games.game import Game
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.engine.dealing import start_deal
from tienlen_sim.engine.move import Move
from tienlen_sim.engine.state import State
from tienlen_sim.errors import BadInput, StrategyFailed, unknown
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS
from tienlen_sim.runs.forfeits import foreseen_in, has_unrepeatable_faults
from tienlen_sim.runs.machine import DEFAULT_TIME_LIMIT
from tienlen_sim.runs.plan import GameAddress
from tienlen_sim.runs.pools.in_process import InProcess
from tienlen_sim.runs.run import Folder, folder_path, open_store
from tienlen_sim.runs.storage.commands import resume_command, round_folder
from tienlen_sim.runs.storage.sources import with_strategies
from tienlen_sim.runs.storage.store import Store
from tienlen_sim.runs.verify import check_repeatable, what_may_differ
from tienlen_sim.text import well_formed


@dataclass(frozen=True)
class ReplayedGame:
    number: int
    address: GameAddress
    # A line of `replay --json` for each deal.
    deals: list[dict[str, Any]]
    # What ended the game early, in the last of those deals.
    failure: StrategyFailed | None = None


class BadGame(NamedTuple):
    game: int
    seat: int
    points: float


class Replay:
    def __init__(self, run: Folder | Store, stored_source: bool = False) -> None:
        self._store = run if isinstance(run, Store) else open_store(folder_path(run))
        self._folder, self._bots = (
            self._store.folder or Path(),
            Bots(self._store.plan.time_limit or DEFAULT_TIME_LIMIT),
        )
        self._stored_source = stored_source
        self._rows_at_hand: tuple[int, pl.DataFrame] | None = None
        self.plan = self._store.plan
        if not self.plan.blocks:
            raise BadInput(
                f"{self._folder} is a run of several rounds. "
                f"Choose one of them, such as {round_folder(self._folder, 0)}."
            )

    @property
    def blocks(self) -> int:
        """Those that have been played."""
        return self._store.blocks_in(self._store.counted_shards())

    def close(self) -> None:
        self._bots.close()

    def variant_named(self, name: str) -> int:
        """The index of a variant, given its name or that index."""
        names = [variant.name for variant in self.plan.variants]
        for labels in (names, [str(index) for index in range(len(names))]):
            if name in labels:
                return labels.index(name)
        raise unknown("variant", name, names)

    def games(self, first: int, last: int, variant: int | None = None) -> Iterator[ReplayedGame]:
        """Games `first` to `last`, or the games of `variant` on the same cards and seating."""
        numbers = range(first, last + 1)
        self._check_played(numbers)
        if variant is None:
            return map(self.game, numbers)
        return map(self.game, dict.fromkeys(self._counterpart(n, variant) for n in numbers))

    def game(self, number: int, watch: Callable[[View, Move], None] | None = None) -> ReplayedGame:
        """`watch` is shown each move before it is made."""
        address = self.plan.locate(number)
        variant, block = self.plan.variants[address.variant], address.block
        seated = variant.seating.seatings(self.plan.seed, range(block, block + 1))
        ids = seated[0, address.seating].tolist()
        seats = [self._entrants[index] for index in ids]
        stored, foreseen = self._stored_rows(number), None
        if self.plan.forfeits:
            foreseen = {} if stored is None else foreseen_in(self.plan, stored)[address.variant]
        which = self.plan.seed_of(variant), block, address.seating
        dealer: Callable[[State], None] = start_deal
        if self.plan.deals:
            dealer = partial(
                start_fixed_deal, deals=prepare_deals(variant.rules, self.plan.given_hands)
            )
        game = Game(
            variant.rules,
            seats,
            *which,
            ids,
            bots=self._bots,
            foreseen=foreseen,
            forfeits_in_full=self.plan.forfeits_in_full,
            dealer=dealer,
        )
        deals: list[dict[str, Any]] = []
        digests, failure = [], None
        with redirect_stdout(sys.stderr):  # what a strategy prints is not part of the replay
            while len(deals) < variant.rules.deals_per_game and not failure:
                try:
                    game.play_deal(watch)
                except StrategyFailed as error:
                    failure = error
                deals.append({"game": number, **game.record()})
                digests.append(game.digest)
        replayed = ReplayedGame(number, address, deals, failure)
        if stored is not None:
            self._check_same(replayed, digests, stored)
        return replayed

    def worst(self, strategy: str, count: int, variant: int | None = None) -> list[BadGame]:
        """The games in which a seat of `strategy` scored least; among equals, kept most cards."""
        names = dict.fromkeys(entry.name for entry in self.plan.entrants)
        strategy = well_formed(strategy)
        if strategy not in names:
            raise unknown("strategy in this run", strategy, names)
        if self.plan.keep == "totals":
            raise BadInput("This run kept only totals, which do not say how single games went.")
        wanted = pl.col("strategy") == strategy
        if variant is not None:
            wanted &= pl.col("variant") == variant
        worst: list[pl.LazyFrame] = []
        for shard in range(self._store.counted_shards()):  # one at a time: memory stays flat
            seats = self._store.rows([shard]).filter(wanted)
            sums = seats.group_by("game", "seat").agg(
                pl.col("points").sum().round(9), pl.col("cards_left").sum()
            )
            worst = [_lowest(pl.concat([*worst, sums]), count).collect().lazy()]
        found = worst[0].select(BadGame._fields).collect().rows() if worst else []
        if not found:
            raise BadInput(
                f"No stored game {'' if variant is None else 'of that variant '}seats {strategy!r}."
            )
        return [BadGame(*row) for row in found]

    @cached_property
    def _entrants(self) -> list[Entrant]:
        return entrants_to_replay(self._store, self._stored_source)

    def _counterpart(self, number: int, variant: int) -> int:
        _, block, seating = self.plan.locate(number)
        seating %= self.plan.variants[variant].games_per_block
        counterpart = self.plan.game_number(GameAddress(variant, block, seating))
        self._check_played(range(counterpart, counterpart + 1))
        return counterpart

    def _check_played(self, numbers: range) -> None:
        store = self._store
        if numbers[0] == numbers[-1] == store.manifest.failed_game:
            return
        played = self.blocks * self.plan.games_per_block
        if numbers[-1] < played:
            return
        holds = f"games 0 to {played - 1}" if played else "no games"
        message = f"There is no game {numbers[-1]} in {self._folder}, which holds {holds}"
        if store.manifest.finished:
            raise BadInput(f"{message}.")
        raise BadInput(f"{message} so far. To finish it: {resume_command(self._folder)}")

    def _stored_rows(self, game: int) -> pl.DataFrame | None:
        store, shard = self._store, self._store.shard_of(self.plan.locate(game).block)
        if self.plan.keep == "totals" or not store.has(shard):
            return None
        if self._rows_at_hand is None or self._rows_at_hand[0] != shard:
            wanted = "^(game|deal|seat|place|points|digest|cheats|fault|fault_turn)$"
            self._rows_at_hand = shard, store.rows([shard]).select(wanted).collect()
        return self._rows_at_hand[1].filter(game=game)

    def _check_same(self, replayed: ReplayedGame, digests: list[int], stored: pl.DataFrame) -> None:
        same = not replayed.failure and all(
            np.allclose(stored[column], np.concatenate([deal[key] for deal in replayed.deals]))
            for column, key in (("place", "places"), ("points", "points"))
        )
        if same and "digest" in stored.columns:
            same = stored.filter(seat=0)["digest"].to_list() == digests
        if not same:
            raise BadInput(
                f"Game {replayed.number} no longer plays out as it did. "
                f"{what_may_differ(self._store)}"
            )


def entrants_to_replay(store: Store, stored_source: bool) -> list[Entrant]:
    """A run's strategies, refused unless they can be expected to play its games again."""
    plan = store.plan
    if not all(entry.loaded for entry in plan.entrants):  # a run that was just played has them
        plan = with_strategies(store, stored_source)
    if plan.keep == "totals":  # there are no rows to check each game against
        if has_unrepeatable_faults(store.totals(store.counted_shards())):
            raise BadInput(
                "This run kept only totals, which do not say where its timeouts and crashes fell. "
                "So its games cannot be played again."
            )
        here = InProcess(plan.time_limit or DEFAULT_TIME_LIMIT)
        here.load(plan)
        with redirect_stdout(sys.stderr):
            check_repeatable(store, here)
    return plan.loaded_entrants()


def _lowest(seats: pl.LazyFrame, count: int) -> pl.LazyFrame:
    """The worst seat of each of the worst games."""
    order = ["points", -pl.col("cards_left"), "game", "seat"]

    return (
        seats.bottom_k(count * MAX_PLAYERS, by=order)
        .sort(order)
        .unique("game", keep="first", maintain_order=True)
        .head(count)
    )

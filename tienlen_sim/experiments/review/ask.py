"""Chooses a run's games, replays them, and sums what a strategy's decisions cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import overload

import numpy as np

from tienlen_sim.deals.reading import read_deals
from tienlen_sim.engine.move import Move
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.experiments.common.planning import choose_seed, whole
from tienlen_sim.experiments.common.result import Result
from tienlen_sim.experiments.review.deal_result import DealReview
from tienlen_sim.experiments.review.deal_review import is_deal_file, review_deals
from tienlen_sim.experiments.review.judging import GLANCE, MistakeFinder
from tienlen_sim.experiments.review.result import Situation, StrategyReview
from tienlen_sim.experiments.review.situations import NO_BETTER_MOVE
from tienlen_sim.kit.view import View
from tienlen_sim.rules import Rules
from tienlen_sim.runs.plan import GameAddress, Plan
from tienlen_sim.runs.progress import Progress
from tienlen_sim.runs.replay import Replay
from tienlen_sim.runs.run import Folder, folder_path
from tienlen_sim.stats.estimate import Estimate, Ratio
from tienlen_sim.stats.intervals import estimate
from tienlen_sim.text import well_formed

DEFAULT_DEALS, MOST_DEALS = 1000, 1_000_000
WORST = 5

_RARE, _SLIGHT = 0.05, 0.02  # shares of all the decisions, and of all the losses


@overload
def review(
    run: Result | Folder,
    strategy: str,
    *,
    deals: int = ...,
    variant: str | None = ...,
    seed: int | None = ...,
    stored_source: bool = ...,
) -> StrategyReview: ...
@overload
def review(
    run: Folder,
    *,
    player: str | None = ...,
    rules: Rules | str | Path | None = ...,
    seed: int | None = ...,
) -> DealReview: ...
def review(
    run: Result | Folder,
    strategy: str | None = None,
    *,
    deals: int | None = None,
    variant: str | None = None,
    seed: int | None = None,
    stored_source: bool = False,
    player: str | None = None,
    rules: Rules | str | Path | None = None,
) -> StrategyReview | DealReview:
    """Judge a strategy's decisions in about so many deals of a run, or the players' in a file."""
    for_runs = {"strategy": strategy, "deals": deals, "variant": variant}
    path = None if isinstance(run, Result) else folder_path(run)
    for_files = {"player": player, "rules": rules}
    if is_deal_file(path, for_runs | {"stored-source": stored_source}, for_files):
        assert path is not None
        return review_deals(read_deals(path, rules), path.name, player, seed, Progress())
    stored = Replay(run._run.store if isinstance(run, Result) else run, stored_source)
    return review_replay(stored, strategy, deals, variant, seed, Progress())


def review_replay(
    stored: Replay,
    strategy: str | None,
    deals: int | None,
    variant: str | None,
    seed: int | None,
    progress: Progress,
) -> StrategyReview:
    plan, deals = stored.plan, DEFAULT_DEALS if deals is None else deals
    names = dict.fromkeys(entry.name for entry in plan.entrants)
    if strategy is None:
        raise BadInput(f"Choose one of the run's strategies with --strategy: {', '.join(names)}.")
    strategy = well_formed(str(strategy))
    if not 1 <= whole("deals", deals) <= MOST_DEALS:
        raise BadInput(f"A review takes 1 to {MOST_DEALS:,} deals, not {deals:,}.")
    entrants = {index for index, entry in enumerate(plan.entrants) if entry.name == strategy}
    if not entrants:
        raise unknown("strategy in this run", strategy, names)
    named = None if variant is None else stored.variant_named(str(variant))
    variants = _variants(plan, entrants, named)
    table = plan.variants[variants[0]]
    wanted = -(-int(deals) // table.rules.deals_per_game)
    chosen = sorted(islice(_seats_in_games(plan, stored.blocks, variants, entrants), wanted))
    if not chosen:
        raise BadInput(f"No stored game seats {strategy!r} yet.")

    seed = choose_seed(plan.seed if seed is None else seed)
    finder = MistakeFinder(seed, GLANCE)
    ledger, forfeits = _Ledger(finder), 0
    progress.start(0, len(chosen), None)
    with closing(stored):
        for done, (game, seat) in enumerate(chosen, 1):
            ledger.begin(plan.locate(game).block, table.rules.deals_per_game)
            replayed = stored.game(game, partial(ledger.judge, game, seat))
            if replayed.failure:
                raise replayed.failure
            events = (event for deal in replayed.deals for event in deal["events"])
            forfeits += sum(each["type"] == "forfeit" and each["seat"] == seat for each in events)
            progress.advance(done)
    return StrategyReview(
        strategy,
        table.rules,
        table.players,
        seed,
        len(chosen) * table.rules.deals_per_game,
        ledger.lost(),
        ledger.situations(),
        ledger.shown(),
        finder.worst(WORST),
        forfeits,
    )


def _variants(plan: Plan, entrants: set[int], named: int | None) -> list[int]:
    """The one named, or else the first that seats the strategy and all others at its table."""
    tables = {
        index: (each.rules.settings(), each.players)
        for index, each in enumerate(plan.variants)
        if entrants & set(each.entrants) and named in (None, index)
    }
    if not tables:
        raise BadInput("That variant does not seat the strategy.")
    return [index for index in tables if tables[index] == tables[min(tables)]]


def _seats_in_games(
    plan: Plan, blocks: int, variants: list[int], entrants: set[int]
) -> Iterator[tuple[int, int]]:
    """The strategy's games and seats, one from each block in turn: a block's games share cards."""
    for lap in count():
        is_exhausted = True
        for block in range(blocks):
            seats = []
            for index in variants:
                seatings = plan.variants[index].seating.seatings(plan.seed, range(block, block + 1))
                for seating, seat in np.argwhere(np.isin(seatings[0], list(entrants))).tolist():
                    seats.append((plan.game_number(GameAddress(index, block, seating)), seat))
            if lap < len(seats):
                is_exhausted = False
                yield seats[(block + lap) % len(seats)]
        if is_exhausted:
            return


class _Ledger:
    """The points lost so far, by block and situation."""

    def __init__(self, finder: MistakeFinder) -> None:
        self._finder, self._block = finder, 0
        self._deals, self._decisions = Counter[int](), Counter[str]()
        self._lost: defaultdict[str, defaultdict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )

    def begin(self, block: int, deals: int) -> None:
        self._block = block
        self._deals[block] += deals

    def judge(self, game: int, seat: int, view: View, move: Move) -> None:
        if view.seat == seat and (judged := self._finder.judge(view, move, game)):
            self._decisions[judged.situation] += 1
            if judged.losses is not None:
                self._lost[judged.situation][self._block] += float(judged.losses.mean())

    def lost(self, *situations: str) -> Estimate:
        """Per deal, in these situations or in all."""
        sums = [self._lost[name] for name in situations or self._decisions]
        lost = np.array(
            [sum(each.get(block, 0.0) for each in sums) for block in self._deals], float
        )
        deals = np.array(list(self._deals.values()), float)
        return estimate(Ratio(lost, deals, len(deals), signed=True))

    def situations(self) -> list[Situation]:
        found = (Situation(name, self.lost(name), n) for name, n in self._decisions.items())
        return sorted(found, key=lambda each: (-(each.lost.mean or 0), each.name))

    def shown(self) -> list[Situation]:
        """The kinds of mistake, with those that are both rare and cheap as one at the end."""
        every = [each for each in self.situations() if each.name != NO_BETTER_MOVE]
        rare = _RARE * self._decisions.total()
        slight = _SLIGHT * sum(abs(each.lost.mean or 0) for each in every)
        minor = [s.name for s in every if s.decisions < rare and abs(s.lost.mean or 0) <= slight]
        if len(minor) < 2:
            return every
        other = Situation("other", self.lost(*minor), sum(self._decisions[n] for n in minor))
        return [*(each for each in every if each.name not in minor), other]

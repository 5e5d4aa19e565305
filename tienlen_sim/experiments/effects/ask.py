"""Plans the games that measure house rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, enter, line_up, listed
from tienlen_sim.experiments.effects.changes import (
    Change,
    RulesLike,
    as_requests,
    as_typed,
    changes_asked,
)
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.rules import DEFAULT_PRESET, Rules, load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Entry, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup, Listed

DEFAULT_TABLE = "planner"
MIXED_TABLE = ("planner", "greedy")

# A run of many variants stays small by storing only the totals that its measures read.
_COUNTERS = (
    *("deals", "games", "points", "place", "outscored", "turns", "play_digest"),
    *("chops", "bomb_fate", "twos_played", "twos_chopped"),
    *("opener_deals", "opener_places", "repeat_chances", "repeat_wins"),
    *("instant_win", "frozen", "paid", "shots", "courtesy_shots", "cheats"),
)


def effects(
    strategies: StrategyLike | Iterable[StrategyLike] = (),
    *,
    vary: str | Iterable[str] | Mapping[str, Any] = (),
    against: RulesLike | Iterable[RulesLike] = (),
    mixed: bool = True,
    rules: RulesLike = DEFAULT_PRESET,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
    keep: str = "rows",
) -> Effects:
    """Play `rules` and each variant of them on the same shuffles, and measure what changes.

    `vary` is as on the command line, `["chops", "players=2,6"]`, or a mapping such as
    `{"chops": None, "players": [2, 6]}`. `against` is another rule set, tried whole and then
    setting by setting. With `mixed`, a second table of planner and greedy plays every variant too.
    """
    asked = Conditions(rules, players, games, seed, keep)
    plan = plan_effects(listed(strategies), as_requests(vary), listed(against), asked, mixed=mixed)
    return Effects.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_effects(
    strategies: Sequence[StrategyLike],
    vary: Sequence[str],
    against: Sequence[RulesLike],
    asked: Conditions,
    *,
    mixed: bool,
) -> Plan:
    """The base and each variant at the main table, and then the same at the mixed one."""
    base = asked.table(len(strategies))
    changes = changes_asked(base.rules, base.players, vary, against)
    entrants, seats = line_up(strategies or [DEFAULT_TABLE], base.players)
    variants, skipped = [Variant(BASE, base.rules, Lineup(seats))], {}
    for change in changes:
        try:
            variants.append(_variant(change, base.rules, seats))
        except BadInput as impossible:
            skipped[change.name] = str(impossible).removeprefix(f"{base.rules.name}: ")
    if len(variants) == 1:
        name, reason = next(iter(skipped.items()))
        raise BadInput(f"{name} cannot be played: {reason}")
    options = {
        "vary": list(vary),
        "against": [as_typed(other) for other in against],
        "mixed": bool(mixed),
        "skipped": skipped,
    }
    if mixed:
        entrants, pair = _with_mixed_table(entrants)
        variants += [_alternating(variant, pair) for variant in variants]
    return replace(asked.plan("effects", entrants, variants, **options), counters=_COUNTERS)


def _variant(change: Change, base: Rules, seats: tuple[int, ...]) -> Variant:
    """Raises BadInput if this change cannot be played at this table."""
    seated = load_rules(base, **change.settings).for_table(change.players or len(seats))
    resized = (*seats, *seats[-1:] * seated.players)[: seated.players]
    if set(resized) != set(seats):
        raise BadInput(f"{seated.players} seats leave out one of the strategies named.")
    return Variant(change.name, seated.rules, Lineup(resized))


def _with_mixed_table(entrants: tuple[Entry, ...]) -> tuple[tuple[Entry, ...], list[int]]:
    """The entrants with those of the mixed table added, and the indexes of those two."""
    present = [entry.name if entry.builtin else None for entry in entrants]
    added = [name for name in MIXED_TABLE if name not in present]
    return (*entrants, *enter(added)), [[*present, *added].index(name) for name in MIXED_TABLE]


def _alternating(variant: Variant, pair: Sequence[int]) -> Variant:
    """Two games a block, in which each of the pair holds every hand once."""
    seats = range(variant.players)
    tables = tuple(tuple(pair[(seat + turn) % 2] for seat in seats) for turn in range(2))
    return Variant(f"{variant.name} (mixed table)", variant.rules, Listed(tables))

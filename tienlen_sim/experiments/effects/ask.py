"""Plans the games that measure house rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.own_metrics import MetricsLike, with_metrics
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, enter, line_up, listed
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.adapting import Adapt
from tienlen_sim.experiments.effects.changes import (
    PLAYERS,
    Change,
    Request,
    RulesLike,
    as_requests,
    as_typed,
    changes_asked,
)
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.measures import COUNTERS, measure_names
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.rules import DEFAULT_PRESET, Rules, load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup, Listed

DEFAULT_TABLE = "planner"
WEAKER_PLAYER = "greedy"  # at the mixed table


def effects(
    strategies: StrategyLike | Iterable[StrategyLike] = (),
    *,
    vary: str | Iterable[str] | Mapping[str, Any] = (),
    against: RulesLike | Iterable[RulesLike] = (),
    cross: bool = False,
    whole: bool = False,
    metric: MetricsLike = (),
    adapt: bool = False,
    trainings: int | None = None,
    train_games: int | None = None,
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
    on_fault: str = "stop",
) -> Effects:
    """Play `rules` and each variant of them on the same shuffles, and measure what changes.

    `vary` is as on the command line, `["chops", "players=2..6"]`, or a mapping such as
    `{"chops": None, "players": [2, 6]}`; `cross` tries every combination. `against` is another rule
    set, tried whole and then, unless `whole`, setting by setting. With `adapt`, champion first
    trains for each rule set. With `mixed`, a second table, with greedy in it, plays them all too.
    """
    plan = plan_effects(
        listed(strategies),
        Request(as_requests(vary), listed(against), bool(cross), bool(whole)),
        Conditions(rules, players, games, seed, keep, on_fault),
        metric,
        adapting.asked_for(adapt, trainings, train_games),
        mixed=mixed,
    )
    return Effects.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_effects(
    strategies: Sequence[StrategyLike],
    request: Request,
    asked: Conditions,
    metrics: MetricsLike,
    adapt: Adapt | None,
    *,
    mixed: bool,
) -> Plan:
    """The base and each variant at the main table, and then the same at the mixed one."""
    base = asked.table(len(strategies))
    changes = changes_asked(base.rules, base.players, request)
    default = adapting.LEARNER if adapt else DEFAULT_TABLE
    entrants, seats = line_up(strategies or [default], base.players)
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
        "vary": list(request.vary),
        "against": [as_typed(other) for other in request.against],
        "cross": request.cross,
        "whole": request.whole,
        "mixed": bool(mixed),
        "skipped": skipped,
    }
    learners = [number for number, entry in enumerate(entrants) if adapting.can_train(entry)]
    learner = adapting.learner_among(entrants) if adapt else next(iter(learners), None)
    if mixed:
        entrants, better = (
            _seated(entrants, DEFAULT_TABLE) if learner is None else (entrants, learner)
        )
        entrants, weaker = _seated(entrants, WEAKER_PLAYER)
        variants += [_alternating(variant, (better, weaker)) for variant in variants]
    plan = replace(asked.plan("effects", entrants, variants, **options), counters=COUNTERS)
    plan = with_metrics(plan, metrics, measure_names())
    return adapting.in_rounds(plan, adapt, asked.games) if adapt else plan


def _variant(change: Change, base: Rules, seats: tuple[int, ...]) -> Variant:
    """Raises BadInput if this change cannot be played at this table."""
    settings = dict(change.settings)
    players = settings.pop(PLAYERS, len(seats))
    seated = load_rules(base, **settings).for_table(players)
    resized = (*seats, *seats[-1:] * seated.players)[: seated.players]
    if set(resized) != set(seats):
        raise BadInput(f"{seated.players} seats leave out one of the strategies named.")
    return Variant(change.name, seated.rules, Lineup(resized))


def _seated(
    entrants: tuple[EntrantRecord, ...], name: str
) -> tuple[tuple[EntrantRecord, ...], int]:
    """The entrants with this built-in among them, and its index."""
    present = [entry.name if entry.builtin else None for entry in entrants]
    if name in present:
        return entrants, present.index(name)
    return (*entrants, *enter([name])), len(entrants)


def _alternating(variant: Variant, pair: Sequence[int]) -> Variant:
    """Two games a block, in which each of the pair holds every hand once."""
    seats = range(variant.players)
    tables = tuple(tuple(pair[(seat + turn) % 2] for seat in seats) for turn in range(2))
    return Variant(f"{variant.name} (mixed table)", variant.rules, Listed(tables))

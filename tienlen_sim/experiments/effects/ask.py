"""Plans the games that measure house rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.own_metrics import MetricsLike, with_metrics
from tienlen_sim.experiments.common.planning import Conditions, StrategyLike, line_up, listed
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.adapting import Adapt
from tienlen_sim.experiments.effects.changes import (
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
from tienlen_sim.experiments.effects.seating import LEARNER, at_main_table, with_mixed_table
from tienlen_sim.rules import DEFAULT_PRESET
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup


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
    trains further for each rule set. With `mixed`, a table with greedy in it plays them all too.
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
    base = asked.table(len(strategies))
    options = {
        "vary": list(request.vary),
        "against": [as_typed(other) for other in request.against],
        "cross": request.cross,
        "whole": request.whole,
    }
    changes = changes_asked(base.rules, base.players, request)
    return plan_changes(strategies, changes, asked, metrics, adapt, mixed=mixed, **options)


def plan_changes(
    strategies: Sequence[StrategyLike],
    changes: Sequence[Change],
    asked: Conditions,
    metrics: MetricsLike,
    adapt: Adapt | None,
    *,
    mixed: bool,
    **options: Any,
) -> Plan:
    """The base and each change at the main table, and then the same at the mixed one."""
    base = asked.table(len(strategies))
    entrants, seats = line_up(strategies or [LEARNER], base.players)
    variants, skipped = [Variant(BASE, base.rules, Lineup(seats))], {}
    for change in changes:
        try:
            variants.append(at_main_table(change, base.rules, seats))
        except BadInput as impossible:
            skipped[change.name] = str(impossible).removeprefix(f"{base.rules.name}: ")
    if len(variants) == 1:
        name, reason = next(iter(skipped.items()))
        raise BadInput(f"{name} cannot be played: {reason}")
    adapt = adapting.needed(adapt, entrants, variants)
    if mixed:
        entrants, variants = with_mixed_table(entrants, variants)
    options = {"vary": [], "against": [], **options, "mixed": bool(mixed), "skipped": skipped}
    plan = replace(asked.plan("effects", entrants, variants, **options), counters=COUNTERS)
    plan = with_metrics(plan, metrics, measure_names())
    return adapting.in_rounds(plan, adapt, asked.games) if adapt else plan

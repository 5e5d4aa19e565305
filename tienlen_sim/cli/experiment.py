"""What the commands that run an experiment share: their options, and all that follows a plan."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any

from tienlen_sim.cli import options
from tienlen_sim.experiments.registry import kind_named
from tienlen_sim.runs.machine import Machine

if TYPE_CHECKING:
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.runs.plan import Plan


@dataclass(frozen=True, kw_only=True)
class _SharedOptions:
    """In the order that --help lists them, after a command's own."""

    deal: options.FixedHands = None
    rules: options.RulesIfGiven = None
    settings: options.Settings = None
    players: options.Players = None
    games: options.Games = None
    seed: options.Seed = None
    workers: options.Workers = None
    scheduler: options.Scheduler = None
    time_limit: options.TimeLimit = None
    on_fault: options.OnFault = "stop"
    out: options.Out = None
    keep: options.Keep = "rows"
    report: options.Report = False
    as_json: options.Json = False


def experiment(
    *, without: Collection[str] = (), takes_a_deal: bool = False
) -> Callable[[Callable[..., "Plan"]], Callable[..., None]]:
    """Make a command of a function from `Conditions` and the command's own options to a plan."""
    shared = inspect.signature(_SharedOptions).parameters
    left_out = {*without} if takes_a_deal else {*without, "deal"}
    offered = [shared[name] for name in shared if name not in left_out]

    def command_of(planner: Callable[..., "Plan"]) -> Callable[..., None]:
        @wraps(planner)
        def command(**given: Any) -> None:
            chosen = _SharedOptions(**{each.name: given.pop(each.name) for each in offered})
            machine = Machine(chosen.workers, chosen.scheduler, chosen.time_limit)
            with machine.head_start(chosen.games) as started:
                _run(lambda asked: planner(asked, **given), chosen, started)

        # Typer finds the options in these two.
        _, *own = inspect.signature(planner).parameters.values()
        command.__signature__ = inspect.Signature([*own, *offered])  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in [*own, *offered]}
        return command

    return command_of


def _run(
    planner: Callable[["Conditions"], "Plan"], chosen: _SharedOptions, machine: Machine
) -> None:
    name = options.DEFAULT_RULES if chosen.rules is None else chosen.rules
    rules = options.chosen_rules(name, None if chosen.deal else chosen.settings)
    from tienlen_sim.cli.results import watch_and_show
    from tienlen_sim.experiments.common.planning import Conditions
    from tienlen_sim.rules import parse_override
    from tienlen_sim.runs.storage.folder import new_folder

    size = chosen.players, chosen.games, chosen.seed
    asked = Conditions(rules, *size, chosen.keep, chosen.on_fault)
    settings = dict(map(parse_override, chosen.settings or []))
    plan = planner(asked.dealing(chosen.deal, chosen.rules, settings))
    kind, folder = kind_named(plan.kind), chosen.out or new_folder(plan.kind)
    watch_and_show(
        lambda progress: kind.play(plan, replace(machine, progress=progress), folder),
        as_json=chosen.as_json,
        report=chosen.report,
    )

"""Plans a search for rules: what is wanted, what may change, and with how many games."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.own_metrics import MetricsLike, with_metrics
from tienlen_sim.experiments.common.planning import (
    Conditions,
    choose_games,
    choose_seed,
    enter,
    whole,
)
from tienlen_sim.experiments.common.wording import series
from tienlen_sim.experiments.design.budget import DEFAULT_GAMES, Budget
from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.experiments.design.result import Design
from tienlen_sim.experiments.design.space import Space, named_singles, seated, usual_singles
from tienlen_sim.experiments.effects.changes import RulesLike, as_requests
from tienlen_sim.experiments.effects.contrasts import BASE
from tienlen_sim.experiments.effects.measures import COUNTERS, measure_names
from tienlen_sim.experiments.effects.seating import LEARNER, WEAKER_PLAYER
from tienlen_sim.rules import DEFAULT_PRESET, load_rules
from tienlen_sim.runs.machine import Machine
from tienlen_sim.runs.plan import MOST_GAMES, Plan, Variant
from tienlen_sim.runs.run import Folder
from tienlen_sim.runs.seating import Lineup

DEFAULT_CHANGES, MOST_CHANGES = 3, 8


def design(
    *,
    less: str | Iterable[str] = (),
    more: str | Iterable[str] = (),
    require: str | Iterable[str] = (),
    vary: str | Iterable[str] | Mapping[str, Any] = (),
    changes: int = DEFAULT_CHANGES,
    metric: MetricsLike = (),
    rules: RulesLike = DEFAULT_PRESET,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    out: Folder | None = None,
) -> Design:
    """Search for a few changes to `rules` that give `less` or `more` of some measures.

    A measure is any of `effects`, or a `metric`. A requirement is `"MEASURE >= X"`, or has `<=`.
    `vary` is as in `effects`, and says what may change: by default every switch, factor and cap.
    The result's `proposals` are the best first. With `out`, each is also a rules file there.
    """
    plan = plan_design(
        Conditions(rules, players, games, seed),
        less=_texts(less),
        more=_texts(more),
        require=_texts(require),
        vary=as_requests(vary),
        changes=changes,
        metrics=metric,
    )
    return Design.play(plan, Machine(workers, scheduler, time_limit), out)


def plan_design(
    asked: Conditions,
    *,
    less: Sequence[str],
    more: Sequence[str],
    require: Sequence[str],
    vary: Sequence[str],
    changes: int,
    metrics: MetricsLike,
) -> Plan:
    """A plan of no blocks: the two players, the base rules, and in the options how to search."""
    if not 1 <= (changes := whole("changes", changes)) <= MOST_CHANGES:
        raise BadInput(f"--changes must be 1 to {MOST_CHANGES}, not {changes}.")
    games = DEFAULT_GAMES if asked.games is None else choose_games(asked.games, ())
    if games > MOST_GAMES:
        raise BadInput(f"A run plays at most {MOST_GAMES:,} games, over all its rounds.")
    base = asked.table()
    plan = Plan(
        "design",
        choose_seed(asked.seed),
        enter([LEARNER, WEAKER_PLAYER]),
        (Variant(BASE, base.rules, Lineup((0,) * base.players)),),
        blocks=0,
        keep="totals",
        options={"less": less, "more": more, "require": require},
        counters=COUNTERS,
    )
    plan = with_metrics(plan, metrics, measure_names())
    goal = Goal.of(plan)
    in_points = any(each.in_points for each in goal.measures)
    singles = named_singles(base, vary) if vary else usual_singles(base, same_points=in_points)
    space = Space(base, singles)
    _refuse_a_hopeless_search(space, goal)
    options = goal.as_options() | {
        "vary": list(vary),
        "changes": changes,
        "games": games,
        "singles": [list(each) for each in singles],
        "budget": asdict(Budget.of(games, goal, len(singles), changes)),
    }
    return replace(plan, options=options)


def _refuse_a_hopeless_search(space: Space, goal: Goal) -> None:
    base = space.base
    if not space.singles:
        raise BadInput("--vary names only values that these rules have already. Name others.")
    if not space.alone():
        key, value = space.singles[0]
        load_rules(base.rules, **{key: value}).for_table(base.players)  # says why, if impossible
        keys = list(dict.fromkeys(key for key, _ in space.singles))
        raise BadInput(
            f"Under these rules, {series(keys)} cannot matter: other settings keep "
            f"{'them' if keys[1:] else 'it'} out of play. Vary those too, or leave --vary out."
        )
    tables = [base, *filter(None, (seated(base, dict([each])) for each in space.singles))]
    for measure in goal.measures:
        if not any(measure.applies(each.rules) for each in tables):
            raise BadInput(
                f"These rules have no {measure.name} (“{measure.label}”), and no change that may "
                "be tried brings it. Choose another measure, or other rules."
            )


def _texts(given: str | Iterable[str]) -> list[str]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return [str(each) for each in given] if is_several else [str(given)]

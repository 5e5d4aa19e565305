"""A search from start to end: the race, the final, the check by training, and the rules files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tienlen_sim.experiments.design import plans
from tienlen_sim.experiments.design.finals import Final, trained_effects
from tienlen_sim.experiments.design.goal import Goal
from tienlen_sim.experiments.design.heats import Heats
from tienlen_sim.experiments.design.race import Race
from tienlen_sim.experiments.design.space import Space
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.changes import Change
from tienlen_sim.experiments.effects.result import Effects
from tienlen_sim.files import write_whole
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.rules import Rules, load_rules
from tienlen_sim.rules.writing import commented_toml
from tienlen_sim.runs.plan import Plan
from tienlen_sim.runs.run import Run

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

_MOST_PROPOSALS = 3  # for one aim, besides the best single change


def search(rounds: "Rounds") -> Run:
    whole = rounds.plan
    goal, budget, space = Goal.of(whole), plans.budget_of(whole), space_of(whole)
    rounds.expect(budget.expected)

    heats = Heats(rounds, space, goal)
    shortlist = Race(space, goal, budget, heats.play, whole.seed).search(whole.options["changes"])
    finalists = {e.name: e for e in map(space.change, [*shortlist.leaders, *shortlist.singles])}
    final_round = len(rounds.so_far().rounds)
    final = Final(Effects(rounds.play(plans.final_plan(whole, [*finalists.values()]))), goal)

    # Beyond what champion has learned, only trained players can say who passes.
    tables = rounds.so_far().rounds[-1].plan.variants
    is_unlearned = any(beyond_range(each.rules, each.players) for each in tables)
    checked = list(finalists) if is_unlearned else _worth_showing(final, final.passed())
    passed = []
    if checked:
        plan = plans.check_plan(whole, [finalists[name] for name in checked])
        trained = Final(trained_effects(plan, adapting.play(rounds, plan)), goal)
        if is_unlearned:
            final, passed = trained, _worth_showing(trained, trained.passed())
        else:
            passed = [name for name in checked if not final.lost_in(trained, name)]

    proposals = _unbeaten(final, passed) if goal.is_trade_off else passed
    single = next((name for name in passed if final.size(name) == 1), None)
    files = {name: f"proposal-{number}.toml" for number, name in enumerate(proposals, 1)}
    if single:
        files.setdefault(single, "single-change.toml")
    if rounds.folder:
        _write_rules(rounds.folder, files, finalists, space.base.rules)
    return rounds.finish(
        {
            "raced": shortlist.raced,
            "final_round": final_round,
            "finalists": {name: dict(each.settings) for name, each in finalists.items()},
            "checked": checked,
            "unlearned": is_unlearned,
            "passed": passed,
            "proposals": proposals,
            "best_single": single,
            "files": files,
        }
    )


def space_of(whole: Plan) -> Space:
    base = whole.variants[0]
    singles = [(key, value) for key, value in whole.options["singles"]]
    return Space(base.rules.for_table(base.players), singles)


def _worth_showing(final: Final, passed: Sequence[str]) -> list[str]:
    """The best few, or the whole trade-off; and the best single change."""
    if final.goal.is_trade_off:
        best = _unbeaten(final, passed)
    else:  # one that changes the settings of a better one, or more, is no other answer
        keys = [*map(final.keys, passed)]
        other = (n for n, ours in enumerate(keys) if not any(each <= ours for each in keys[:n]))
        best = [passed[n] for n in other][:_MOST_PROPOSALS]
    single = [name for name in passed if final.size(name) == 1][:1]
    return [name for name in passed if name in (*best, *single)]


def _unbeaten(final: Final, names: Sequence[str]) -> list[str]:
    """Ties are not transitive, so the best stays even if the others beat each other in a ring."""
    front = [a for a in names if not any(final.beats_on_every_aim(b, a) for b in names)]
    return front or list(names[:1])


def _write_rules(
    folder: Path, files: Mapping[str, str], finalists: Mapping[str, Change], base: Rules
) -> None:
    for name, file in files.items():
        if not (folder / file).exists():  # `resume` must not undo a user's edits
            rules = commented_toml(load_rules(base, **finalists[name].settings))
            write_whole(folder / file, f"# Proposed by tienlen design: {name}\n{rules}")

"""The last rounds of a search, as plans of `effects`. The plan of the whole has only the base."""

from collections.abc import Sequence
from dataclasses import replace

from tienlen_sim.experiments.design.budget import Budget
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.changes import Change
from tienlen_sim.experiments.effects.seating import at_main_table, with_mixed_table
from tienlen_sim.runs.plan import Plan, Variant, blocks_for

_FINAL_BUCKETS = 256


def final_plan(whole: Plan, finalists: Sequence[Change]) -> Plan:
    """A run of `effects`, with the base and the finalists."""
    variants = at_both_tables(whole, [Change(whole.variants[0].name), *finalists])
    games = budget_of(whole).final * (1 + len(finalists))
    return replace(
        whole,
        kind="effects",
        variants=tuple(variants),
        blocks=blocks_for(games, variants),
        options={"vary": [], "against": [], "mixed": True, "skipped": {}},
        buckets=_FINAL_BUCKETS,
        shard_blocks=None,
    )


def check_plan(whole: Plan, finalists: Sequence[Change]) -> Plan:
    """The same shuffles, with a player that trains for each rule set, the base too."""
    budget, rule_sets = budget_of(whole), 1 + len(finalists)
    adapt = adapting.Adapt(1, budget.training, only=list(range(rule_sets)))
    return adapting.in_rounds(final_plan(whole, finalists), adapt, budget.check * rule_sets)


def budget_of(whole: Plan) -> Budget:
    return Budget(**whole.options["budget"])


def at_both_tables(whole: Plan, changes: Sequence[Change]) -> list[Variant]:
    base = whole.variants[0]
    main = [at_main_table(each, base.rules, (0,) * base.players) for each in changes]
    named = [replace(each, name=each.name or base.name) for each in main]
    return with_mixed_table(whole.entrants, named)[1]

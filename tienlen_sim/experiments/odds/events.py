"""The events that `odds` reports for one hand. Their names are keys of its JSON."""

from typing import NamedTuple

from tienlen_sim.cards import ACE, TWO
from tienlen_sim.experiments.odds import patterns
from tienlen_sim.experiments.odds.patterns import DRAGON, ONE_COLOUR, Pattern, any_of, run
from tienlen_sim.rules import Rules, Seated
from tienlen_sim.rules.ruleset import is_combination
from tienlen_sim.rules.shapes import SHAPES, Shape

_INSTANT_WINS_BY_RANK = {
    "dragon": DRAGON,
    "four_twos": patterns.twos(4),
    "six_pairs": patterns.pairs(6),
    "five_pair_run": run(2, 5, top_rank=ACE),
    "four_threes": run(4, 1, top_rank=0),
    "three_triple_run": run(3, 3, top_rank=ACE),
    "three_triples": patterns.triples(3),
    "four_triples": patterns.triples(4),
    "every_rank": run(1, 13),
}


class HandEvent(NamedTuple):
    label: str
    pattern: Pattern


def hand_events(table: Seated) -> dict[str, HandEvent]:
    rules = table.rules
    runs = {
        f"run_of_{shape}".replace(" ", "_"): HandEvent(f"{shape} in a row", holding(shape, rules))
        for shape in SHAPES
        if min(shape) > 1 and (shape.width == 2 or is_combination(shape, rules))
    }
    return {
        "dragon": HandEvent("a dragon (3 to A)", DRAGON),
        "all_ranks": HandEvent("all 13 ranks", _INSTANT_WINS_BY_RANK["every_rank"]),
        "four_twos": HandEvent("four 2s", _INSTANT_WINS_BY_RANK["four_twos"]),
        "bomb": HandEvent("a bomb that can chop", _any_bomb(table)),
        "quad": HandEvent("4 of a kind", run(4, 1)),
        "five_of_a_kind": HandEvent("5 of a kind", run(5, 1)),
        "six_of_a_kind": HandEvent("6 of a kind", run(6, 1)),
        **runs,
        "six_pairs": HandEvent("any six pairs", _INSTANT_WINS_BY_RANK["six_pairs"]),
        "five_pair_run": HandEvent(
            "5 pairs in a row, no 2s", _INSTANT_WINS_BY_RANK["five_pair_run"]
        ),
        "one_colour": HandEvent("only one colour", ONE_COLOUR),
        "four_threes": HandEvent("four 3s", _INSTANT_WINS_BY_RANK["four_threes"]),
        "three_triple_run": HandEvent(
            "3 triples in a row, no 2s", _INSTANT_WINS_BY_RANK["three_triple_run"]
        ),
        "three_triples": HandEvent("any three triples", _INSTANT_WINS_BY_RANK["three_triples"]),
        "four_triples": HandEvent("any four triples", _INSTANT_WINS_BY_RANK["four_triples"]),
        "instant_win": HandEvent("an instant win", _any_instant_win(rules)),
    }


def holding(shape: Shape, rules: Rules) -> Pattern:
    """The ranks for a shape, with 2s only where the rules let them in."""
    twos_in_runs = {1: rules.twos_in_sequences, 2: rules.twos_in_pair_runs}.get(shape.width)
    return run(shape.width, shape.ranks, TWO if shape.ranks == 1 or twos_in_runs else ACE)


def _any_bomb(table: Seated) -> Pattern:
    # A hand with a larger bomb also holds the smallest of that family.
    smallest: dict[int, Shape] = {}
    for shape in sorted(frozenset[Shape]().union(*table.chop_table.values())):
        if is_combination(shape, table.rules):
            smallest.setdefault(shape.width if shape.ranks > 1 else 0, shape)
    return any_of([holding(shape, table.rules) for shape in smallest.values()])


def _any_instant_win(rules: Rules) -> Pattern:
    listed = [each for name, each in _INSTANT_WINS_BY_RANK.items() if name in rules.instant_wins]
    if "one_colour" in rules.instant_wins:
        return patterns.or_one_colour(any_of(listed))
    return any_of(listed)

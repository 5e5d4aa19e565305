"""Who sits at the main table and at the mixed one, under each rule set."""

from collections.abc import Sequence

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import enter
from tienlen_sim.experiments.effects.changes import PLAYERS, Change
from tienlen_sim.rules import Rules, load_rules
from tienlen_sim.runs.plan import EntrantRecord, Variant
from tienlen_sim.runs.seating import Lineup, Listed

LEARNER = "champion"
WEAKER_PLAYER = "greedy"  # at the mixed table

Entrants = tuple[EntrantRecord, ...]


def can_train(entry: EntrantRecord) -> bool:
    if entry.builtin:
        return entry.function_name == LEARNER
    return (entry.path or "").lower().endswith(".npz")


def at_main_table(change: Change, base: Rules, seats: tuple[int, ...]) -> Variant:
    """Raises BadInput if this change cannot be played at this table."""
    settings = dict(change.settings)
    players = settings.pop(PLAYERS, len(seats))
    seated = load_rules(base, **settings).for_table(players)
    resized = (*seats, *seats[-1:] * seated.players)[: seated.players]
    if set(resized) != set(seats):
        raise BadInput(f"{seated.players} seats leave out one of the strategies named.")
    return Variant(change.name, seated.rules, Lineup(resized))


def with_mixed_table(
    entrants: Entrants, variants: Sequence[Variant]
) -> tuple[Entrants, list[Variant]]:
    """The variants, and then each of them again with greedy in every other seat.

    The other seats go to a named player that can train, or else to planner if it was named.
    """
    learners = [number for number, entry in enumerate(entrants) if can_train(entry)]
    planners = [n for n, e in enumerate(entrants) if e.builtin and e.function_name == "planner"]
    named = [*learners, *planners]
    entrants, better = (entrants, named[0]) if named else _including(entrants, LEARNER)
    entrants, weaker = _including(entrants, WEAKER_PLAYER)
    return entrants, [*variants, *(_alternating(each, (better, weaker)) for each in variants)]


def _including(entrants: Entrants, name: str) -> tuple[Entrants, int]:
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

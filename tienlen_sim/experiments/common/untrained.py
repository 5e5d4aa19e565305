"""Saying when a network played under rules that it was not trained for."""

from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor, is_network, nearest_shipped, shipped_tables
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.shell import command


def knows_the_rules(entry: EntrantRecord) -> bool:
    """Whether it is a built-in network whose weights follow from each table's own rules."""
    return entry.builtin and is_network(entry.fingerprint) and not takes_nearest_file(entry)


def takes_nearest_file(entry: EntrantRecord) -> bool:
    """Whether it plays by the first version of a network, which has a file for each preset."""
    return any(each.endswith("@1") for each in _networks(entry))


def untrained(plan: Plan) -> list[str]:
    """A note for each such entrant, about the first table that its weights do not fit."""
    notes: dict[str, str] = {}
    for variant in plan.variants:
        played = TrainedFor(variant.rules, variant.players)
        for entry in (plan.entrants[index] for index in variant.entrants):
            if entry.name not in notes and (why := _misfit(entry, played)):
                start = entry.path if entry.trained_for else None
                train = command("train", rules=played.rules, players=played.players, from_=start)
                notes[entry.name] = (
                    f"{entry.name} was not trained for {played}: {why}. To adapt it: {train}"
                )
    return list(notes.values())


def _misfit(entry: EntrantRecord, played: TrainedFor) -> str | None:
    if entry.trained_for:
        trained = TrainedFor.from_json(dict(entry.trained_for))
    elif takes_nearest_file(entry):
        trained = shipped_tables()[nearest_shipped(played)]
    else:
        return beyond_range(played.rules, played.players) if _networks(entry) else None
    return f"its weights are for {trained}" if trained.distance(played) else None


def _networks(entry: EntrantRecord) -> list[str]:
    """The built-in networks whose shipped weights it plays by, as `champion@2`."""
    if any(name.endswith(".npz") for name in entry.files or ()):
        return []
    return list(filter(is_network, [entry.fingerprint] if entry.builtin else entry.builtins))

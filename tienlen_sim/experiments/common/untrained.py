"""Saying when a network played under rules that it was not trained for."""

from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor, is_network, nearest_shipped, shipped_purposes
from tienlen_sim.rules.writing import rules_options
from tienlen_sim.runs.plan import EntrantRecord, Plan
from tienlen_sim.runs.storage.commands import shell_line


def untrained(plan: Plan) -> list[str]:
    """A note for each such entrant, about the first table that its weights do not fit."""
    notes: dict[str, str] = {}
    for variant in plan.variants:
        played = TrainedFor(variant.rules, variant.players)
        for entry in (plan.entrants[index] for index in variant.entrants):
            if entry.name not in notes and (misfit := _misfit(entry, played)):
                start = entry.path if entry.trained_for else None
                options = [*rules_options(played.rules), "--players", played.players]
                command = shell_line(
                    "tienlen", "train", *(["--from", start] if start else []), *options
                )
                notes[entry.name] = (
                    f"{entry.name} was not trained for {played}: {misfit}. To adapt it: {command}"
                )
    return list(notes.values())


def _misfit(entry: EntrantRecord, played: TrainedFor) -> str | None:
    """Why the entrant's weights do not fit; None if they do, or if it has none."""
    networks = list(filter(is_network, [entry.fingerprint] if entry.builtin else entry.builtins))
    if entry.trained_for:
        trained = TrainedFor.from_json(dict(entry.trained_for))
    elif not networks or any(name.endswith(".npz") for name in entry.files or ()):
        return None
    elif any(version.endswith("@1") for version in networks):
        trained = shipped_purposes()[nearest_shipped(played)]
    else:
        return beyond_range(played.rules, played.players)
    return f"its weights are for {trained}" if trained.distance(played) else None

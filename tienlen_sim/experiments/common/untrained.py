"""Saying when a network played under rules that it was not trained for."""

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
            trained = _trained_for(entry, played)
            if trained and trained.distance(played) and entry.name not in notes:
                start = ["--from", entry.path] if entry.trained_for else []
                options = [*start, *rules_options(played.rules), "--players", played.players]
                notes[entry.name] = (
                    f"{entry.name} was not trained for {played}: its weights are for "
                    f"{trained}. To adapt it: {shell_line('tienlen', 'train', *options)}"
                )
    return list(notes.values())


def _trained_for(entry: EntrantRecord, played: TrainedFor) -> TrainedFor | None:
    if entry.trained_for:
        return TrainedFor.from_json(dict(entry.trained_for))
    has_own_weights = any(name.endswith(".npz") for name in entry.files or ())
    if not has_own_weights and any(
        map(is_network, [entry.fingerprint] if entry.builtin else entry.builtins)
    ):
        return shipped_purposes()[nearest_shipped(played)]
    return None

"""The games that measure a training: a point of its curve at each stage, then the confirmation."""

from tienlen_sim.experiments.tuning.trials import Trial, round_seed
from tienlen_sim.runs.plan import EntrantRecord, Plan, Variant, blocks_for
from tienlen_sim.runs.seating import Listed

SCRATCH = "scratch"
STAGES = 8
WEIGHTS_FILE = "champion.npz"
PLANNER, START, TRAINED = range(3)  # the entrants of the confirmation
# Its variants: who sits alone, and among whom.
CONFIRMATIONS = ((TRAINED, START), (START, PLANNER), (TRAINED, PLANNER))


def games_by(whole: Plan, stage: int) -> int:
    """The games of self-play up to the end of a stage. Stage 0 is the start."""
    return int(whole.options["games"]) * stage // STAGES


def curve_plan(whole: Plan, weights: EntrantRecord) -> Plan:
    """Alone against `planner`. Every stage gets the same shuffles."""
    games = min(whole.options["games"] // 12, 20_000)
    return _plan(whole, "train curve", (*whole.entrants, weights), [(1, PLANNER)], games)


def confirmation_plan(whole: Plan, start: EntrantRecord, trained: EntrantRecord) -> Plan:
    games = min(whole.options["games"] // 2, 300_000)
    entrants = (*whole.entrants, start, trained)
    return _plan(whole, "train confirmation", entrants, list(CONFIRMATIONS), games)


def _plan(
    whole: Plan,
    kind: str,
    entrants: tuple[EntrantRecord, ...],
    pairs: list[tuple[int, int]],
    games: int,
) -> Plan:
    table = whole.variants[0]
    variants = tuple(
        Variant(
            f"{entrants[lone].name} among {entrants[rest].name}",
            table.rules,
            Listed(tuple(Trial(rest, alone=True).tables(lone, table.players))),
        )
        for lone, rest in pairs
    )
    seed, blocks = round_seed(whole.seed, -len(pairs)), max(blocks_for(games, variants), 16)
    counters = ("points", "deals", "cheats")
    return Plan(kind, seed, entrants, variants, blocks, "totals", counters=counters, buckets=128)

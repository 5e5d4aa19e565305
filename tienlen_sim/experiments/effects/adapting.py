"""`--adapt`: the trainings, and then a round of games for each rule set.

The plan of the whole has the variants of a plain run, and no blocks. Every round plays the same
shuffles. In it, each training for that rule set takes the learner's seats in turn, and so does
each training for the base.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import choose_games, enter, whole
from tienlen_sim.experiments.effects.contrasts import Pairing
from tienlen_sim.runs.plan import MOST_ENTRANTS, MOST_GAMES, EntrantRecord, Plan, Variant
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.seating import Lineup, Listed
from tienlen_sim.runs.trainings import TrainingJob

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

LEARNER = "champion"
MOST_TRAININGS = 20
MOST_TRAIN_GAMES = 10**9
_BUCKETS = 256  # a round has many variants, and each has totals for every bucket


@dataclass(frozen=True)
class Adapt:
    trainings: int = 4  # for each rule set
    train_games: int = 20_000  # in each


class RoundVariant(NamedTuple):
    """One variant of a round."""

    table: int  # 0 is the main table
    pairing: Pairing
    training: int


def asked_for(adapt: bool, trainings: int | None, train_games: int | None) -> Adapt | None:
    given = {"trainings": trainings, "train_games": train_games}
    sizes = {name: whole(name, size) for name, size in given.items() if size is not None}
    if not adapt:
        if sizes:
            raise BadInput("--trainings and --train-games belong to --adapt. Add that too.")
        return None
    asked = Adapt(**sizes)
    if not 2 <= asked.trainings <= MOST_TRAININGS:
        raise BadInput(
            f"--trainings must be 2 to {MOST_TRAININGS}, not {asked.trainings}: it takes two to "
            "measure their luck."
        )
    if not 1 <= asked.train_games <= MOST_TRAIN_GAMES:
        raise BadInput(f"--train-games must be 1 to {MOST_TRAIN_GAMES:,}, not {asked.train_games}.")
    return asked


def adapt_of(plan: Plan) -> Adapt | None:
    return Adapt(**plan.options["adapt"]) if "adapt" in plan.options else None


def rule_sets(plan: Plan) -> Sequence[Variant]:
    """The base and the variants, at the main table."""
    return plan.variants[: len(plan.variants) // _tables(plan)]


def learner_among(entrants: Sequence[EntrantRecord]) -> int:
    found = [number for number, entry in enumerate(entrants) if can_train(entry)]
    if len(found) != 1:
        raise BadInput(
            f"With --adapt, seat just one strategy that can train: {LEARNER}, or a file from "
            "'tienlen train'. Any others play as they always do."
        )
    return found[0]


def in_rounds(plan: Plan, adapt: Adapt, games: int | None) -> Plan:
    """The plan of the whole, for a plain plan. The games are shared among all the rounds."""
    if len(plan.entrants) + 2 * adapt.trainings > MOST_ENTRANTS:
        raise BadInput(
            f"Name fewer strategies: with the trained ones, {MOST_ENTRANTS} is the most."
        )
    plan = replace(
        plan, blocks=0, buckets=_BUCKETS, options={**plan.options, "adapt": asdict(adapt)}
    )
    blocks = -(-choose_games(games, plan.entrants) // games_per_block(plan))
    if blocks * games_per_block(plan) > MOST_GAMES:
        raise BadInput(f"A run plays at most {MOST_GAMES:,} games, over all its variants.")
    return replace(plan, options={**plan.options, "blocks": blocks})


def games_per_block(plan: Plan) -> int:
    """Over all the rounds."""
    return sum(variant.games_per_block for variant in all_variants(plan))


def all_variants(plan: Plan) -> Iterator[Variant]:
    """The variant of the whole that each variant of each round stands for."""
    for number in range(len(rule_sets(plan))):
        yield from (
            _variant_of(plan, round_variant) for round_variant in round_variants(plan, number)
        )


def round_variants(plan: Plan, number: int) -> list[RoundVariant]:
    """The variants of the round for this rule set, in order."""
    pairings = dict.fromkeys([Pairing(number, number), Pairing(number, 0)])
    trainings = range(plan.options["adapt"]["trainings"])
    return [
        RoundVariant(t, pairing, n)
        for t in range(_tables(plan))
        for pairing in pairings
        for n in trainings
    ]


def stand_ins(plan: Plan, round_variant: RoundVariant) -> dict[int, int]:
    """For each entrant of the whole at this table, the round's entrant that plays for it."""
    learner, trainings = learner_among(plan.entrants), plan.options["adapt"]["trainings"]
    trained = (
        len(plan.entrants)
        + bool(round_variant.pairing.players) * trainings
        + round_variant.training
    )
    return {
        each: trained if each == learner else each
        for each in _variant_of(plan, round_variant).entrants
    }


def trainings_of(plan: Plan) -> list[TrainingJob]:
    adapt = Adapt(**plan.options["adapt"])
    return [
        TrainingJob(f"{number}-{n + 1}", each.rules, each.players, adapt.train_games, seed)
        for number, each in enumerate(rule_sets(plan))
        for n in range(adapt.trainings)
        for seed in [_training_seed(plan.seed, number, n)]
    ]


def play(rounds: "Rounds") -> Run:

    plan = rounds.plan
    adapt, played = Adapt(**plan.options["adapt"]), rule_sets(plan)
    learner = plan.entrants[learner_among(plan.entrants)]
    trainings, blocks = trainings_of(plan), plan.options["blocks"]
    rounds.expect(len(trainings) * adapt.train_games + blocks * games_per_block(plan))
    with TemporaryDirectory(prefix="tienlen-") as scratch:
        files = rounds.train(_weights_of(learner, played[0]), trainings, Path(scratch))
        for number in range(len(played)):
            of = (files[n * adapt.trainings :][: adapt.trainings] for n in sorted({0, number}))
            trained = [_named(entry, learner.name) for each in of for entry in enter(each)]
            variants = tuple(
                _with_stand_ins(plan, round_variant)
                for round_variant in round_variants(plan, number)
            )
            games = {"variants": variants, "blocks": blocks, "shard_blocks": None}
            rounds.play(
                replace(plan, kind="effects round", entrants=(*plan.entrants, *trained), **games)
            )
    return rounds.finish({})


def _tables(plan: Plan) -> int:
    return 2 if plan.options["mixed"] else 1


def can_train(entry: EntrantRecord) -> bool:
    if entry.builtin:
        return entry.function_name == LEARNER
    return (entry.path or "").lower().endswith(".npz")


def _weights_of(learner: EntrantRecord, base: Variant) -> bytes:
    """Those with which it would play the base rules."""
    from tienlen_sim.learning.shipped import fitting

    assert learner.loaded
    assert learner.loaded.file
    if learner.builtin:
        return fitting(base.rules, base.players).content()
    (content,) = (learner.loaded.file.files or {}).values()
    return content


def _variant_of(plan: Plan, round_variant: RoundVariant) -> Variant:
    return plan.variants[round_variant.table * len(rule_sets(plan)) + round_variant.pairing.rules]


def _with_stand_ins(plan: Plan, round_variant: RoundVariant) -> Variant:
    variant, seated = _variant_of(plan, round_variant), stand_ins(plan, round_variant)
    seating: Lineup | Listed
    if isinstance(variant.seating, Lineup):
        seating = Lineup(tuple(seated[each] for each in variant.seating.seats))
    else:
        assert isinstance(variant.seating, Listed)
        seating = Listed(tuple(tuple(seated[e] for e in table) for table in variant.seating.tables))
    name = f"{variant.name}, trained {round_variant.pairing.players}-{round_variant.training + 1}"
    return Variant(name, variant.rules, seating)


def _named(entry: EntrantRecord, name: str) -> EntrantRecord:
    assert entry.loaded
    return replace(entry, name=name, loaded=replace(entry.loaded, name=name))


def _training_seed(seed: int, rule_set: int, training: int) -> int:
    """Its own for each training, and unrelated to the shuffles that are measured."""
    digest = hashlib.sha256(f"training {seed} {rule_set} {training}".encode()).digest()
    return int.from_bytes(digest[:6])

"""A run whose players train: the trainings, and then a round of games for each rule set.

The plan of the whole has the variants of a plain run, and no blocks. Every round plays the same
shuffles. In it, each training for that rule set takes the learner's seats in turn. With `--adapt`,
so does each training for the base.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import choose_games, whole
from tienlen_sim.experiments.common.untrained import knows_the_rules
from tienlen_sim.experiments.effects.changes import calls_for_other_play
from tienlen_sim.experiments.effects.contrasts import Pairing
from tienlen_sim.experiments.effects.seating import LEARNER, can_train
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor, nearest_shipped
from tienlen_sim.runs.plan import MOST_ENTRANTS, MOST_GAMES, EntrantRecord, Plan, Variant
from tienlen_sim.runs.run import Run
from tienlen_sim.runs.seating import Lineup, Listed
from tienlen_sim.runs.trainings import TrainingJob

if TYPE_CHECKING:
    from tienlen_sim.runs.rounds import Rounds

MOST_TRAININGS = 20
MOST_TRAIN_GAMES = 10**9
_BUCKETS = 256  # a round has many variants, and each has totals for every bucket


@dataclass(frozen=True)
class Adapt:
    trainings: int = 4  # for each rule set
    train_games: int = 20_000  # in each
    # Without `--adapt`, the rule sets that are beyond what the learner knows. No others train.
    only: Sequence[int] | None = None
    # Variants that call for no other play than a base that trains, and so have its players.
    like_the_base: Sequence[int] = ()

    @property
    def is_asked(self) -> bool:
        """Whether this is `--adapt`, which also parts the rule from the habit."""
        return self.only is None

    def trains_for(self, rule_set: int) -> bool:
        return self.only is None or rule_set in self.only

    def players_of(self, rule_set: int) -> list[int]:
        """The rule sets whose players play this one, its own first."""
        if self.is_asked:
            return list(dict.fromkeys([rule_set, 0]))
        return [0 if rule_set in self.like_the_base else rule_set]


class RoundVariant(NamedTuple):
    """One variant of a round."""

    table: int  # 0 is the main table
    pairing: Pairing
    training: int | None  # None where the learner plays as it is


def asked_for(adapt: bool, trainings: int | None, train_games: int | None) -> Adapt | None:
    given = {"trainings": trainings, "train_games": train_games}
    sizes: dict[str, Any] = {k: whole(k, size) for k, size in given.items() if size is not None}
    if not (adapt or sizes):
        return None
    asked = Adapt(**sizes, only=None if adapt else ())
    if not 2 <= asked.trainings <= MOST_TRAININGS:
        raise BadInput(
            f"--trainings must be 2 to {MOST_TRAININGS}, not {asked.trainings}: it takes two to "
            "measure their luck."
        )
    if not 1 <= asked.train_games <= MOST_TRAIN_GAMES:
        raise BadInput(f"--train-games must be 1 to {MOST_TRAIN_GAMES:,}, not {asked.train_games}.")
    return asked


def needed(
    asked: Adapt | None, entrants: Sequence[EntrantRecord], played: Sequence[Variant]
) -> Adapt | None:
    """The training for this main table: all that was asked for, or else what its learner lacks."""
    if asked and asked.is_asked:
        learner_among(entrants)
        return asked
    beyond = [n for n, each in enumerate(played) if beyond_range(each.rules, each.players)]
    if beyond and [knows_the_rules(each) for each in entrants if can_train(each)] == [True]:
        tables = [each.rules.for_table(each.players) for each in played]
        variants = beyond[1:] if 0 in beyond else []
        alike = [n for n in variants if not calls_for_other_play(tables[0], tables[n])]
        only = [n for n in beyond if n not in alike]
        return replace(asked or Adapt(), only=only, like_the_base=alike)
    if asked:
        raise BadInput("--trainings and --train-games belong to --adapt. Add that too.")
    return None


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
    adapt = Adapt(**plan.options["adapt"])
    return [
        RoundVariant(table, Pairing(number, trained_for), training)
        for table in range(_tables(plan))
        for trained_for in adapt.players_of(number)
        for training in (range(adapt.trainings) if adapt.trains_for(trained_for) else [None])
    ]


def stand_ins(plan: Plan, round_variant: RoundVariant) -> dict[int, int]:
    """For each entrant of the whole at this table, the round's entrant that plays for it."""
    seated = {each: each for each in _variant_of(plan, round_variant).entrants}
    if round_variant.training is not None:
        adapt = Adapt(**plan.options["adapt"])
        rules, players = round_variant.pairing
        earlier = _trained_in(adapt, rules).index(players)
        trained = len(plan.entrants) + earlier * adapt.trainings + round_variant.training
        seated[learner_among(plan.entrants)] = trained
    return seated


def trainings_of(plan: Plan) -> dict[int, list[TrainingJob]]:
    """By the number of the rule set."""
    adapt = Adapt(**plan.options["adapt"])
    return {
        number: [
            TrainingJob(f"{number}-{n + 1}", each.rules, each.players, adapt.train_games, seed)
            for n in range(adapt.trainings)
            for seed in [_training_seed(plan.seed, number, n)]
        ]
        for number, each in enumerate(rule_sets(plan))
        if adapt.trains_for(number)
    }


def play(rounds: "Rounds", plan: Plan) -> list[Run]:
    """Train for the plan of a whole, and play its rounds."""
    adapt, played = Adapt(**plan.options["adapt"]), rule_sets(plan)
    learner = plan.entrants[learner_among(plan.entrants)]
    trainings, blocks = trainings_of(plan), plan.options["blocks"]
    jobs = [job for each in trainings.values() for job in each]
    runs = []
    with TemporaryDirectory(prefix="tienlen-") as scratch:
        paths = rounds.train(_start_of(learner, played[0]), jobs, Path(scratch))
        files = dict(zip(jobs, paths, strict=True))
        for number in range(len(played)):
            seated = [files[job] for n in _trained_in(adapt, number) for job in trainings[n]]
            entrants = *plan.entrants, *(_seated_as(learner.name, path) for path in seated)
            variants = tuple(_with_stand_ins(plan, each) for each in round_variants(plan, number))
            games = {"variants": variants, "blocks": blocks, "shard_blocks": None}
            its_round = replace(plan, kind="effects round", entrants=entrants, **games)
            runs.append(rounds.play(its_round))
    return runs


def all_games(plan: Plan) -> int:
    """Those of the trainings, and those that are measured."""
    practice = sum(job.games for each in trainings_of(plan).values() for job in each)
    return practice + int(plan.options["blocks"]) * games_per_block(plan)


def _trained_in(adapt: Adapt, rule_set: int) -> list[int]:
    """The rule sets whose trainings are entrants of this one's round, in order."""
    return sorted(filter(adapt.trains_for, adapt.players_of(rule_set)))


def _tables(plan: Plan) -> int:
    return 2 if plan.options["mixed"] else 1


def _start_of(learner: EntrantRecord, base: Variant) -> bytes | None:
    """The weights with which it plays the base rules; None if it has its own for every rule set."""
    if knows_the_rules(learner):
        return None
    if learner.builtin:
        return (SHIPPED / nearest_shipped(TrainedFor(base.rules, base.players))).read_bytes()
    assert learner.loaded
    assert learner.loaded.file
    (content,) = (learner.loaded.file.files or {}).values()
    return content


def _variant_of(plan: Plan, round_variant: RoundVariant) -> Variant:
    return plan.variants[round_variant.table * len(rule_sets(plan)) + round_variant.pairing.rules]


def _with_stand_ins(plan: Plan, round_variant: RoundVariant) -> Variant:
    variant, seated = _variant_of(plan, round_variant), stand_ins(plan, round_variant)
    if round_variant.training is None:
        return variant
    seating: Lineup | Listed
    if isinstance(variant.seating, Lineup):
        seating = Lineup(tuple(seated[each] for each in variant.seating.seats))
    else:
        assert isinstance(variant.seating, Listed)
        seating = Listed(tuple(tuple(seated[e] for e in table) for table in variant.seating.tables))
    name = f"{variant.name}, trained {round_variant.pairing.players}-{round_variant.training + 1}"
    return Variant(name, variant.rules, seating)


def _seated_as(name: str, weights: Path) -> EntrantRecord:
    from tienlen_sim.runs.storage.sources import load_weights  # imports Numba

    return EntrantRecord.of(replace(load_weights(weights), name=name))


def _training_seed(seed: int, rule_set: int, training: int) -> int:
    """Its own for each training, and unrelated to the shuffles that are measured."""
    digest = hashlib.sha256(f"training {seed} {rule_set} {training}".encode()).digest()
    return int.from_bytes(digest[:6])

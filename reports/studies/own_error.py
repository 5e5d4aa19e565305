"""Do the quick answers of `effects` agree with players who trained long for each rule?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from reports.lab import Lab
from reports.long_trainings import LongTraining, train_games
from reports.page import COLOURS, Figure, Page, mean_of, source_of_all, table
from reports.rule_changes import BASES, each_alone
from tienlen_sim.experiments.common.tables import estimates
from tienlen_sim.experiments.effects import own_error
from tienlen_sim.experiments.effects.changes import rules_in_words
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.listings import change_of
from tienlen_sim.experiments.effects.result import MOST_SENTENCES, Effects
from tienlen_sim.experiments.effects.seating import LEARNER, WEAKER_PLAYER
from tienlen_sim.experiments.effects.sentences import facts_told
from tienlen_sim.report.charts import Group, Row, Rows, Scale
from tienlen_sim.stats.estimate import Estimate
from tienlen_sim.stats.multiplicity import holm

CHECKED = {
    "playpendium": (
        *("hand_size=9", "twos_in_sequences=false", "pair_runs=false", "shortest_sequence=4"),
        *("follow_suit=true", "chops=none", "pass_locks_out=false", "after_going_out=clear"),
        *("deal_ends=first_out", "finish_on_twos=last_place", "scoring=winner"),
        *("scoring=cards_left", "chop_payments=true", "rotten_payments=true", "frozen=true"),
    ),
    "southern": (
        *("players=3", "pass_locks_out=false", "chop_after_pass=any", "deal_ends=first_out"),
        *("chop_payments=false", "frozen=false", "price_red_two=8", "price_frozen=12"),
    ),
    "dem-la": (
        *("players=2", "hand_size=10", "rotten_payments=false", "three_spades_loss_factor=1"),
        *("must_block=false", "bill_cap=30"),
    ),
    "northern": ("deal_ends=first_out",),
}
CHANGES = [LongTraining(preset, change) for preset in CHECKED for change in CHECKED[preset]]
HELD_OUT = CHANGES[1::2]  # the allowance for the player's own error was set without these
# A preset's luck would count in each of its changes, so one that has several trains twice.
PRESETS = {
    preset: [LongTraining(preset, number=n + 1) for n in range(min(len(changes), 2))]
    for preset, changes in CHECKED.items()
}
_MOST_ROWS = 12


@dataclass(frozen=True)
class Checked:
    """One effect of one change, beside what the long trainings found."""

    training: LongTraining
    effect: Contrast
    long: float
    long_luck: float  # the reach of the cards' luck in that
    beats_luck: bool  # whether it would be clear, were the player's own error ignored
    sentence: int | None  # its place among the findings

    @property
    def is_right(self) -> bool:
        return mean_of(self.effect.change) * self.long > 0

    @property
    def is_covered(self) -> bool:
        change = self.effect.change
        end = change.high if self.long > mean_of(change) else change.low
        reach = math.hypot((end or 0) - mean_of(change), self.long_luck)
        return abs(self.long - mean_of(change)) <= reach

    @property
    def is_sizeable(self) -> bool:
        return abs(self.long) >= max(self.effect.noticeable, self.long_luck)

    @property
    def label(self) -> str:
        return f"{rules_in_words(self.training.preset)}, {self.training.change}"


def study(lab: Lab) -> Page:
    checked, quick, long = check(lab)
    clear = [each for each in checked if each.effect.real]
    told = [each for each in checked if each.sentence is not None]
    held_out = [each for each in checked if each.training in HELD_OUT]
    tuned = [each for each in checked if each.training not in HELD_OUT]
    columns = zip(_figures(checked), _figures(tuned), _figures(held_out), strict=True)
    wrong = sorted((each for each in clear if not each.is_right), key=lambda e: -e.effect.size)
    return Page(
        "Can the quick answer be trusted?",
        f"On {len(CHANGES)} changes from {len(CHECKED)} presets, players who trained long for each "
        f"rule find the same sign for {_share([e.is_right for e in clear])} of the effects that "
        f"`effects` calls clear, and for {_share([e.is_right for e in told])} of its findings.",
        [
            f"`{LEARNER}` learned all the rules at once, so it plays no rule set quite as a "
            "specialist would. Here each default run is set beside specialists who owe nothing to "
            f"its weights. Each began from the nearest file of `{LEARNER}@1`, and played "
            f"{train_games(lab):,} games against itself. Each rule set had one such training, and "
            "a preset with several changes had two.",
            table(
                ["", f"All {len(CHANGES)} changes", "Those that set the allowance", "The others"],
                ([row[0][0], *(value for _, value in row)] for row in columns),
            ),
            "Effects are counted at both tables. An effect is sizeable if the specialists find a "
            "change that a player would notice, beyond the luck of their cards. A specialist has "
            "an error of its own too, so some of the disagreement is not `champion`'s.",
            "## The allowance",
            "The interval of a difference covers the luck of the cards and two more parts: "
            f"{own_error.OF_THE_CHANGE:.0%} of the change, and {own_error.OF_THE_NOTICEABLE:.0%} "
            "of the least change that a player would notice. The three add as squares. The two "
            "shares were chosen on half of the changes, so that at least 95% of the specialists' "
            "figures fell within the interval. The other changes test them.",
            Figure(_chart(told), source_of_all(f"{len(CHECKED)} presets", [*quick, *long])),
            "## Clear effects with the wrong sign" * bool(wrong),
            table(
                ["Change", "Measure", "Table", "`effects`", "Specialists"],
                map(_wrong_row, wrong[:_MOST_ROWS]),
            )
            * bool(wrong),
        ],
        [result.command for result in quick],
    )


def trainings() -> list[LongTraining]:
    return [*(each for preset in PRESETS.values() for each in preset), *CHANGES]


def check(lab: Lab) -> tuple[list[Checked], list[Effects], list[Effects]]:
    """Every effect of every change; the default runs; and the runs of the long trainings."""
    long = {each: each.start(lab) for each in trainings()}
    started = {base.rules: base.start(lab) for base in BASES if base.rules in CHECKED}
    alone = {preset: each_alone(run.result) for preset, run in started.items()}
    quick = [alone[each.preset][each.change] for each in CHANGES]
    checked = [
        found
        for each, result in zip(CHANGES, quick, strict=True)
        for bases in [[long[base].result for base in PRESETS[each.preset]]]
        for found in _compared(each, result, long[each].result, bases)
    ]
    return checked, quick, [run.result for run in long.values()]


def _compared(
    training: LongTraining, quick: Effects, after: Effects, before: Sequence[Effects]
) -> Iterator[Checked]:
    told = facts_told(quick.story, MOST_SENTENCES)
    moved = [each for each in quick.contrasts if each.change.mean or each.change.error]
    for effect, beats_luck in zip(moved, holm([each.change for each in moved]), strict=True):
        if effect.measure.strategy != WEAKER_PLAYER:  # its figures mirror champion's
            new, *old = (_level(each, effect) for each in (after, *before))
            luck = math.hypot(_reach(new), math.hypot(*map(_reach, old)) / len(old))
            change = mean_of(new) - fmean(map(mean_of, old))
            place = told.index(effect) if effect in told else None
            yield Checked(training, effect, change, luck, beats_luck, place)


def _level(result: Effects, effect: Contrast) -> Estimate:
    """Zero where the rules have no such thing, as frozen seats."""
    name = effect.measure.name.replace(f":{LEARNER}", f":{result.strategies[0]}")
    found = estimates(result.tables()["levels"], table=effect.table, metric=name)
    return found[0] if found else Estimate(0, 0, 0)


def _reach(found: Estimate) -> float:
    return ((found.high or 0) - (found.low or 0)) / 2


def _share(answers: Sequence[bool]) -> str:
    return f"{sum(answers)} of {len(answers)}" + (f" ({fmean(answers):.1%})" if answers else "")


def _figures(checked: Sequence[Checked]) -> list[tuple[str, str]]:
    sizeable = [each for each in checked if each.is_sizeable]
    answers = {
        "Clear effects with the specialists' sign": [e.is_right for e in checked if e.effect.real],
        "The same, if only luck were allowed for": [e.is_right for e in checked if e.beats_luck],
        "Findings with their sign": [e.is_right for e in checked if e.sentence is not None],
        "First findings with their sign": [e.is_right for e in checked if e.sentence == 0],
        "Intervals that hold their figure": [e.is_covered for e in checked],
        "Sizeable effects found, the right way": [e.effect.real and e.is_right for e in sizeable],
    }
    return [(label, _share(each)) for label, each in answers.items()]


def _wrong_row(each: Checked) -> list[str]:
    long = Estimate(each.long, each.long - each.long_luck, each.long + each.long_luck)
    figures = change_of(each.effect), change_of(replace(each.effect, change=long))
    return [each.label, each.effect.measure.label, each.effect.table, *figures]


def _chart(told: Sequence[Checked]) -> Rows:
    """The first findings on which the two differ most, as a share of the larger value."""
    first = [each for each in told if each.sentence == 0]
    first.sort(key=lambda e: -abs(e.long - mean_of(e.effect.change)) / e.effect.scale)
    rows = [
        Row(
            f"{each.label}: {each.effect.measure.label}",
            Estimate(*((end or 0) / scale for end in (change.mean, change.low, change.high))),
            COLOURS[LEARNER],
            second=Estimate(each.long / scale),
        )
        for each in first[:_MOST_ROWS]
        for change, scale in [(each.effect.change, each.effect.scale)]
    ]
    right = sum(each.is_right for each in first)
    title = f"Long trainings bear out {right} of the {len(first)} first findings"
    caption = (
        f"The {len(rows)} on which the two differ most. A dot is the default run, and a diamond "
        "the long trainings."
    )
    scale = Scale("Change, as a share of the larger value", percent=True, signed=True, mark=0)
    return Rows("findings", title, caption, [Group(rows, scale)])

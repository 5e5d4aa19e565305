"""What an effects run says about itself: its title, its notes and its method."""

from collections.abc import Iterator, Mapping, Sequence

from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.changes import Departure, rules_in_words, setting_in_words
from tienlen_sim.experiments.effects.contrasts import TableEffects
from tienlen_sim.experiments.effects.significance import Outcome
from tienlen_sim.learning.nearest import TrainedFor, is_network, nearest_shipped, shipped_purposes
from tienlen_sim.rules import SETTINGS
from tienlen_sim.rules.writing import rules_label
from tienlen_sim.runs.plan import Plan

CAPTIONS = {
    "effects": "Each variant minus the base rules, the most surprising first. A real effect still "
    "stands when all the comparisons are allowed for.",
    "levels": "Each measure under the base rules and under each variant. Counts are for the "
    "whole table.",
    "interactions": "Each combination minus what the effects of its parts add up to.",
    "by_itself": "Each variant minus the base rules, both with the players trained for the base.",
    "adaptation": "Those who trained for a variant minus those who trained for the base, both "
    "playing that variant.",
}

_MOST_IN_A_TITLE = 3


def title(plan: Plan) -> str:
    base, *variants = adapting.rule_sets(plan)
    departures = [Departure.of(base, each) for each in variants]
    wholes = [each for each in departures if each.is_whole]
    keys = list(dict.fromkeys(key for each in departures for key in each.changes))
    if plan.options.get("whole"):
        names = [*map(rules_in_words, [rules_label(base.rules), *(each.name for each in wholes)])]
        few = len(names) <= _MOST_IN_A_TITLE
        return f"{series(names) if few else counted(len(names), 'rule set')}, side by side"
    if len(departures) == 1:
        return f"The effects of {departures[0].words}"
    if len(wholes) == 1 and not plan.options["vary"]:
        return f"The effects of {wholes[0].words}"
    settings = [words for key in keys if (words := setting_in_words(key))]
    if not wholes and 0 < len(keys) == len(settings) <= _MOST_IN_A_TITLE:
        return f"The effects of changing {series(settings)}"
    if plan.options.get("cross") and not wholes:
        return f"How do {len(keys)} house rules work together?"
    return f"The effects of {len(departures)} rule changes"


def can_adapt_to(outcome: Outcome) -> bool:
    return any(key not in SETTINGS or SETTINGS[key].learned for key in outcome.changes)


def notes(outcomes: Sequence[Outcome], mixed: TableEffects | None, games: int) -> Iterator[str]:
    numbered = enumerate(outcomes, 1)
    if idle := {n: e.words for n, e in numbered if not (e.came_into_play or e.is_the_base)}:
        which = series([*idle.values()]) if len(idle) < len(outcomes) else "what you changed"
        yield (
            f"In {counted(games, 'game')} each way, {which} altered no card, place or point. That "
            "is not the same as having no effect: other players or rarer hands may meet the rule."
        )
    if only_mixed := [idle[number] for number in idle if mixed and mixed.came_into_play(number)]:
        yield f"At the mixed table, {series(only_mixed)} did come into play."
    if disputed := [each for each in outcomes if each.disputed]:
        first, others = disputed[0], len(disputed) - 1
        yield (
            f"It matters who plays: with greedy at the table, {first.words} has the opposite "
            f"effect on {series([f'“{label}”' for label in first.disputed])}."
            + f" The tables disagree on {counted(others, 'other variant')} too."
            * bool(others)
        )


def other_weights(plan: Plan) -> Iterator[str]:
    """A built-in network takes the shipped weights that fit each table, so it can change."""
    if networks := [each.name for each in plan.entrants if is_network(each.fingerprint)]:
        base, *variants = adapting.rule_sets(plan)
        usual = nearest_shipped(TrainedFor(base.rules, base.players))
        other = [
            rules_in_words(v.name)
            for v in variants
            if nearest_shipped(TrainedFor(v.rules, v.players)) != usual
        ]
        if other:
            yield (
                f"Under {series(other)}, {series(networks)} played with other weights, which ship "
                "for such rules. That is part of the effect; --adapt tells the two apart."
            )


def own_weights_unused(plan: Plan) -> Iterator[str]:
    """Under --adapt, the rule sets whose own shipped weights no training started from."""
    if not plan.entrants[adapting.learner_among(plan.entrants)].builtin:
        return
    base, *variants = adapting.rule_sets(plan)
    start = nearest_shipped(TrainedFor(base.rules, base.players))
    others = [table for name, table in shipped_purposes().items() if name != start]
    if served := [
        rules_in_words(each.name)
        for each in variants
        if any(not table.distance(TrainedFor(each.rules, each.players)) for table in others)
    ]:
        yield (
            f"{adapting.LEARNER} ships with weights for {series(served)}, but every training here "
            "began from those for the base, so it may play below its best there. To see it with "
            f"those weights, name {adapting.LEARNER} and leave out --adapt."
        )


def method(plan: Plan, tables: Mapping[str, str], outcomes: Sequence[Outcome]) -> Iterator[str]:
    played = series([f"the {name} table ({who})" for name, who in tables.items()])
    variants = counted(len(adapting.rule_sets(plan)) - 1, "variant")
    yield (
        f"Every block plays the base rules and {variants} at {played}. A difference is paired "
        "block by block, unless the table's size differs."
    )
    if adapt := adapting.adapt_of(plan):
        yield (
            f"First {adapting.LEARNER} trained {adapt.trainings} times for each rule set, the base "
            f"too: always from the same weights, for {counted(adapt.train_games, 'game')} against "
            "itself. Those are the weights with which it plays the base rules, so the base has a "
            "head start: shipped weights have had up to millions of games of practice. "
            "Each figure is the mean over those trainings, and its interval covers their "
            "luck as well as that of the cards. What a rule does by itself is measured with the "
            "players that trained for the base. A longer training might change their play further."
        )
    yield (
        "Each interval is a 95% interval on its own. An effect is called real, or clear, only if "
        "it passes Holm's method over every variant, measure and table, which keeps the chance "
        "of even one false finding at 5%. The change in a percentage is given in points."
    )
    yield (
        "The better player is the strategy that scores most over all the rule sets; with half of "
        "the seats, luck alone would give it half of the games. The spread of scores is their "
        "standard deviation. A loss is how far a game ends below the table's average, and a bad "
        "night is the mean loss in a seat's worst twentieth of games. The usual swing is a "
        "score's mean distance from that average. "
        "A turn has a choice if two or more moves are legal, counting a pass."
    )
    if unlike := [each.name for each in outcomes if each.paired and not each.points_comparable]:
        yield f"A strategy's points are left out under {series(unlike)}, as the scoring differs."
    if any(not each.paired for each in outcomes):
        yield "Among N players, luck alone gives each one deal in N, whoever opens or won last."
    if len(plan.variants[0].entrants) > 1:
        yield (
            "The main table's seats do not play alike, so the opener's wins and repeat wins "
            "include the better player's skill."
        )

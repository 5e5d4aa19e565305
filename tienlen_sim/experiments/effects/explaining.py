"""What an effects run says about itself: its title, its notes and its method."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tienlen_sim.experiments.common.untrained import knows_the_rules, takes_nearest_file
from tienlen_sim.experiments.common.wording import counted, series
from tienlen_sim.experiments.effects import adapting
from tienlen_sim.experiments.effects.changes import Departure, rules_in_words, setting_in_words
from tienlen_sim.experiments.effects.contrasts import BASE, TableEffects
from tienlen_sim.experiments.effects.seating import LEARNER
from tienlen_sim.experiments.effects.significance import Outcome
from tienlen_sim.experiments.effects.story import combinations
from tienlen_sim.learning.learned_range import beyond_range
from tienlen_sim.learning.nearest import TrainedFor, nearest_shipped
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


def notes(outcomes: Sequence[Outcome], mixed: TableEffects | None, games: int) -> Iterator[str]:
    def which(some: Sequence[Outcome]) -> str:
        return series([e.words for e in some]) if len(some) < len(outcomes) else "what you changed"

    numbered = enumerate(outcomes, 1)
    idle = {n: e for n, e in numbered if not (e.came_into_play or e.is_the_base)}
    if moot := [each for each in idle.values() if not each.is_in_force]:
        yield f"Under these rules, {which(moot)} cannot matter: other settings keep it out of play."
    if unmet := [each for each in idle.values() if each.is_in_force]:
        yield (
            f"In {counted(games, 'game')} each way, {which(unmet)} altered no card, place or "
            "point. That is not the same as having no effect: the rule may not have come up, or "
            "these players may have made no use of it."
        )
    if only_mixed := [idle[n].words for n in idle if mixed and mixed.came_into_play(n)]:
        yield f"At the mixed table, {series(only_mixed)} did alter some deals."
    if disputed := [each for each in outcomes if each.disputed]:
        first, others = disputed[0], len(disputed) - 1
        yield (
            f"It matters who plays: at the mixed table, {first.words} has the opposite "
            f"effect on {series([f'“{label}”' for label in first.disputed])}."
            + f" The tables disagree on {counted(others, 'other variant')} too."
            * bool(others)
        )
    rulings: dict[str, list[str]] = defaultdict(list)
    parts = combinations(outcomes)  # naming a part says it of each combination too
    for each in outcomes:
        for ruling in each.rulings if each.came_into_play else ():
            if not any(part in rulings[ruling] for part in parts.get(each.name, ())):
                rulings[ruling].append(each.name)
    if rulings:
        listed = (f"{k} ({'; '.join(v)})" if outcomes[1:] else k for k, v in rulings.items())
        yield (
            "Where published rules are silent or disagree, the choice is ours. This result rests "
            f"on {'; and on '.join(listed)}."
        )


def unlearned(plan: Plan) -> str | None:
    """Why a run trains without --adapt."""
    adapt = adapting.adapt_of(plan)
    if not (adapt and adapt.only):
        return None
    beyond = [adapting.rule_sets(plan)[number] for number in adapt.only]
    names = [str(TrainedFor(e.rules, e.players)) if e.name == BASE else e.name for e in beyond]
    which = series(names) if len(names) <= _MOST_IN_A_TITLE else counted(len(names), "rule set")
    why = dict.fromkeys(beyond_range(each.rules, each.players) or "" for each in beyond)
    return f"{LEARNER} has not learned {which} ({'; '.join(list(why)[:_MOST_IN_A_TITLE])})"


def other_weights(plan: Plan) -> Iterator[str]:
    """The first version of a network takes the file that is nearest to each table's rules."""
    if networks := [each.name for each in plan.entrants if takes_nearest_file(each)]:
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


def _training(plan: Plan, adapt: adapting.Adapt) -> str:
    learner = plan.entrants[adapting.learner_among(plan.entrants)]
    start = (
        "from its own weights for those rules"
        if knows_the_rules(learner)
        else "from the weights with which it plays the base rules, so the base has a head start"
    )
    trained = "each rule set, the base too" if adapt.is_asked else "each rule set that it lacked"
    return (
        f"First {learner.name} trained {adapt.trainings} times for {trained}. Each training was "
        f"{counted(adapt.train_games, 'game')} against itself, {start}. A figure is the mean over "
        "those trainings, and its interval covers their luck as well as that of the cards. "
        + "What a rule does by itself is measured with the players that trained for the base. "
        * adapt.is_asked
        + "A longer training might change their play further."
    )


def method(plan: Plan, tables: Mapping[str, str], outcomes: Sequence[Outcome]) -> Iterator[str]:
    played = series([f"the {name} table ({who})" for name, who in tables.items()])
    variants = counted(len(adapting.rule_sets(plan)) - 1, "variant")
    yield (
        f"Every block plays the base rules and {variants} at {played}. A difference is paired "
        "block by block, unless the table's size differs."
    )
    if adapt := adapting.adapt_of(plan):
        yield _training(plan, adapt)
    if any(map(knows_the_rules, plan.entrants)) and not (adapt and adapt.is_asked):
        yield (
            f"{LEARNER} plays each rule set with weights that it learned for such rules, and they "
            "are not perfect. Where it plays, the interval of a difference therefore also covers "
            "how far its answers were found to lie from those of long trainings. More games do "
            "not narrow that part; --adapt checks it. The intervals of the values themselves "
            "cover only luck."
        )
    yield (
        "Each interval is a 95% interval on its own. An effect is called real, or clear, only if "
        "its interval excludes zero and it passes Holm's method over every variant, measure and "
        "table, which keeps the chance that luck makes even one finding at 5%. The change in "
        "a percentage is given in points."
    )
    yield (
        "Under each rule set, the better player is the strategy that scores most; with half of "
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

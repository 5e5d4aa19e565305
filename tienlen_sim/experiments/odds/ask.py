"""Works out the odds: by counting wherever that is quick, and otherwise by dealing."""

from pathlib import Path

from tienlen_sim.errors import BadInput
from tienlen_sim.experiments.common.planning import DEFAULT_PLAYERS, choose_seed, whole
from tienlen_sim.experiments.odds.counting import Hands, chance_of_all
from tienlen_sim.experiments.odds.events import hand_events, holding
from tienlen_sim.experiments.odds.result import LONG_SEQUENCES, Likelihood, Odds
from tienlen_sim.experiments.odds.table import AtLeast, DragonBeaten, Question, sample
from tienlen_sim.rules import DEFAULT_PRESET, Rules, Seated, load_rules
from tienlen_sim.rules.shapes import Shape
from tienlen_sim.runs.plan import SEED_LIMIT
from tienlen_sim.stats.estimate import ALPHA

DEFAULT_HANDS = 1_000_000
MAX_DEALS = 100_000_000


def odds(
    rules: str | Path | Rules = DEFAULT_PRESET,
    *,
    players: int | None = None,
    table: bool = False,
    deals: int | None = None,
    seed: int | None = None,
) -> Odds:
    """The exact chance that one hand holds a dragon, a bomb, four 2s or an instant win.

    With `table`, also the chance that somebody does, that a dragon meets a higher one, and that
    one long sequence comes with another. What cannot be counted quickly is estimated from `deals`
    shuffles, by default enough for a million hands.
    """
    seated = load_rules(rules).for_table(DEFAULT_PLAYERS if players is None else players)
    deals = DEFAULT_HANDS // seated.players if deals is None else whole("deals", deals)
    if not 1 <= deals <= MAX_DEALS:
        raise BadInput(f"deals must be a whole number from 1 to {MAX_DEALS:,}, not {deals!r}.")
    seed = choose_seed(seed)
    if not 0 <= seed < SEED_LIMIT:
        raise BadInput(f"A seed is a whole number from 0 to {SEED_LIMIT - 1}.")
    events = hand_events(seated)
    hands = {name: Hands(event.pattern, seated) for name, event in events.items()}
    one_hand = {name: Likelihood(event.label, hands[name].chance) for name, event in events.items()}
    if not table:
        return Odds(seated, one_hand, {}, {}, deals, seed)
    questions: dict[str, Question] = {
        f"somebody_{name}": AtLeast(1, f"somebody has {event.label}", hands[name], seated.players)
        for name, event in events.items()
    }
    questions["two_dragons"] = AtLeast(2, "two or more dragons", hands["dragon"], seated.players)
    questions["dragon_beaten"] = DragonBeaten(seated)
    at_table = _answer(questions, seated, deals, seed)
    return Odds(seated, one_hand, at_table, _sequences(seated), deals, seed)


def _answer(
    questions: dict[str, Question], seated: Seated, deals: int, seed: int
) -> dict[str, Likelihood]:
    counted = {name: question.count() for name, question in questions.items()}
    uncounted = {name: questions[name] for name, chance in counted.items() if chance is None}
    sampled = sample(uncounted, seated, deals, seed) if uncounted else {}
    return {
        name: _estimated(question.label, *sampled[name])
        if name in sampled
        else Likelihood(question.label, counted[name])
        for name, question in questions.items()
    }


def _estimated(label: str, hits: int, chances: int) -> Likelihood:
    """Clopper and Pearson's interval, which keeps its width when nothing was seen."""
    from scipy.special import betaincinv

    misses = chances - hits
    low = float(betaincinv(hits, misses + 1, ALPHA / 2)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - ALPHA / 2)) if misses else 1.0
    return Likelihood(label, hits / chances if chances else None, (low, high))


def _sequences(seated: Seated) -> dict[str, Likelihood]:
    chances = {}
    for length in LONG_SEQUENCES:
        hands = Hands(holding(Shape(1, length), seated.rules), seated)
        label = f"{length} ranks in a row"
        given_one = hands.chance and chance_of_all([hands, hands]) / hands.chance
        chances[f"sequence_of_{length}"] = Likelihood(label, hands.chance)
        chances[f"second_sequence_of_{length}"] = Likelihood(
            f"{label}, as another seat has", given_one
        )
    return chances

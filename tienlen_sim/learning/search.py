"""Looking ahead: play the policy's best few moves out on the same guesses, and compare them."""

from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.kit.view import View
from tienlen_sim.learning.features import describe_table, new_features
from tienlen_sim.learning.network import CRITIC, Model, output, second_layer, sum_rows
from tienlen_sim.learning.policy import (
    list_candidates,
    new_scores,
    ranked_moves,
    score_candidates,
)
from tienlen_sim.learning.reading import fit_guess, new_reading, read_table

TO_THE_END = 1 << 20  # a horizon that no deal reaches
_HORIZON = 2  # the critic judges a play-out at the seat's second choice from now
_MOST_TRIED, _MOST_BEHIND = 4, 6.0  # in the policy's score
_TRADES = 24
_TRUST = 2.0  # a unit of that score counts as this many play-outs won by a standard deviation


@entry
def searched_move(view: View, model: Model, guesses: int) -> Move:
    """`guesses` is for four seats. A larger table, or a critic from other rules, gets fewer."""
    ranked = ranked_moves(view, model)
    tried = [each for each in ranked[:_MOST_TRIED] if each[1] > ranked[0][1] - _MOST_BEHIND]
    if len(tried) == 1:
        return tried[0][0]
    knows_rules = model.rules_key == view._scene.rules_key
    horizon = _HORIZON if knows_rules else TO_THE_END
    cost = max(view.players, 4) ** 2 * (1 if knows_rules else 2)
    reading = new_reading()
    read_table(view, model, reading)
    worths = [_TRUST * model.unit * score for _, score in tried]
    for _ in range(max(16 * guesses // cost, 1)):
        guess = view.guess()
        fit_guess(view, model, reading, guess, _TRADES)
        for index in range(len(tried)):
            end = play_on(view.imagine(guess).after(tried[index][0]), model, view.seat, horizon)
            worths[index] += _worth(end, model, view.seat, knows_rules)
    return tried[worths.index(max(worths))][0]


@compiled
def play_on(imagined: View, model: Model, seat: int, horizon: int) -> View:
    """Let the policy play until the seat's points are settled, or it faces so many choices."""
    scores = new_scores().of
    while not imagined.is_settled(seat):
        count, best = list_candidates(imagined), 0
        if count > 1:
            horizon -= imagined.seat == seat
            if not horizon:
                break
            best = score_candidates(imagined, model, count, scores)
        imagined = imagined.after(imagined._scene.plays[best])
    return imagined


@inlined
def _worth(imagined: View, model: Model, seat: int, knows_rules: bool) -> float:
    """The seat's points, with what the critic expects yet where the deal was cut short."""
    if imagined.is_settled(seat):
        return imagined.points(seat) + model.lead_worth * (
            knows_rules and imagined.place(seat) == 1
        )
    critic, features = model.networks[CRITIC], new_features()
    describe_table(imagined, features)
    to_come = output(critic, second_layer(critic, sum_rows(critic, features)), 0)
    return imagined.points(seat) + model.par + model.unit * to_come

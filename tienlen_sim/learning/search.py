"""Looking ahead: play the policy's best few moves out on the same guesses, and compare them."""

from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import compiled, entry, inlined
from tienlen_sim.engine.state import is_among
from tienlen_sim.kit.leads import quick_move
from tienlen_sim.kit.view import View
from tienlen_sim.learning.eager_rivals import eager_rivals
from tienlen_sim.learning.features import describe_table, new_features
from tienlen_sim.learning.network import CRITIC, Model, output, second_layer, sum_rows
from tienlen_sim.learning.policy import best_candidate, list_candidates, ranked_moves
from tienlen_sim.learning.reading import fit_guess, new_reading, read_table

TO_THE_END = 1 << 20  # a horizon that no deal reaches
_HORIZON = 3  # the critic judges a play-out at the seat's third choice from now
_MOST_TRIED, _MOST_BEHIND = 4, 6.0  # in the policy's score
# Of the first look. A rival's slips differ from guess to guess, where the seat's own would recur.
_OWN_MARGIN, _RIVALS_MARGIN = 3.3, 1.5
TRADES = 36  # tried for each guess: about enough to mix three hands
# The policy's opinion counts too: each unit of its score starts a move this far ahead, in
# standard deviations of points. So more guesses trust it less.
_HEAD_START = 2.0


@entry
def searched_move(view: View, model: Model, guesses: int) -> Move:
    """`guesses` is for four seats. A larger table gets fewer, as do play-outs to the end."""
    ranked = ranked_moves(view, model)
    tried = [each for each in ranked[:_MOST_TRIED] if each[1] > ranked[0][1] - _MOST_BEHIND]
    if len(tried) == 1:
        return tried[0][0]
    knows_rules = model.rules_key == view._scene.rules_key
    eager = eager_rivals(view)
    # The critic knows only its own rules, and rivals who play as the policy does.
    horizon = _HORIZON if knows_rules and not eager else TO_THE_END
    cost = max(view.players, 4) ** 2 * (1 if horizon == _HORIZON else 2)
    reading = new_reading()
    read_table(view, model, reading, eager)
    worths = [_HEAD_START * model.unit * score for _, score in tried]
    for _ in range(max(16 * guesses // cost, 1)):
        guess = view.guess()
        fit_guess(view, model, reading, guess, TRADES)
        for index in range(len(tried)):
            end = play_on(
                view.imagine(guess).after(tried[index][0]), model, view.seat, horizon, eager
            )
            worths[index] += _worth(end, model, view.seat, knows_rules)
    return tried[worths.index(max(worths))][0]


@compiled
def play_on(imagined: View, model: Model, seat: int, horizon: int, eager: int = 0) -> View:
    """Let the policy play until the seat's points are settled, or it faces so many choices."""
    while not imagined.is_settled(seat):
        if is_among(eager, imagined.seat):
            imagined = imagined.after(quick_move(imagined._state))
            continue
        count = list_candidates(imagined)
        horizon -= count > 1 and imagined.seat == seat
        if not horizon:
            break
        margin = _OWN_MARGIN if imagined.seat == seat else _RIVALS_MARGIN
        imagined = imagined.after(best_candidate(imagined, model, count, margin))
    return imagined


@inlined
def _worth(imagined: View, model: Model, seat: int, knows_rules: bool) -> float:
    """The seat's points, with what the critic expects yet where the deal was cut short."""
    if imagined.is_settled(seat):
        place = imagined.place(seat)
        besides = model.lead_worth * (place == 1) + model.unit * model.pride[place - 1]
        return imagined.points(seat) + besides * knows_rules
    critic, features = model.networks[CRITIC], new_features()
    describe_table(imagined, features)
    to_come = output(critic, second_layer(critic, sum_rows(critic, features)), 0)
    return imagined.points(seat) + model.par + model.unit * to_come

"""Self-play, from top to bottom: play a deal, then learn from each decision in it, last first.

It is an actor-critic method with λ-returns. One policy sits in every seat and draws its moves by
their scores. A critic that sees every hand judges how each seat stands, and a move that turned out
better than the critic expected is made more likely. Now and then the reader is shown a
seat's true hand among some false ones, and learns to pick it. Adam follows the summed gradient.
"""

import math

from tienlen_sim.engine import chance, codes
from tienlen_sim.engine.dealing import start_deal, start_game
from tienlen_sim.engine.move import PASS, Move
from tienlen_sim.engine.native.functions import compiled, inlined, long_entry
from tienlen_sim.engine.native.machine import bit_count, on_stack
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.native.vectors import Narrow, Wide, square_root, zeros_like
from tienlen_sim.engine.places import put_out
from tienlen_sim.engine.state import State, next_clockwise
from tienlen_sim.engine.turns import step
from tienlen_sim.kit.scene import Scene
from tienlen_sim.kit.view import View
from tienlen_sim.learning.features import (
    DESCRIBED_SEATS,
    Features,
    describe_conduct,
    describe_holding,
    describe_move,
    describe_position,
    describe_table,
)
from tienlen_sim.learning.imitation import teach_first_look
from tienlen_sim.learning.network import (
    CRITIC,
    POLICY,
    READER,
    Model,
    Network,
    back_from_first,
    back_from_output,
    back_from_second,
    output,
    second_layer,
    sum_rows,
)
from tienlen_sim.learning.policy import (
    MOST_CANDIDATES,
    best_move,
    first_layer,
    list_candidates,
    new_scores,
)
from tienlen_sim.rules import MAX_PLAYERS

# Room for one deal. At a very large table, later decisions are played but not learnt from.
MOST_DECISIONS, MOST_OPTIONS = 2048, 16384
_FALSE_HANDS, _READING_CHANCE = 3, 0.06
MOMENTUM, SQUARE_MOMENTUM = 0.9, 0.998


class Option(Struct):
    """A candidate move, as the policy saw it."""

    first: Wide
    second: Narrow
    added: Array[Features] = inline(1)
    lost: Array[Features] = inline(1)
    chance: float
    log_chance: float
    padding: Array[int] = inline(6)  # to a whole cache line


class Decision(Struct):
    """A turn with a choice, as the critic saw it, and what was chosen."""

    first: Wide
    second: Narrow
    table: Array[Features] = inline(1)
    position: Array[Features] = inline(1)
    values: Array[float] = inline(DESCRIBED_SEATS)  # of the `seats`, from the mover on
    seats: int
    seat: int
    first_option: int
    options: int
    chosen: int
    padding: Array[int] = inline(7)


class Returns(Struct):
    of: Array[float] = inline(MAX_PLAYERS)


_new_returns = on_stack(Returns)


class Lesson(Struct):
    """What self-play works on, and its settings."""

    scene: Scene
    model: Model
    gradient: Model
    opponent: Model  # sits in all seats but one, where there is one: for a best response
    has_opponent: bool
    decisions: Array[Decision]
    options: Array[Option]
    decision_count: int
    option_count: int
    stream: int
    trace: float  # λ: how far a return rests on what happened, rather than on the critic
    entropy_bonus: float  # the reward for keeping the policy's choices open
    least_gradient: float
    forfeit_chance: float  # that a deal loses a seat at its first turn, as a faulty bot's does
    # Over the deals that a winner opened: their count, and the opener's points above par.
    later_deals: float
    opener_edge: float


@long_entry
def practise(lesson: Lesson, seed: int, first_game: int, games: int) -> None:
    """Play games, and add what they teach to the gradient."""
    scene, state = lesson.scene, lesson.scene.state
    for game in range(first_game, first_game + games):
        start_game(state, seed, game, 0)
        lesson.stream = chance.branch(state.game_key, -1)
        for _ in range(state.rules.deals_per_game):
            start_deal(state)
            lesson.decision_count = lesson.option_count = 0
            quitter = _quitter(lesson, state.rules.players)
            while state.turn != codes.NOBODY:
                if state.turn == quitter:
                    quitter, faces_a_pile = codes.NOBODY, state.pile_width != 0
                    put_out(state)
                    if faces_a_pile:
                        step(state, PASS)
                    continue
                view = View(scene, state, state.turn)
                is_learner = not lesson.has_opponent or state.turn == game % state.rules.players
                move = decide(lesson, view) if is_learner else best_move(view, lesson.opponent)
                if step(state, move) < 0:
                    raise ValueError("a candidate was not legal")
            learn(lesson, state)
            if state.lowest_dealt == codes.NO_CARD and state.turn_count:
                lesson.later_deals += 1
                lesson.opener_edge += state.seats[state.opener].points - lesson.model.par


@inlined
def _quitter(lesson: Lesson, players: int) -> int:
    quits = players > 2 and lesson.forfeit_chance > 0 and _draw(lesson) < lesson.forfeit_chance
    return int(_draw(lesson) * players) if quits else codes.NOBODY


@compiled
def decide(lesson: Lesson, view: View) -> Move:
    """Draw a move, and keep all that learning from it will need."""
    count = list_candidates(view)
    if count == 1:
        return view._scene.plays[0]
    is_full = lesson.option_count + MOST_CANDIDATES > MOST_OPTIONS
    if is_full or lesson.decision_count == MOST_DECISIONS:
        return best_move(view, lesson.model)
    if _draw(lesson) < _READING_CHANCE:
        teach_reader(lesson, view)
    decision = lesson.decisions[lesson.decision_count]
    decision.seat, decision.first_option, decision.options = view.seat, lesson.option_count, count
    lesson.decision_count += 1
    lesson.option_count += count
    _score_options(lesson, view, decision)
    _judge_table(lesson, view, decision)
    if lesson.model.look_margin:
        look, wanted = lesson.model.first_look[0], new_scores().of
        for index in range(count):
            wanted[index] = lesson.options[decision.first_option + index].chance
        teach_first_look(view, look, lesson.gradient.first_look[0], count, wanted)

    luck, decision.chosen = _draw(lesson), 0
    while decision.chosen < count - 1:
        luck -= lesson.options[decision.first_option + decision.chosen].chance
        if luck < 0:
            break
        decision.chosen += 1
    return view._scene.plays[decision.chosen]


@inlined
def _draw(lesson: Lesson) -> float:
    lesson.stream = chance.advance(lesson.stream)
    return chance.fraction(chance.scramble(lesson.stream))


@compiled
def _score_options(lesson: Lesson, view: View, decision: Decision) -> None:
    """The policy's forward pass."""
    policy = lesson.model.networks[POLICY]
    outlook = describe_position(view, decision.position[0])
    position = sum_rows(policy, decision.position[0])
    for index in range(decision.options):
        option = lesson.options[decision.first_option + index]
        describe_move(view, outlook, view._scene.plays[index], option.added[0], option.lost[0])
        _score_option(policy, position, option)
    _softmax(lesson, decision)


@inlined
def _score_option(network: Network, position: Wide, option: Option) -> None:
    option.first = first_layer(network, position, option.added[0], option.lost[0])
    option.second = second_layer(network, option.first)
    option.log_chance = output(network, option.second, 0)


@compiled
def _softmax(lesson: Lesson, decision: Decision) -> None:
    """Turn the options' scores into chances."""
    first, end = decision.first_option, decision.first_option + decision.options
    highest, weight = -math.inf, 0.0
    for index in range(first, end):
        highest = max(highest, lesson.options[index].log_chance)
    for index in range(first, end):
        option = lesson.options[index]
        option.chance = math.exp(max(option.log_chance - highest, -30.0))
        weight += option.chance
    offset = highest + math.log(weight)
    for index in range(first, end):
        lesson.options[index].chance /= weight
        lesson.options[index].log_chance -= offset


@compiled
def _judge_table(lesson: Lesson, view: View, decision: Decision) -> None:
    """The critic's forward pass: what each seat will have gained by the end of the deal."""
    critic, seat = lesson.model.networks[CRITIC], view.seat
    decision.seats = describe_table(view, decision.table[0])
    decision.first = sum_rows(critic, decision.table[0])
    decision.second = second_layer(critic, decision.first)
    for index in range(bit_count(decision.seats)):
        so_far = view._state.seats[seat].points / lesson.model.unit
        decision.values[index] = so_far + output(critic, decision.second, index)
        seat = next_clockwise(decision.seats, seat)


@compiled
def learn(lesson: Lesson, state: State) -> None:
    """Go back through a finished deal, carrying each seat's return."""
    model, returns = lesson.model, _new_returns().of
    for seat in range(state.rules.players):
        points = state.seats[seat].points + model.lead_worth * (seat == state.winner)
        returns[seat] = (points - model.par) / model.unit
        returns[seat] += model.pride[state.seats[seat].place - 1]
    for index in range(lesson.decision_count - 1, -1, -1):
        decision = lesson.decisions[index]
        advantage = returns[decision.seat] - decision.values[0]
        teach_choice(lesson, POLICY, decision, advantage, lesson.entropy_bonus)
        teach_critic(lesson, decision, returns)


@compiled
def teach_choice(
    lesson: Lesson, learner: int, decision: Decision, advantage: float, entropy_bonus: float
) -> None:
    """The loss is -advantage × log(chance of the chosen option) - entropy bonus × entropy."""
    network, gradient = lesson.model.networks[learner], lesson.gradient.networks[learner]
    entropy = 0.0
    for index in range(decision.first_option, decision.first_option + decision.options):
        entropy -= lesson.options[index].chance * lesson.options[index].log_chance
    position_gradients, is_taught = zeros_like(decision.first), False
    for index in range(decision.options):
        option = lesson.options[decision.first_option + index]
        derivative = advantage * (option.chance - (index == decision.chosen))
        derivative += entropy_bonus * option.chance * (option.log_chance + entropy)
        if (
            abs(derivative) < lesson.least_gradient
        ):  # most are tiny: skip many, and enlarge the rest
            if _draw(lesson) * lesson.least_gradient >= abs(derivative):
                continue
            derivative = math.copysign(lesson.least_gradient, derivative)
        second_gradients = back_from_output(network, gradient, option.second, 0, derivative)
        gradients = back_from_second(network, gradient, option.first, second_gradients)
        back_from_first(gradient, option.added[0], gradients)
        back_from_first(gradient, option.lost[0], gradients * -1.0)
        position_gradients, is_taught = position_gradients + gradients, True
    if is_taught:
        back_from_first(gradient, decision.position[0], position_gradients)


@compiled
def teach_critic(lesson: Lesson, decision: Decision, returns: Array[float]) -> None:
    """The loss is half the squared errors. The returns then move toward the critic's values."""
    critic, gradient = lesson.model.networks[CRITIC], lesson.gradient.networks[CRITIC]
    second_gradients, seat = zeros_like(decision.second), decision.seat
    for index in range(bit_count(decision.seats)):
        error = decision.values[index] - returns[seat]
        returns[seat] += (1 - lesson.trace) * error
        second_gradients += back_from_output(critic, gradient, decision.second, index, error)
        seat = next_clockwise(decision.seats, seat)
    gradients = back_from_second(critic, gradient, decision.first, second_gradients)
    back_from_first(gradient, decision.table[0], gradients)


@compiled
def teach_reader(lesson: Lesson, view: View) -> None:
    """The options are some rival's true hand, and fair guesses at it. They are not kept."""
    reader, state = lesson.model.networks[READER], view._state
    rival, decision = view.seat, lesson.decisions[lesson.decision_count]
    for _ in range(1 + int(_draw(lesson) * (bit_count(state.still_in) - 1))):
        rival = next_clockwise(state.still_in, rival)
    decision.first_option, decision.options, decision.chosen = (
        lesson.option_count,
        1 + _FALSE_HANDS,
        0,
    )
    describe_conduct(state, rival, decision.position[0])
    conduct = sum_rows(reader, decision.position[0])
    for index in range(decision.options):
        option = lesson.options[decision.first_option + index]
        hand = view.guess().hand(rival) if index else state.seats[rival].hand
        describe_holding(view, hand, option.added[0])
        option.lost[0].count = 0
        _score_option(reader, conduct, option)
    _softmax(lesson, decision)
    teach_choice(lesson, READER, decision, 1.0, 0.0)


@long_entry
def follow_gradient(
    weights: Array[Wide],
    gradient: Array[Wide],
    means: Array[Wide],
    squares: Array[Wide],
    count: int,
    rate: float,
    kept: float,
) -> None:
    """One step of Adam (Kingma and Ba, 2015) with weight decay, which also clears the gradient."""
    for index in range(count):
        gradients = gradient[index] + 1e-12  # or unused rows' means would decay into slow denormals
        gradient[index] = zeros_like(gradients)
        mean = means[index] * MOMENTUM + gradients * (1 - MOMENTUM)
        square = squares[index] * SQUARE_MOMENTUM + gradients * gradients * (1 - SQUARE_MOMENTUM)
        means[index], squares[index] = mean, square
        weights[index] = weights[index] * kept - mean * rate / (square_root(square) + 1e-4)

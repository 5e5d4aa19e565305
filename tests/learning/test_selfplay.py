"""The gradient is the loss's, compiled code is the plain code, and self-play learns."""

import numpy as np
import pytest

import tienlen_sim as tl
from tests.positions import rows_of
from tienlen_sim.engine.dealing import start_deal, start_game
from tienlen_sim.engine.native.functions import entry_point
from tienlen_sim.engine.native.structs import Array
from tienlen_sim.engine.turns import step
from tienlen_sim.kit.scene import new_scene
from tienlen_sim.kit.view import View
from tienlen_sim.learning import selfplay
from tienlen_sim.learning.nearest import TrainedFor
from tienlen_sim.learning.network import POLICY
from tienlen_sim.learning.policy import best_candidate, list_candidates, ranked_moves
from tienlen_sim.learning.shipped import fitting
from tienlen_sim.learning.training import Trainer, new_lesson, train_weights
from tienlen_sim.learning.weights import all_arrays_of, arrays_of, new_memory

ADVANTAGE, ENTROPY_BONUS, RETURNS = 0.7, 0.3, [0.5, -1.0, 0.25, 2.0]


def new_trainer(games=100, **settings):
    return Trainer(TrainedFor(tl.load_rules(**settings), 4), None, games, seed=1)


def listed(features):
    return [features[0].numbers[index] for index in range(features[0].count)]


def outputs(weights, name, added, lost=()):
    """The network again, in double precision and without any of its code."""
    rows = weights[f"{name}_rows"]
    first = np.maximum(rows[added].sum(axis=0) - rows[list(lost)].sum(axis=0), 0)
    second = np.maximum(first @ weights[f"{name}_mixing"] + weights[f"{name}_bias"], 0)
    return weights[f"{name}_outputs"] @ second


def test_the_gradient_agrees_with_finite_differences():
    trainer = new_trainer()
    lesson, state = trainer._lesson, trainer._lesson.scene.state
    lesson.least_gradient = 0.0
    start_game(state, 1, 0, 0)
    start_deal(state)
    while lesson.decision_count < 3:
        step(state, selfplay.decide(lesson, View(lesson.scene, state, state.turn)))
    trainer._memories["gradient"][:] = 0
    decision = lesson.decisions[2]
    options = [lesson.options[decision.first_option + n] for n in range(decision.options)]
    assert any(option.lost[0].count for option in options)
    selfplay.teach_choice(lesson, POLICY, decision, ADVANTAGE, ENTROPY_BONUS)
    selfplay.teach_critic(lesson, decision, Array.over(float, np.array(RETURNS)))

    def loss(weights):
        position = listed(decision.position)
        scores = [
            outputs(weights, "policy", position + listed(o.added), listed(o.lost))[0]
            for o in options
        ]
        logs = np.array(scores) - np.logaddexp.reduce(scores)
        errors = outputs(weights, "critic", listed(decision.table)) - np.roll(
            RETURNS, -decision.seat
        )
        return (
            -ADVANTAGE * logs[decision.chosen]
            + ENTROPY_BONUS * np.exp(logs) @ logs
            + errors @ errors / 2
        )

    weights = {name: a.astype(float) for name, a in arrays_of(trainer._memories["model"]).items()}
    random = np.random.default_rng(1)
    for name, gradient in arrays_of(trainer._memories["gradient"]).items():
        if not name.startswith("reader"):
            nudge = 1e-6 * random.normal(size=gradient.shape)
            up, down = (loss(weights | {name: weights[name] + sign * nudge}) for sign in (1, -1))
            assert (gradient * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-3), name
            assert gradient.any()


def test_compiled_self_play_gives_the_gradient_of_plain_python_to_the_bit():
    gradients = []
    for practise in (entry_point(selfplay.practise, 1), selfplay.practise.__wrapped__):
        trainer = new_trainer(deals_per_game=2, scoring="winner")
        practise(trainer._lesson, 1, 0, 1)
        gradients.append(arrays_of(trainer._memories["gradient"]))
    for name, compiled in gradients[0].items():
        assert compiled.any(), name
        assert np.array_equal(compiled, gradients[1][name]), name


def test_the_first_look_learns_to_agree_with_the_policy():
    memory, gradient = new_memory(), new_memory()
    memory[:] = fitting(tl.load_rules(), 4).memory
    look, change = (all_arrays_of(each)["first_look_rows"] for each in (memory, gradient))
    look[:] = np.random.default_rng(1).normal(0, 0.05, look.shape)
    lesson = new_lesson(memory, gradient)
    lesson.scene = new_scene(tl.load_rules(), 4)

    def misses():
        """With no margin, the look alone chooses."""
        state, count = lesson.scene.state, 0
        for deal in range(20):
            start_game(state, 1, deal, 0)
            start_deal(state)
            while state.turn >= 0:
                view = View(lesson.scene, state, state.turn)
                best = ranked_moves(view, lesson.model)[0][0]
                count += best != best_candidate(view, lesson.model, list_candidates(view), 0.0)
                step(state, best)
        return count

    before = misses()
    for number in range(1000):
        entry_point(selfplay.practise, 1)(lesson, 1, number, 1)
        look -= 0.02 * (1 - number / 1000) * np.sign(change)
        gradient[:] = 0
    assert misses() < before / 2


def test_a_training_that_is_saved_and_restored_ends_with_the_same_weights():
    whole, second = new_trainer(), new_trainer()
    whole.step()
    second.restore(whole.saved())
    for trainer in (whole, second):
        while not trainer.is_done:
            trainer.step()
    assert second.trained().content() == whole.trained().content()


def test_a_short_training_from_scratch_learns_to_beat_greedy(tmp_path):
    def points_alone(games):
        path = tmp_path / f"{games}.npz"
        path.write_bytes(train_weights(tl.load_rules(), 4, start=None, games=games, seed=1))
        return rows_of([str(path), *["greedy"] * 3], games=300)["points"][::4].mean()

    assert points_alone(1) < 1.5 < 1.9 < points_alone(3000)

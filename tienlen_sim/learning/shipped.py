"""Giving a table the shipped weights that fit its rules, where `champion` sits at it."""

from functools import cache

from tienlen_sim.engine.native.functions import inlined, primitive
from tienlen_sim.engine.native.machine import lower_identity
from tienlen_sim.engine.native.vectors import bytes_of
from tienlen_sim.kit.scene import Scene, objects_of
from tienlen_sim.kit.view import View
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor, nearest_shipped
from tienlen_sim.learning.network import Model, model_in
from tienlen_sim.learning.weights import Trained, read_weights
from tienlen_sim.rules import Rules


def fitting(rules: Rules, players: int) -> Trained:
    return _read(nearest_shipped(TrainedFor(rules, players)))


@cache
def _read(name: str) -> Trained:
    return read_weights((SHIPPED / name).read_bytes())


@primitive(lower_identity)
def with_weights(scene: Scene) -> Scene:
    """The scene with its weights. Compiled code cannot read files: Python must call this first."""
    if not scene.rules_key:
        purpose = TrainedFor(objects_of(scene).rules, scene.state.rules.players)
        weights = bytes_of(fitting(purpose.rules, purpose.players).memory)
        for each in (scene,) if scene.is_imagined else (scene, scene.imagined):
            each.weights, each.rules_key = weights, purpose.key
    return scene


@inlined
def fitting_model(view: View) -> Model:
    return model_in(with_weights(view._scene).weights)

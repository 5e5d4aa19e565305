"""Giving a table the weights of `champion@1`: those of the nearest table that has a file."""

from functools import cache

from tienlen_sim.engine.native.functions import inlined, primitive
from tienlen_sim.engine.native.machine import lower_identity
from tienlen_sim.engine.native.vectors import bytes_of
from tienlen_sim.kit.scene import Scene, objects_of
from tienlen_sim.kit.view import View
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor, nearest_shipped
from tienlen_sim.learning.network import Model, model_in
from tienlen_sim.learning.weights import Trained, read_weights


def nearest_weights(table: TrainedFor) -> Trained:
    return _read(nearest_shipped(table))


@cache
def _read(name: str) -> Trained:
    return read_weights((SHIPPED / name).read_bytes())


@primitive(lower_identity)
def with_weights(scene: Scene) -> Scene:
    """The scene with its weights. Compiled code cannot read files: Python must call this first."""
    if not scene.weights_1.address:
        table = TrainedFor(objects_of(scene).rules, scene.state.rules.players)
        weights = bytes_of(nearest_weights(table).memory)
        for each in (scene,) if scene.is_imagined else (scene, scene.imagined):
            each.weights_1, each.rules_key = weights, table.key
    return scene


@inlined
def nearest_model(view: View) -> Model:
    return model_in(with_weights(view._scene).weights_1)

"""Giving a table the weights of `champion`, where it sits at that table."""

from functools import cache, lru_cache

from tienlen_sim.engine.native.functions import inlined, primitive
from tienlen_sim.engine.native.machine import lower_identity
from tienlen_sim.engine.native.vectors import bytes_of
from tienlen_sim.kit.scene import Scene, objects_of
from tienlen_sim.kit.view import View
from tienlen_sim.learning.nearest import SHIPPED, TrainedFor
from tienlen_sim.learning.network import Model, model_in
from tienlen_sim.learning.stack import Stack
from tienlen_sim.learning.weights import Trained
from tienlen_sim.rules import Rules

STACK_FILE = SHIPPED / "stack_2.zip"


@cache
def shipped_stack() -> Stack:
    return Stack(STACK_FILE.read_bytes())


@lru_cache(maxsize=8)
def fitting(rules: Rules, players: int) -> Trained:
    """Tables share the result, so do not change it."""
    return shipped_stack().weights_for(TrainedFor(rules, players))


@primitive(lower_identity)
def with_weights(scene: Scene) -> Scene:
    """The scene with its weights. Compiled code cannot read files: Python must call this first."""
    if not scene.weights.address:
        trained = fitting(objects_of(scene).rules, scene.state.rules.players)
        for each in (scene,) if scene.is_imagined else (scene, scene.imagined):
            each.weights, each.rules_key = bytes_of(trained.memory), trained.table.key
    return scene


@inlined
def fitting_model(view: View) -> Model:
    return model_in(with_weights(view._scene).weights)

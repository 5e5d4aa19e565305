"""A game's state together with what its strategies need: memory, and room to imagine."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, cast

from tienlen_sim.engine.move import Move
from tienlen_sim.engine.native.functions import primitive
from tienlen_sim.engine.native.machine import lower_identity
from tienlen_sim.engine.native.structs import Array, Byte, Struct
from tienlen_sim.engine.plays import MOST_PLAYS
from tienlen_sim.engine.setup import Setup, set_up
from tienlen_sim.engine.state import State, new_state
from tienlen_sim.kit.split import Splitter, new_splitter
from tienlen_sim.rules import SETTINGS, Rules

MEMORY_SIZE = 256


class Scene(Struct):
    state: State
    splitter: Splitter
    plays: Array[Move]  # room to list them
    memory: Array[float]  # MEMORY_SIZE numbers for each seat
    remembering: int  # the seats that have used their memory in this game
    games: int  # begun so far
    is_imagined: bool
    weights: Array[Byte]  # of `champion` at this table; see `learning.shipped`
    weights_1: Array[Byte]  # of `champion@1`
    rules_key: int  # of this table, once it has either
    # Only a real scene has these.
    guessed: State  # the latest guess, dealt out
    guess_stamp: int
    imagined: "Scene"


@dataclass
class Objects:
    """The parts of a scene that only plain Python can hold."""

    rules: Rules
    notes: dict[int, tuple[int, dict[Any, Any]]] = field(default_factory=dict)
    lent: list[Any] = field(default_factory=list)  # the imagined views of this turn


class CompiledRules(Struct):
    """`view.rules` in compiled code: the settings that are flags or numbers."""

    writable: ClassVar[bool] = False
    may_be_constant: ClassVar[bool] = True


CompiledRules.fields = {name: Setup.fields[name] for name in SETTINGS if name in Setup.fields}
del CompiledRules.fields["instant_wins"]


@primitive(lower_identity)
def rules_of(setup: Setup) -> CompiledRules:
    return CompiledRules(setup.address, setup.owners)


def objects_of(part_of_scene: Struct) -> Objects:
    return cast(Objects, part_of_scene.owners[0])


def new_scene(rules: Rules, players: int) -> Scene:
    setup = set_up(rules, players)
    splitter = new_splitter(setup)
    real, imagined = Scene.zeros(), Scene.zeros()
    for scene in (real, imagined):
        scene.state, scene.splitter = new_state(setup), splitter
        scene.plays = Array.zeros(Move, MOST_PLAYS)
        scene.memory = Array.zeros(float, MEMORY_SIZE * players)
    real.guessed, real.imagined = State.zeros(), imagined
    imagined.is_imagined = True
    # Whatever Python reads through `real` shares this list.
    real.owners.insert(0, Objects(rules))
    return real

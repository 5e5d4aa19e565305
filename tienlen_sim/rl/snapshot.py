"""A scene as plain data, so that a game in progress can be copied and pickled."""

import ctypes
from typing import Any, NamedTuple

from tienlen_sim.engine.native.structs import WORD, Memory
from tienlen_sim.engine.state import Event, State, Turn
from tienlen_sim.kit.scene import MEMORY_SIZE, Scene, objects_of


class CopiedGame(NamedTuple):
    state: bytes
    turns: bytes
    events: bytes
    memory: bytes
    remembering: int
    games: int
    notes: dict[int, Any]  # by seat


def snapshot_of(scene: Scene) -> CopiedGame:
    state, notes = scene.state, objects_of(scene).notes
    seats = range(state.rules.players)
    return CopiedGame(
        _read(state, State.size),
        _read(state.turns, Turn.size * state.turn_count),
        _read(state.events, Event.size * state.event_count),
        _read(scene.memory, WORD * MEMORY_SIZE * state.rules.players),
        scene.remembering,
        scene.games,
        {seat: notes[state.address + seat] for seat in seats if state.address + seat in notes},
    )


def restore(scene: Scene, snapshot: CopiedGame) -> None:
    """`scene` is a new one, for the same table."""
    state = scene.state
    pointers = state.turns, state.events, state.deck, state.rules
    _write(state, snapshot.state)
    state.turns, state.events, state.deck, state.rules = pointers
    _write(state.turns, snapshot.turns)
    _write(state.events, snapshot.events)
    _write(scene.memory, snapshot.memory)
    scene.remembering, scene.games = snapshot.remembering, snapshot.games
    objects_of(scene).notes = {state.address + seat: kept for seat, kept in snapshot.notes.items()}


def _read(source: Memory, size: int) -> bytes:
    return ctypes.string_at(source.address, size)


def _write(target: Memory, content: bytes) -> None:
    ctypes.memmove(target.address, content, len(content))

"""A batch that also writes down every hand and every move.

It steps the usual loop one turn at a time, from compiled code, so that loop pays nothing for it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tienlen_sim.drivers.batches.batch import Batch
from tienlen_sim.drivers.batches.fixed_deals import Given
from tienlen_sim.drivers.batches.loop import PAUSED, Loop, run
from tienlen_sim.drivers.counting.counters import CELLS
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.faults import Fault, Forfeits, OutOfTime
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import NO_CARDS, Cards, faces
from tienlen_sim.engine.move import NO_MOVE, Move, play_of, shape_number
from tienlen_sim.engine.native.functions import compiled, entry, entry_point, inlined, long_entry
from tienlen_sim.engine.native.machine import bit_count
from tienlen_sim.engine.native.structs import Array, Struct
from tienlen_sim.engine.plays import cheapest_answer, list_legal_plays
from tienlen_sim.kit import leads
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.kit.scene import Scene
from tienlen_sim.kit.split import best_split
from tienlen_sim.rules import MAX_PLAYERS, Rules

Records = NDArray[np.void]

_ROOM = 1 << 16  # of each kind of record, between two returns to Python
_MOST_IN_A_STEP = 4 * MAX_PLAYERS  # a move, and those that blunder after it


class _DealtHand(Struct):
    cards: Cards
    longest_sequence: int
    plays: int


class _MadeMove(Struct):
    row: int  # of its seat and deal, in the batch's rows
    turn: int
    kind: int  # LEAD, BEAT, CHOP or PASSED
    cards: Cards
    shape: int  # its place in SHAPES; -1 for a pass
    since_pile: int  # how many moves ago the pile was played; 0 for a lead
    had_choice: int
    cards_left: int


class _Trace(Struct):
    wants_moves: bool  # or else hands
    hands: Array[_DealtHand]
    moves: Array[_MadeMove]
    written: int
    turns_seen: int  # in this deal
    pile_turn: int
    mover: int
    had_choice: bool


class TracingBatch(Batch):
    """After `play`, `take()` gives a record for each move, or else for each row's hand."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        entrants: Sequence[Entrant],
        bots: Bots,
        *,
        moves: bool,
        deals: Sequence[Given] = (),
    ) -> None:
        super().__init__(rules, players, entrants, bots, deals=deals)
        kind = _MadeMove if moves else _DealtHand
        layout = [(name, np.int64, (4,) * (name == "cards")) for name in kind.fields]
        self._records: NDArray[Any] = np.zeros(_ROOM, layout)
        self._taken: list[Records] = []
        self._trace = trace = _Trace.zeros()
        trace.wants_moves = moves
        trace.hands = Array.over(_DealtHand, self._records)
        trace.moves = Array.over(_MadeMove, self._records)

    def take(self) -> Records:
        taken, self._taken = self._taken, []
        return np.concatenate(taken)

    def _compiled_loop(self) -> Callable[[Loop, Move], int]:
        return partial(entry_point(_run_traced, self._words), self._trace)

    def _play_or_forfeit(self, loop: Loop) -> int:
        status = super()._play_or_forfeit(loop)
        self._taken.append(self._records[: self._trace.written].copy())
        self._trace.written = 0
        return status

    def _forfeit(self, loop: Loop, forfeits: Forfeits, error: Fault | OutOfTime) -> None:
        super()._forfeit(loop, forfeits, error)
        if self._trace.wants_moves:
            self._trace.had_choice = False
            _note_moves(self._trace, loop)


@long_entry
def _run_traced(trace: _Trace, loop: Loop, answer: Move) -> int:
    """As `run`. Given one turn, that makes one move or opens one deal."""
    state, turns_left = loop.scene.state, loop.turns_left
    while True:
        is_between_deals = state.turn == codes.NOBODY
        if not loop.is_asking:
            is_full = loop.totals_written > loop.entrant_count * CELLS
            if turns_left <= 0 or is_full or trace.written > _ROOM - _MOST_IN_A_STEP:
                loop.turns_left = turns_left
                return PAUSED
            if trace.wants_moves and not is_between_deals:
                trace.mover, trace.had_choice = state.turn, _has_choice(loop.scene)
        turns_left -= not loop.is_asking
        loop.turns_left, row = int(not loop.is_asking), loop.tally.row
        was_idle = loop.seating < 0
        status = run(loop, answer)
        answer = NO_MOVE
        if not is_between_deals:
            if trace.wants_moves:
                _note_moves(trace, loop)
        elif (was_idle or loop.tally.row != row) and loop.block != loop.end_block:
            trace.turns_seen = 0
            if not trace.wants_moves:
                _note_hands(trace, loop.scene)
        if status != PAUSED:
            loop.turns_left = turns_left
            return status


@inlined
def _has_choice(scene: Scene) -> bool:
    """Whether the seat to move has more than one legal move."""
    state = scene.state
    if state.pile_width:
        return bool(cheapest_answer(state, state.turn, state.pile_top))
    if bit_count(faces(state.seats[state.turn].hand)) > 1 and not state.must_include:
        return True
    return list_legal_plays(state, state.turn, True, scene.plays) > 1


@entry
def _note_moves(trace: _Trace, loop: Loop) -> None:
    state = loop.scene.state
    for index in range(trace.turns_seen, state.turn_count):
        turn, made = state.turns[index], trace.moves[trace.written]
        trace.written += 1
        made.row, made.turn, made.kind = loop.tally.row + turn.seat, index, turn.kind
        made.since_pile = 0 if turn.kind == codes.LEAD else index - trace.pile_turn
        made.had_choice = trace.had_choice and turn.seat == trace.mover
        made.cards_left = len(state.seats[turn.seat].hand)
        made.cards, made.shape = NO_CARDS, -1
        if turn.kind != codes.PASSED:
            play = play_of(turn.cards)
            made.cards, made.shape = turn.cards, shape_number(play.width, play.length)
            trace.pile_turn = index
    trace.turns_seen = state.turn_count


@compiled
def _note_hands(trace: _Trace, scene: Scene) -> None:
    rules = scene.state.rules
    for seat in range(rules.players):
        cards, hand = scene.state.seats[seat].dealt, trace.hands[trace.written]
        trace.written += 1
        hand.cards, hand.plays = cards, len(best_split(scene.splitter, cards))
        hand.longest_sequence = 0
        for card in cards:
            length = len(leads.sequence_from(rules, cards, card))
            hand.longest_sequence = max(hand.longest_sequence, length)

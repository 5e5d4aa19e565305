"""Counting a finished deal or game into totals and rows."""

import math

import numpy as np

from tienlen_sim.drivers.counting import columns, counters
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import (
    TWOS,
    Cards,
    faces,
    longest_run,
    only,
    ranks_in_runs,
    ranks_with,
)
from tienlen_sim.engine.move import SHAPE_COUNT, play_of, shape_number
from tienlen_sim.engine.native.functions import compiled, inlined
from tienlen_sim.engine.native.machine import bit_count, choose, shift_unsigned
from tienlen_sim.engine.native.structs import Array, Byte, Struct
from tienlen_sim.engine.state import Event, State

_CHOPPED_WITH, _PLAYED, _BROKEN, _HELD = range(len(counters.BOMB_FATES))
_FATES = len(counters.BOMB_FATES)
_FIRST_PAIR_KIND = counters.BOMB_KINDS.index("3 pairs")
_CHOP_KEYS = np.array(counters.CHOP_KEYS, np.int16)
_SAME_SCORE = counters.SAME_SCORE


class Tally(Struct):
    state: State
    cells: Array[float]
    score_step: float
    entrants_differ: bool
    keep_rows: bool
    keep_digest: bool
    narrow: Array[Byte]
    wide: Array[float]
    column_length: int
    row: int  # of seat 0 in the deal being counted


@inlined
def _count(tally: Tally, seat: int, cell: int, amount: float) -> None:
    tally.cells[tally.state.seats[seat].entrant * counters.CELLS + cell] += amount


@compiled
def _mark(tally: Tally, seat: int, column: int, amount: int) -> None:
    if tally.keep_rows:
        tally.narrow[column * tally.column_length + tally.row + seat] += amount


@compiled
def _record(tally: Tally, seat: int, cell: int, column: int, amount: int = 1) -> None:
    _count(tally, seat, cell, amount)
    _mark(tally, seat, column, amount)


@compiled
def _add_wide(tally: Tally, seat: int, column: int, amount: float) -> None:
    if tally.keep_rows:
        tally.wide[column * tally.column_length + tally.row + seat] += amount


@inlined
def deal_digest(state: State) -> int:
    return shift_unsigned(state.digest, 64 - columns.DIGEST_BITS)


@compiled
def count_deal(tally: Tally) -> None:
    state = tally.state
    for seat in range(state.rules.players):
        _count_seat(tally, state, seat)
    opener = state.seats[state.opener]
    _count(tally, state.opener, counters.OPENER_DEALS + state.deal, 1)
    _count(tally, state.opener, counters.OPENER_POINTS + state.deal, opener.points)
    _count(tally, state.opener, counters.OPENER_WINS + state.deal, opener.place == 1)
    _count(tally, state.opener, counters.OPENER_PLACES + state.deal, opener.place)
    _count(tally, state.opener, counters.PLAY_DIGEST, deal_digest(state))
    if state.last_winner != codes.NOBODY:
        _count(tally, state.last_winner, counters.REPEAT_CHANCES, 1)
        _count(tally, state.last_winner, counters.REPEAT_WINS, state.winner == state.last_winner)
    if tally.entrants_differ:
        _count_meetings(tally)
    for index in range(state.event_count):
        _count_event(tally, state.events[index])
    tally.row += state.rules.players


@inlined
def _count_seat(tally: Tally, state: State, index: int) -> None:
    seat, players = state.seats[index], state.rules.players
    place, points, left, twos_played = seat.place, seat.points, len(seat.hand), seat.twos_played
    position = index - state.opener + choose(index < state.opener, players, 0)
    twos = len(only(seat.dealt, TWOS))
    quads = ranks_with(seat.dealt, 4)
    pairs = ranks_in_runs(ranks_with(seat.dealt, 2) & state.rules.pair_ranks)
    bombs = (quads != 0) + 2 * (pairs != 0)

    cells, first = tally.cells, seat.entrant * counters.CELLS
    cells[first + counters.DEALS] += 1
    cells[first + counters.POINTS] += points
    cells[first + counters.TURNS] += seat.turns
    cells[first + counters.CARDS_LEFT] += left
    cells[first + counters.TWOS_DEALT] += twos
    cells[first + counters.TWOS_PLAYED] += twos_played
    cells[first + counters.PLACE + place - 1] += 1
    cells[first + counters.POSITION_PLACE + position * players + place - 1] += 1
    cells[first + counters.TWOS_DEALS + min(twos, 4)] += 1
    cells[first + counters.TWOS_POINTS + min(twos, 4)] += points
    cells[first + counters.BOMB_DEALS + bombs] += 1
    cells[first + counters.BOMB_POINTS + bombs] += points
    if tally.keep_rows:
        row, length, narrow = tally.row + index, tally.column_length, tally.narrow
        narrow[columns.ENTRANT * length + row] = seat.entrant
        narrow[columns.PLACE * length + row] = place
        narrow[columns.CARDS_LEFT * length + row] = left
        narrow[columns.POSITION * length + row] = position
        narrow[columns.TWOS_DEALT * length + row] = twos
        narrow[columns.TWOS_PLAYED * length + row] = twos_played
        tally.wide[columns.POINTS * length + row] = points
        if tally.keep_digest:
            tally.wide[columns.DIGEST * length + row] = deal_digest(state)
    if bombs:
        _count_bombs(tally, index, quads, pairs)


@compiled
def _count_meetings(tally: Tally) -> None:
    seats, players = tally.state.seats, tally.state.rules.players
    for seat in range(players):
        points = seats[seat].points
        for other in range(players):
            lead = points - seats[other].points
            halves = (lead > _SAME_SCORE) + (lead > -_SAME_SCORE) - (other == seat)
            _count(tally, seat, counters.OUTSCORED + seats[other].entrant, halves / 2)


@compiled
def _count_bombs(tally: Tally, seat: int, quads: int, pairs: int) -> None:
    dealt, hand = tally.state.seats[seat].dealt, tally.state.seats[seat].hand
    while quads:
        rank = quads & -quads
        quads ^= rank
        size = len(only(dealt, 15 * rank))
        whole = len(only(hand, 15 * rank)) == size
        _count_fate(tally, seat, size > 4, _fate(tally.state, seat, rank, whole))
        _mark(tally, seat, columns.QUADS_DEALT, 1)
    while pairs:
        run = longest_run(pairs)
        pairs ^= run
        whole = ranks_with(hand, 2) & run == run
        kind = _FIRST_PAIR_KIND + min(bit_count(run), 5) - 3
        _count_fate(tally, seat, kind, _fate(tally.state, seat, run, whole))
        _mark(tally, seat, columns.PAIR_RUNS_DEALT, 1)


@inlined
def _count_fate(tally: Tally, seat: int, kind: int, fate: int) -> None:
    _record(tally, seat, counters.BOMB_FATE + kind * _FATES + fate, columns.FIRST_FATE + fate)


@compiled
def _fate(state: State, seat: int, span: int, still_whole: bool) -> int:
    """What became of the bomb that a seat was dealt in the ranks of `span`."""
    fate = _HELD if still_whole else _BROKEN
    for index in range(state.event_count):
        event = state.events[index]
        is_play = event.seat == seat and event.kind <= codes.BOMB_PLAYED
        if is_play and _is_bomb_within(state.turns[event.turn].cards, span):
            if event.kind != codes.BOMB_PLAYED:
                return _CHOPPED_WITH
            fate = _PLAYED
    return fate


@inlined
def _is_bomb_within(cards: Cards, span: int) -> bool:
    play = play_of(cards)
    if bit_count(span) == 1:  # alone, or in a run of quads
        return play.width >= 4 and faces(cards) & 15 * span != 0
    return play.length > 1 and play.width == 2 and not faces(cards) & ~(15 * span)


@compiled
def _count_event(tally: Tally, event: Event) -> None:
    kind, seat = event.kind, event.seat
    if kind <= codes.OVER_CHOPPED:
        _count_chop(tally, event)
    elif codes.PEEKED <= kind <= codes.POCKETED:
        _record(tally, seat, counters.CHEATS_TRIED, columns.CHEATS)
        _record(tally, seat, counters.CHEATS_CAUGHT, columns.CHEATS_CAUGHT, event.flag)
        _count(tally, seat, counters.CHEAT_TRIED + kind - codes.PEEKED, 1)
        _count(tally, seat, counters.CHEAT_CAUGHT + kind - codes.PEEKED, event.flag)
    elif kind == codes.PAYMENT:
        _count(tally, seat, counters.PAID, event.amount)
        _count(tally, event.other, counters.RECEIVED, event.amount)
        _add_wide(tally, seat, columns.PAYMENTS, -event.amount)
        _add_wide(tally, event.other, columns.PAYMENTS, event.amount)
    elif kind == codes.SHOT:
        _record(tally, seat, counters.SHOTS, columns.SHOTS)
    elif kind == codes.COURTESY_SHOT:
        _count(tally, seat, counters.COURTESY_SHOTS, 1)
        _add_wide(tally, seat, columns.COURTESY_SHOTS, 1)
    elif kind == codes.BLUNDER:
        _count(tally, seat, counters.BLUNDERS, 1)
    elif kind == codes.DRAGON_DEALT:
        _record(tally, seat, counters.DRAGON, columns.DRAGON)
    elif kind == codes.INSTANT_WIN:
        _record(tally, seat, counters.INSTANT_WIN, columns.INSTANT_WIN)
    elif kind == codes.FROZEN:
        _record(tally, seat, counters.FROZEN, columns.FROZEN)
    elif kind == codes.STUCK:
        _record(tally, seat, counters.STUCK, columns.STUCK)
    elif kind == codes.FAILED_TO_BLOCK:
        _record(tally, seat, counters.FAILED_TO_BLOCK, columns.FAILED_TO_BLOCK)


@compiled
def _count_chop(tally: Tally, event: Event) -> None:
    seat, victim, target = event.seat, event.other, event.detail
    bomb = play_of(tally.state.turns[event.turn].cards)
    key = int(_CHOP_KEYS[target * SHAPE_COUNT + shape_number(bomb.width, bomb.length)])
    _count(tally, seat, counters.CHOP_MADE + key, 1)
    _count(tally, victim, counters.CHOP_SUFFERED + key, 1)
    _record(tally, seat, counters.CHOPS, columns.CHOPS)
    _record(tally, victim, counters.CHOPPED, columns.CHOPPED)
    _record(tally, seat, counters.CHOPS_AFTER_PASS, columns.CHOPS_AFTER_PASS, event.flag)
    _record(tally, seat, counters.OVER_CHOPS, columns.OVER_CHOPS, event.kind == codes.OVER_CHOPPED)
    twos = max(target - SHAPE_COUNT + 1, 0)
    _record(tally, victim, counters.TWOS_CHOPPED, columns.TWOS_CHOPPED, twos)


@compiled
def count_game(tally: Tally) -> None:
    seats, players = tally.state.seats, tally.state.rules.players
    for seat in range(players):
        score, ahead = seats[seat].score, 0
        for other in range(players):
            ahead += seats[other].score > score + _SAME_SCORE
        steps = math.floor(score / tally.score_step + 0.5 + _SAME_SCORE)
        bar = min(max(steps, -counters.SCORE_STEPS), counters.SCORE_STEPS) + counters.SCORE_STEPS
        _count(tally, seat, counters.GAMES, 1)
        _count(tally, seat, counters.GAME_PLACE + ahead, 1)
        _count(tally, seat, counters.GAME_SCORE + bar, 1)

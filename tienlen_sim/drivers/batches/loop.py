"""The compiled loop that plays blocks of games. It can stop after any turn and go on later."""

from tienlen_sim.drivers.batches.fixed_deals import PreparedDeal, call_dealer
from tienlen_sim.drivers.counting.counters import CELLS
from tienlen_sim.drivers.counting.extra_counters import ExtraCounters, call_extra_counting
from tienlen_sim.drivers.counting.tally import Tally, count_deal, count_game
from tienlen_sim.engine.codes import NOBODY
from tienlen_sim.engine.dealing import start_deal, start_game
from tienlen_sim.engine.move import NO_MOVE, Move
from tienlen_sim.engine.native.functions import compiled, inlined, long_entry, primitive
from tienlen_sim.engine.native.machine import GLANCE, is_blank, lower_call, merged_callee
from tienlen_sim.engine.native.structs import Array, Struct, inline
from tienlen_sim.engine.state import State
from tienlen_sim.engine.turns import step_in_open_deal
from tienlen_sim.kit.compiler import call_strategy
from tienlen_sim.kit.scene import Scene
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS

# Why the loop stopped. Otherwise it returns entrant * MAX_PLAYERS + seat, to ask Python for a move.
FINISHED, PAUSED, REFUSED, DEAL_OVER = -1, -2, -3, -4


class CompiledEntrant(Struct):
    code: int  # the address of the compiled strategy; 0 for one in plain Python
    values: Array[float]


class Loop(Struct):
    scene: Scene
    tally: Tally
    tailored: int  # the address of a `play_on` that is built for this table, or 0
    watch: ExtraCounters
    watcher: int  # the address of `count_extras`; 0 if the plan needs none of its counters
    deals: Array[PreparedDeal]
    dealer: int  # the address of `start_fixed_deal`; 0 if every hand comes from the shuffle
    entrants: Array[CompiledEntrant]
    entrant_count: int
    seated: Array[CompiledEntrant] = inline(MAX_PLAYERS)

    seed: int
    first_block: int
    end_block: int
    seatings: Array[int]  # [layout, seating, seat]
    layouts: int
    games_per_block: int
    bucket_width: int
    stops_after_deals: bool
    game_in_python: int  # the game, counted as `games_done` is, in which Python gets every turn

    block: int
    seating: int  # -1 while no game is under way
    games_done: int
    last_game: int  # the loop also finishes, for now, when `games_done` comes to this
    turns_left: int  # before the next pause
    is_asking: bool
    owes_a_stop: bool
    refused: Move

    # The totals of finished buckets, three numbers each: bucket, cell and value.
    totals: Array[float]
    totals_written: int


@primitive(lower_call)
def _call_loop(address: int, loop: Loop, answer: Move) -> int:
    return play_on(loop, answer)


@long_entry
def run(loop: Loop, answer: Move) -> int:
    """Play on. `answer` is the move that the loop last asked for, if it did."""
    return _call_loop(loop.tailored, loop, answer) if loop.tailored else play_on(loop, answer)


@inlined
def play_on(loop: Loop, answer: Move) -> int:
    scene, state = loop.scene, loop.scene.state
    while True:
        while state.turn != NOBODY:
            seat = state.turn
            player = loop.seated[seat]
            if merged_callee():  # a tailored loop has no watcher, and stops only between deals
                move = call_strategy(merged_callee(), View(scene, state, seat), player.values)
            else:
                if loop.is_asking:
                    move, loop.is_asking = answer, False
                elif loop.turns_left <= 0:
                    return PAUSED
                else:
                    loop.turns_left -= 1
                    if not player.code:
                        loop.is_asking = True
                        return state.seats[seat].entrant * MAX_PLAYERS + seat
                    move = call_strategy(player.code, View(scene, state, seat), player.values)
                if loop.watcher:
                    call_extra_counting(loop.watcher, loop.watch, move)
            if step_in_open_deal(state, seat, move) < 0:
                loop.refused = move
                return REFUSED
        if loop.owes_a_stop:
            loop.owes_a_stop = False
            return DEAL_OVER
        # A deal that is won on the cards takes no turns, and totals need room.
        loop.turns_left -= 1
        if loop.turns_left < 0 or loop.totals_written > loop.entrant_count * CELLS:
            return PAUSED
        if not next_deal(loop, state):
            return FINISHED
        loop.owes_a_stop = loop.stops_after_deals


@compiled
def next_deal(loop: Loop, state: State) -> bool:
    """Count the deal that has ended, if any, and open the next; False if there is none."""
    if loop.seating >= 0:
        count_deal(loop.tally)
        if loop.watcher:
            call_extra_counting(loop.watcher, loop.watch, NO_MOVE)
        if state.deal + 1 < state.rules.deals_per_game:
            _deal(loop, state)
            return True
        count_game(loop.tally)
        loop.games_done += 1
        loop.seating += 1
        if loop.seating == loop.games_per_block:
            loop.block, loop.seating = loop.block + 1, 0
            if loop.block % loop.bucket_width == 0 or loop.block == loop.end_block:
                _close_bucket(loop)
        if loop.block == loop.end_block or loop.games_done == loop.last_game:
            loop.seating = -1
            return False
    else:
        loop.seating = loop.games_done % loop.games_per_block
    _seat_entrants(loop, state)
    start_game(state, loop.seed, loop.block, loop.seating)
    _deal(loop, state)
    return True


@inlined
def _deal(loop: Loop, state: State) -> None:
    if loop.dealer:
        call_dealer(loop.dealer, state, loop.deals)
    else:
        start_deal(state)


@compiled
def _seat_entrants(loop: Loop, state: State) -> None:
    layout = (loop.block - loop.first_block) % loop.layouts
    first = (layout * loop.games_per_block + loop.seating) * state.rules.players
    is_compiled = loop.games_done != loop.game_in_python
    for seat in range(state.rules.players):
        entrant = state.seats[seat].entrant = loop.seatings[first + seat]
        loop.seated[seat].code = loop.entrants[entrant].code * is_compiled
        loop.seated[seat].values = loop.entrants[entrant].values
    loop.scene.remembering = 0
    loop.scene.games += 1


@compiled
def _close_bucket(loop: Loop) -> None:
    cells, totals, written = loop.tally.cells, loop.totals, loop.totals_written
    bucket = (loop.block - 1) // loop.bucket_width
    for first in range(0, loop.entrant_count * CELLS, GLANCE):
        if is_blank(cells, first):  # as nearly all are
            continue
        for cell in range(first, first + GLANCE):
            if cells[cell]:
                totals[3 * written], totals[3 * written + 1] = bucket, cell
                totals[3 * written + 2], cells[cell] = cells[cell], 0.0
                written += 1
    loop.totals_written = written

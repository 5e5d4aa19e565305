"""Moves that strategies have chosen, kept so that nobody is asked twice in one position.

The games of a block are played on the same cards. Between two versions of a strategy, or two rule
sets that seldom differ, they run alike for a while. A book holds each deal's games as a tree of
moves. A move from the book is checked and made like any other, so the games stay the same.
"""

from collections.abc import Iterable

import numpy as np

from tienlen_sim.drivers.batches.loop import CompiledEntrant, Loop
from tienlen_sim.engine.cardset import NO_CARDS, Cards, faces
from tienlen_sim.engine.codes import LEAD, NO_CARD, PASSED
from tienlen_sim.engine.move import Move, play_or_pass
from tienlen_sim.engine.native.functions import entry, entry_address, inlined
from tienlen_sim.engine.native.structs import Array, Struct
from tienlen_sim.engine.state import is_among
from tienlen_sim.kit.compiler import call_strategy
from tienlen_sim.kit.view import View

_MOST_LINES = 1 << 21  # 64 MiB
_LINES_A_DEAL = 64  # more than most deals take
_MOVER_BITS = 7  # see `_mover`
_UNKNOWN = 0  # the line that stands for every position that did not fit


class _Line(Struct):
    """A move, and so the position after it. It refers to other lines by their index."""

    move: int  # the cards, none for a pass, and then the mover
    choosers: int  # a bit for each entrant that is known to make it
    first_reply: int
    alternative: int  # another move in the same position


class MoveBook(Struct):
    lines: Array[_Line]  # the unknown one, two for the start of each deal, and then the moves
    room: int
    used: int
    deals_per_game: int
    first_block: int
    blocks: int  # that it holds at one time
    entrants: int  # a bit for each that it is kept for


class _Bookmark(Struct):
    book: MoveBook
    loop: Loop
    strategies: Array[CompiledEntrant]  # by entrant
    deal: int  # counted through the batch
    turns: int  # of that deal, as far as they have been followed
    line: int


def new_book(
    entrants: Iterable[int], blocks: int, games_per_block: int, deals_per_game: int
) -> MoveBook:
    """For games with one deck, and entrants whose moves follow from a deal's cards and moves."""
    book = MoveBook.zeros()
    book.blocks, book.deals_per_game = blocks, deals_per_game
    book.entrants = sum(1 << entrant for entrant in entrants)
    starts = 1 + 2 * blocks * deals_per_game
    book.room = starts + min(blocks * games_per_block * deals_per_game * _LINES_A_DEAL, _MOST_LINES)
    book.lines = Array.over(_Line, np.empty(book.room * _Line.size, np.uint8))
    open_at(book, 0)
    entry_address(_ask, words=1)  # compiles it
    return book


def consult(book: MoveBook, loop: Loop) -> None:
    """Have the loop look in the book before it asks a strategy."""
    mark = _Bookmark.zeros()
    mark.book, mark.loop, mark.deal = book, loop, -1
    mark.strategies = Array.zeros(CompiledEntrant, loop.entrant_count)
    mark.strategies.copy_bytes(loop.entrants, loop.entrant_count * CompiledEntrant.size)
    for entrant in range(loop.entrant_count):
        if is_among(book.entrants, entrant):
            loop.entrants[entrant].code = entry_address(_ask, words=1)
            loop.entrants[entrant].values = Array(float, mark.address, mark.owners)


@entry
def open_at(book: MoveBook, block: int) -> None:
    """Empty the book, for this block and those that follow."""
    book.first_block, book.used = block, 1 + 2 * book.blocks * book.deals_per_game
    for start in range(book.used):
        book.lines[start].first_reply = _UNKNOWN


@entry
def _ask(view: View, mark: _Bookmark) -> Move:
    """Called as a strategy is, with the bookmark in place of its parameters."""
    state, seat, book = view._state, view._seat, mark.book
    entrant = state.seats[seat].entrant
    _catch_up(mark, view)
    strategy = mark.strategies[entrant]
    # Whether a seat that has passed is offered a chop is secret, and no part of the position.
    if is_among(state.passed, seat):
        return call_strategy(strategy.code, view, strategy.values)
    mark.turns += 1
    mover, reply = _mover(seat, view.leading), book.lines[mark.line].first_reply
    while reply != _UNKNOWN:
        line = book.lines[reply]
        if is_among(line.choosers, entrant) & (line.move & (1 << _MOVER_BITS) - 1 == mover):
            mark.line = reply
            return play_or_pass(Cards(line.move >> _MOVER_BITS, 0, 0, 0))
        reply = line.alternative
    move = call_strategy(strategy.code, view, strategy.values)
    mark.line = _after(book, mark.line, mover, move.cards)
    book.lines[mark.line].choosers |= 1 << entrant
    return move


@inlined
def _catch_up(mark: _Bookmark, view: View) -> None:
    state, book, block = view._state, mark.book, mark.loop.block
    deal = mark.loop.games_done * book.deals_per_game + state.deal
    if deal != mark.deal:
        if not 0 <= block - book.first_block < book.blocks:
            open_at(book, block)
        number = (block - book.first_block) * book.deals_per_game + state.deal
        mark.deal, mark.turns, mark.line = deal, 0, 1 + 2 * number + (state.lowest_dealt == NO_CARD)
    while mark.turns < state.turn_count:
        turn = state.turns[mark.turns]
        cards = NO_CARDS if turn.kind == PASSED else turn.cards
        mark.line = _after(book, mark.line, _mover(turn.seat, turn.kind == LEAD), cards)
        mark.turns += 1


@inlined
def _mover(seat: int, is_leading: bool) -> int:
    """After the same moves a seat may chop with a bomb in one game, and lead it in another."""
    return 2 * seat + is_leading


@inlined
def _after(book: MoveBook, position: int, mover: int, cards: Cards) -> int:
    """The line of this move, which is added if it is new and there is room."""
    move, first = faces(cards) << _MOVER_BITS | mover, book.lines[position].first_reply
    reply = first
    while reply != _UNKNOWN and book.lines[reply].move != move:
        reply = book.lines[reply].alternative
    if reply != _UNKNOWN or position == _UNKNOWN or book.used == book.room:
        return reply
    reply, book.used = book.used, book.used + 1
    line = book.lines[reply]
    line.move, line.choosers, line.first_reply, line.alternative = move, 0, _UNKNOWN, first
    book.lines[position].first_reply = reply
    return reply

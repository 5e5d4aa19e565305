"""The lines that a bot is sent, and those that it answers with."""

import json
from functools import lru_cache
from typing import Any

import numpy as np

from tienlen_sim.cards import DECK_SIZE, card_code
from tienlen_sim.drivers.seats.bots.process import BotFailed
from tienlen_sim.drivers.seats.faults import ILLEGAL_MOVE
from tienlen_sim.engine import codes
from tienlen_sim.engine.cardset import NO_CARDS, Cards, as_cards
from tienlen_sim.engine.move import Move, play_or_pass
from tienlen_sim.engine.native.functions import compiled, entry
from tienlen_sim.engine.native.structs import Array, Byte, Struct
from tienlen_sim.engine.plays import MOST_PLAYS, list_legal_plays
from tienlen_sim.errors import BadInput
from tienlen_sim.kit import knowledge
from tienlen_sim.kit.view import View
from tienlen_sim.rules import MAX_PLAYERS
from tienlen_sim.rules.chops import chop_rows
from tienlen_sim.rules.shapes import MAX_HAND

PROTOCOL = 1
SEED_LIMIT = 2**31 - 1

# In the order that `_write_turn` writes them.
_WRITTEN = (
    "seat", "players", "deal", "pile_owner", "seed", "hand", "pile", "played", "unseen", "legal",
    "history", "leads", "passed", "cards_left", "places", "shots", "peeked",
)  # fmt: skip
_TURN = (
    '{"type":"turn","id":%d,'
    + "".join(f'"{key}":%b,' for key in _WRITTEN)
    + '"points":%a,"scores":%a}\n'
).encode()
_CODES = np.array([[*f'"{card_code(card)}",'.encode().ljust(6)] for card in range(DECK_SIZE)])
_OPEN, _CLOSE, _COMMA, _BREAK, _SPACE, _MINUS, _ZERO = b"[],\n -0"
# Six bytes for each card of each legal play, and sixteen for each turn of the longest deal.
_ROOM = 6 * (MAX_HAND + 1) * MOST_PLAYS + 16 * MAX_HAND * MAX_PLAYERS**2


class BadReply(Exception):
    """Its text follows the bot's name in a sentence."""


def hello(view: View) -> bytes:
    table = view.rules.for_table(view.players)
    return _line(
        type="hello",
        protocol=PROTOCOL,
        rules=view.rules.settings(),
        players=view.players,
        seat=view.seat,
        decks=table.decks,
        hand_size=table.hand_size,
        place_points=table.place_points,
        cards=[card_code(card) for card in range(DECK_SIZE)],
        chop_table={str(pile): [*map(str, bombs)] for pile, bombs in chop_rows(table.chop_table)},
    )


def endings(view: View) -> bytes:
    """The end of a deal and, after the last, of the game."""
    state = view._state
    seats = [state.seats[index] for index in range(view.players)]
    scores = [seat.score for seat in seats]
    lines = _line(
        type="deal_end",
        seat=view.seat,
        deal=state.deal,
        places=[seat.place for seat in seats],
        points=[seat.points for seat in seats],
        scores=scores,
    )
    if state.deal + 1 == state.rules.deals_per_game:
        lines += _line(type="game_end", seat=view.seat, scores=scores)
    return lines


def read_ready(line: bytes) -> None:
    if _message(line).get("type") != "ready":
        raise BadReply(f'answered hello with {_quoted(line)}, not {{"type": "ready"}}.')


def read_move(line: bytes, turn: int, view: View) -> Move:
    """The move that a reply asks for, legal or not."""
    reply = _message(line)
    if reply.get("id") != turn:
        raise BadReply(f'answered the turn of "id" {turn} with another or none: {_quoted(line)}.')
    try:
        match reply:
            case {"play": list(cards), "sneak": str(card)} if _are_codes(cards):
                return view.sneak(_play(*cards), card)
            case {"play": list(cards)} if _are_codes(cards):
                return _play(*cards)
            case {"peek": int(seat)} if 0 <= seat < MAX_PLAYERS:
                return view.peek(seat)
            case {"pocket": str(card)}:
                return view.pocket(card)
    except BadInput as error:
        raise BotFailed(ILLEGAL_MOVE, f"made an illegal move: {_quoted(line)}. {error}") from None
    raise BadReply(f'sent no "play" that is a list of cards, such as ["10S"]: {_quoted(line)}.')


def _are_codes(cards: list[Any]) -> bool:
    return all(type(card) is str for card in cards)


@lru_cache(maxsize=1 << 12)
def _play(*cards: str) -> Move:
    return play_or_pass(as_cards(" ".join(cards)) if cards else NO_CARDS)


def _line(**message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _message(line: bytes) -> dict[str, Any]:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise BadReply(
            f"sent a line that is not a JSON object: {_quoted(line)}. "
            "Anything but replies belongs on standard error."
        )
    return message


def _quoted(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return repr(text[:100] + "…" * (len(text) > 100))


class _Page(Struct):
    text: Array[Byte]
    length: int
    numbers: Array[float]  # each seat's points, then each one's score


class TurnWriter:
    """Writes a turn's values in compiled code, as Python takes longer over them than a bot does."""

    def __init__(self) -> None:
        self._text, self._numbers = np.empty(_ROOM, np.uint8), np.empty(2 * MAX_PLAYERS)
        self._page = page = _Page.zeros()
        page.text, page.numbers = Array.over(Byte, self._text), Array.over(float, self._numbers)

    def turn(self, view: View, number: int) -> bytes:
        length, players = _write_turn(self._page, view)
        values = self._text[: length - 1].tobytes().split(b"\n")
        numbers = self._numbers[: 2 * players].tolist()
        return _TURN % (number, *values, numbers[:players], numbers[players:])


@compiled
def _put(page: _Page, byte: int) -> None:
    page.text[page.length] = byte
    page.length += 1


@compiled
def _end_list(page: _Page) -> None:
    """Every value is written with a comma after it, which the last of a list gives up."""
    page.length -= page.text[page.length - 1] == _COMMA
    _put(page, _CLOSE)
    _put(page, _COMMA)


@compiled
def _end_value(page: _Page) -> None:
    page.text[page.length - 1] = _BREAK


@compiled
def _put_number(page: _Page, number: int) -> None:
    if number < 0:
        _put(page, _MINUS)
    unit = 1
    while 10 * unit <= abs(number):
        unit *= 10
    while unit:
        _put(page, _ZERO + abs(number) // unit % 10)
        unit //= 10
    _put(page, _COMMA)


@compiled
def _put_cards(page: _Page, cards: Cards) -> None:
    _put(page, _OPEN)
    for card in cards:
        for index in range(6):
            if _CODES[card, index] != _SPACE:
                _put(page, _CODES[card, index])
    _end_list(page)


@entry
def _write_turn(page: _Page, view: View) -> tuple[int, int]:
    """A line for each of `_WRITTEN`. Returns their length and the number of seats."""
    state, players = view._state, view.players
    page.length = 0
    for number in (view.seat, players, view.deal, view.pile_owner, view.random_below(SEED_LIMIT)):
        _put_number(page, number)
        _end_value(page)
    for cards in (view.hand, view.pile.cards, view.played, view.unseen):
        _put_cards(page, cards)
        _end_value(page)
    _put_legal_moves(page, view)
    _put_history(page, view)
    _put_leads(page, view)
    _put_seats(page, view)
    for seat in range(players):
        page.numbers[seat] = state.seats[seat].points
        page.numbers[players + seat] = state.seats[seat].score
    return page.length, players


@compiled
def _put_legal_moves(page: _Page, view: View) -> None:
    plays = view._scene.plays
    _put(page, _OPEN)
    for index in range(list_legal_plays(view._state, view.seat, True, plays)):
        _put_cards(page, plays[index].cards)
    if not view.leading:
        _put_cards(page, NO_CARDS)
    _end_list(page)
    _end_value(page)


@compiled
def _put_history(page: _Page, view: View) -> None:
    _put(page, _OPEN)
    for index in range(view._state.turn_count):
        turn = view._state.turns[index]
        _put(page, _OPEN)
        _put_number(page, turn.seat)
        _put_cards(page, NO_CARDS if turn.kind == codes.PASSED else turn.cards)
        _end_list(page)
    _end_list(page)
    _end_value(page)


@compiled
def _put_leads(page: _Page, view: View) -> None:
    _put(page, _OPEN)
    for index in range(view._state.turn_count):
        if view._state.turns[index].kind == codes.LEAD:
            _put_number(page, index)
    _end_list(page)
    _end_value(page)


@compiled
def _put_seats(page: _Page, view: View) -> None:
    """Who has passed; and for each seat its cards left, place, shots and what was seen of it."""
    for key in range(5):
        _put(page, _OPEN)
        for index in range(view.players):
            seat = view._state.seats[index]
            if key == 4:
                _put_cards(page, knowledge.peeked_by(view._state, view.seat, index))
            elif key:
                _put_number(page, (len(seat.hand), seat.place, seat.drunk)[key - 1])
            elif view.has_passed(index):
                _put_number(page, index)
        _end_list(page)
        _end_value(page)

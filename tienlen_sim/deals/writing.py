"""Writes played deals as text that reads back to the same moves and points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from tienlen_sim.cards import card_code, parse_cards
from tienlen_sim.deals.parsing import is_keyword, plain_line
from tienlen_sim.deals.reading import with_opening
from tienlen_sim.deals.reenacting import Reenactment
from tienlen_sim.deals.written import (
    MAX_FILE_BYTES,
    MAX_NAME,
    CardNumbers,
    WrittenDeal,
    WrittenMove,
)
from tienlen_sim.engine.cardset import cards_of
from tienlen_sim.engine.move import play_of
from tienlen_sim.errors import BadInput
from tienlen_sim.files import MB
from tienlen_sim.rules import DEFAULT_PRESET, Rules
from tienlen_sim.rules.writing import rules_options
from tienlen_sim.text import printable

Record = Mapping[str, Any]

_TAKES_CARDS = {"sneak": "sneaked a card", "pocket": "pocketed a card", "forfeit": "forfeited"}
_NOT_IN_NAMES = str.maketrans(":#`", "   ")
_ROOM_FOR_A_NUMBER = 10


@dataclass(frozen=True)
class DealText:
    text: str
    left_out: list[str]  # sentences on what could not be written; the text has them as remarks


def write_deals(
    rules: Rules,
    records: Sequence[Record],
    names: Sequence[str] | None = None,
    comments: Sequence[str] = (),
    to_move: int | None = None,
) -> DealText:
    """`records` are from `Game.record`. `to_move` is the seat to move where the last one stops."""
    seated = rules.for_table(len(records[0]["hands"]))
    names = _usable_names(names or [""] * seated.players)
    lines = [*(f"# {printable(comment)}" for comment in comments), *_rules_lines(rules)]
    table, winner, left_out = Reenactment(rules, seated.players), None, []
    for number, record in enumerate(records):
        stop, remarks = _limits(record, names, number)
        deal = with_opening(_deal_of(record, names, number, stop), seated, winner)
        last_seat = to_move if stop is None and number + 1 == len(records) else None
        moves = list(_moves(table, deal, last_seat, is_over=stop is None and all(record["places"])))
        if last_seat not in (None, table.turn):
            remarks.append(f"Deal {number + 1} has no move yet, so it cannot show who opens it.")
        lines += ["", "deal"] * bool(number)
        lines += [_line(name, hand) for name, hand in zip(names, deal.stand_ins, strict=True)]
        lines += ["", "moves"] * bool(moves) + [_line(names[seat], cards) for seat, cards in moves]
        lines += [f"# {remark}" for remark in remarks]
        left_out += remarks
        winner = table.winner
    text = "\n".join(lines) + "\n"
    if len(text.encode()) > MAX_FILE_BYTES:
        raise BadInput(f"This game is over {MAX_FILE_BYTES / MB:g} MB as text, which is the limit.")
    return DealText(text, left_out)


def _rules_lines(rules: Rules) -> list[str]:
    words = rules_options(rules)
    if words[:1] != ["--rules"]:
        words = ["--rules", DEFAULT_PRESET, *words]
    pairs = zip(words[::2], words[1::2], strict=True)
    return [f"{option.removeprefix('--')}: {value}" for option, value in pairs]


def _usable_names(names: Sequence[str]) -> tuple[str, ...]:
    """Each reads back as one player's, whatever was typed."""
    usable: dict[str, str] = {}
    for seat, name in enumerate(names):
        cleaned = printable(plain_line(plain_line(name).translate(_NOT_IN_NAMES)))
        base = cleaned[: MAX_NAME - _ROOM_FOR_A_NUMBER].strip() or f"Seat {seat}"
        base = f"({base})" if is_keyword(f"{base} ") or is_keyword(base) else base
        numbered = (f"{base} ({copy})" if copy > 1 else base for copy in count(1))
        free = next(each for each in numbered if each.casefold() not in usable)
        usable[free.casefold()] = free
    return tuple(usable.values())


def _limits(record: Record, names: Sequence[str], number: int) -> tuple[int | None, list[str]]:
    """The turn at which the moves must stop, if any, and what to tell the reader."""
    remarks = []
    if any(event["type"] == "peek" and not event["caught"] for event in record["events"]):
        remarks.append(f"Deal {number + 1} had peeking, which cannot be written.")
    for event in record["events"]:
        if event["type"] in _TAKES_CARDS and not event.get("caught"):
            deed = f"{names[event['seat']]} {_TAKES_CARDS[event['type']]}"
            remarks.append(f"Deal {number + 1} stops where {deed}, which cannot be written.")
            return event["turn"], remarks
    return None, remarks


def _deal_of(record: Record, names: tuple[str, ...], number: int, stop: int | None) -> WrittenDeal:
    hands = tuple(map(parse_cards, record["hands"]))
    moves = [
        WrittenMove(0, turn["seat"], parse_cards(turn["play"]), leads=not index)
        for pile in record["piles"]
        for index, turn in enumerate(pile)
    ]
    deal = WrittenDeal(number, names, hands, (0,) * len(hands), tuple(moves[:stop]))
    return replace(deal, stand_ins=hands)


def _moves(
    table: Reenactment, deal: WrittenDeal, to_move: int | None, *, is_over: bool
) -> Iterator[tuple[int, CardNumbers]]:
    """A record hides a chop that a seat declined. It is a pass where the reader needs to know."""

    def declines(is_needed: bool) -> bool:
        return is_needed and not table.is_over and table.views[0].has_passed(table.turn)

    table.open(deal)
    for move in deal.moves:
        view = table.views[move.seat]
        while move.leads and declines(view.is_chop(play_of(cards_of(move.cards)))):
            yield table.turn, ()
            table.decline(0)
        table.make(move)
        yield move.seat, move.cards
    while declines(is_over or to_move not in (None, table.turn)):
        yield table.turn, ()
        table.decline(0)


def _line(name: str, cards: CardNumbers) -> str:
    return f"{name}: {' '.join(map(card_code, cards)) or 'pass'}"

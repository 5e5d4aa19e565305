"""A deal as JSON: what `replay` prints."""

import math
from collections.abc import Iterable
from typing import Any

from tienlen_sim.cards import card_code
from tienlen_sim.engine import codes
from tienlen_sim.engine.bills import bill_factor, bill_parts
from tienlen_sim.engine.state import Event, State
from tienlen_sim.rules import INSTANT_WINS

_BARE = {
    codes.COURTESY_SHOT: "courtesy_shot",
    codes.BLUNDER: "blunder",
    codes.DRAGON_DEALT: "dragon",
    codes.FROZEN: "frozen",
    codes.STUCK: "stuck",
    codes.FAILED_TO_BLOCK: "failed_to_block",
}


def record_of(state: State, names: list[str]) -> dict[str, Any]:
    seats = [state.seats[index] for index in range(state.rules.players)]
    described = (_event(state.events[index]) for index in range(state.event_count))
    events = [event for event in described if event is not None]
    drinkers = [event["seat"] for event in events if event["type"] == "shot"]
    has_bills = state.rules.adjusts_bills or state.rules.pays_pot
    return {
        "deal": state.deal,
        "strategies": names,
        "hands": [_codes(seat.dealt) for seat in seats],
        "piles": _piles(state),
        "places": [seat.place for seat in seats],
        "points": [_number(seat.points) for seat in seats],
        "shots": [drinkers.count(index) for index in range(len(seats))],
        "events": events,
        **({"bills": _bills(state, events)} if has_bills else {}),
    }


def _bills(state: State, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What each loser of a played deal owed the winner, and who paid it."""
    if state.turn != codes.NOBODY or any(event["type"] == "instant_win" for event in events):
        return []
    blamed = state.failed_to_block
    bills = [
        {"seat": seat, "paid_by": seat if blamed == codes.NOBODY else blamed} | bill_of(state, seat)
        for seat in range(state.rules.players)
        if seat != state.winner
    ]
    return [bill for bill in bills if bill["total"]]


def bill_of(state: State, seat: int) -> dict[str, Any]:
    parts = dict(zip(("stake", "frozen", "rotten"), bill_parts(state, seat), strict=True))
    reasons = range(codes.FOR_FROZEN_FACTOR, codes.FOR_THREE_SPADES_LOSS + 1)
    factors = {codes.PAYMENT_REASONS[each]: bill_factor(state, seat, each) for each in reasons}
    return {
        "parts": {name: _number(part) for name, part in parts.items() if part},
        "factors": {name: factor for name, factor in factors.items() if factor > 1},
        "total": _number(sum(parts.values()) * math.prod(factors.values())),
    }


def _codes(cards: Iterable[int]) -> list[str]:
    return [card_code(card) for card in cards]


def _number(value: float) -> float:
    return int(value) if value.is_integer() else value


def _piles(state: State) -> list[list[dict[str, Any]]]:
    piles: list[list[dict[str, Any]]] = []
    for index in range(state.turn_count):
        turn = state.turns[index]
        if turn.kind == codes.LEAD:
            piles.append([])
        entry = {"seat": turn.seat, "play": [] if turn.kind == codes.PASSED else _codes(turn.cards)}
        piles[-1].append({**entry, "chop": True} if turn.kind == codes.CHOP else entry)
    return piles


def _event(event: Event) -> dict[str, Any] | None:
    """None for chops and bombs, which the piles show."""
    details: dict[str, Any]
    match event.kind:
        case codes.PEEKED:
            kind, details = "peek", {"target": event.other, "caught": event.flag}
        case codes.SNEAKED | codes.POCKETED:
            kind = "sneak" if event.kind == codes.SNEAKED else "pocket"
            details = {"card": card_code(event.detail), "caught": event.flag}
        case codes.SWAPPED:
            kind = "swap"
            target = None if event.other == codes.NOBODY else event.other
            cards = {"card": card_code(event.detail), "gave": card_code(int(event.amount))}
            details = {**cards, "target": target}
        case codes.SHOT:
            kind, details = "shot", {"reason": codes.SHOT_REASONS[event.detail]}
        case codes.INSTANT_WIN:
            kind, details = "instant_win", {"hand": INSTANT_WINS[event.detail]}
        case codes.PAYMENT:
            kind, reason = "payment", codes.PAYMENT_REASONS[event.detail]
            details = {"to": event.other, "amount": _number(event.amount), "reason": reason}
        case bare if bare in _BARE:
            kind, details = _BARE[bare], {}
        case _:
            return None
    return {"type": kind, "seat": event.seat, "turn": event.turn, **details}

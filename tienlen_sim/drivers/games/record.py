"""A deal as JSON: what `replay` prints."""

from collections.abc import Iterable
from typing import Any

from tienlen_sim.cards import card_code
from tienlen_sim.drivers.positions.bills import bills_of, plain_number
from tienlen_sim.engine import codes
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
    is_played_out = state.turn == codes.NOBODY and all(e["type"] != "instant_win" for e in events)
    return {
        "deal": state.deal,
        "strategies": names,
        "hands": [_codes(seat.dealt) for seat in seats],
        "piles": _piles(state),
        "places": [seat.place for seat in seats],
        "points": [plain_number(seat.points) for seat in seats],
        "shots": [drinkers.count(index) for index in range(len(seats))],
        "events": events,
        **({"bills": bills_of(state) if is_played_out else []} if has_bills else {}),
    }


def _codes(cards: Iterable[int]) -> list[str]:
    return [card_code(card) for card in cards]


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
            details = {"to": event.other, "amount": plain_number(event.amount), "reason": reason}
        case bare if bare in _BARE:
            kind, details = _BARE[bare], {}
        case _:
            return None
    return {"type": kind, "seat": event.seat, "turn": event.turn, **details}

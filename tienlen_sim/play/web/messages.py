"""Everything that a browser is told of a room. static/protocol.d.ts has the same shapes.

Of the game, it reads only one seat's snapshot and view.
"""

from collections.abc import Iterable
from typing import Any

from tienlen_sim.cards import card_code
from tienlen_sim.drivers.positions.refusals import shape_of
from tienlen_sim.engine import codes
from tienlen_sim.engine.move import Move, subject_of
from tienlen_sim.engine.turns import judge_move
from tienlen_sim.play.advice.advice import Advice, Advised
from tienlen_sim.play.advice.review import Mistake
from tienlen_sim.play.game.cheats import ways_to_cheat
from tienlen_sim.play.game.flow import Flow
from tienlen_sim.play.game.grounds import with_grounds
from tienlen_sim.play.game.notation import read_move
from tienlen_sim.play.game.session import Session
from tienlen_sim.play.game.snapshot import card_to_open_with, snapshot_of
from tienlen_sim.play.web.record import RoomRecord
from tienlen_sim.play.web.room import Room

Message = dict[str, Any]

# What the engine makes of chosen cards. The page has words for each.
VERDICTS = {
    codes.LEAD: "lead",
    codes.BEAT: "beat",
    codes.CHOP: "chop",
    codes.NO_COMBINATION: "no_combination",
    codes.MUST_INCLUDE_LOWEST: "must_include_lowest",
    codes.MIXED_SUITS: "mixed_suits",
    codes.LOCKED_OUT: "locked_out",
    codes.WRONG_SHAPE: "wrong_shape",
    codes.TOO_LOW: "too_low",
    codes.WRONG_SUITS: "wrong_suits",
    codes.SUIT_IS_LOCKED: "suit_is_locked",
    codes.ENDS_ON_TWOS: "ends_on_twos",
}

_EVENTS_SENT = 150
_HINTS_SENT = 4


def room_message(room: Room, visitor: str) -> Message:
    """It stays the same through another seat's secret move, so that none need be sent."""
    record, in_game = room.record, room.seat_in_game(visitor)
    seat = record.seat_of(visitor)
    seats = [
        {
            "name": member and member.name,
            "away": bool(member and member.visitor not in room.present),
            "free": member is None,
            "can_be_freed": seat == record.host and room.can_be_freed(index),
            "ready": index in record.ready,
            "total": record.totals[index],
        }
        for index, member in enumerate(record.members)
    ]
    return {
        "type": "room",
        "kind": record.kind,
        "preset": record.preset,
        "changed": record.changed,
        "level": record.level,
        "day": record.day,
        "practice": record.practice,
        "seats": seats,
        "you": seat,
        "barred": visitor in record.barred,
        "host": record.host,
        "under_way": record.under_way,
        "games_finished": record.games_finished,
        "mark": "" if seat is None else room.turn_mark(seat),
        "game": _game(record, room.flow, in_game) if room.flow and in_game is not None else None,
    }


def seconds_left(room: Room, message: Message) -> float | None:
    """On the clock that goes with this message: a turn's, or the wait for the next deal or game."""
    game = message["game"]
    return room.game_due_in if room.record.ready or (game and game["turn_seconds"]) else None


def deal_message(session: Session, seat: int, record: RoomRecord) -> Message:
    """A finished deal, opened again. `session` stands at its end."""
    return {"type": "deal", "game": _deal(session, seat, record)}


def _deal(session: Session, seat: int, record: RoomRecord) -> Message:
    game, seen, view = session.game, snapshot_of(session, seat), session.view_of(seat)
    seats = [
        {key: value for key, value in vars(each).items() if key != "strategy"}
        | {"name": member and member.name, "peeked": _codes(each.peeked)}
        for each, member in zip(seen.seats, record.playing, strict=True)
    ]
    payments = (each for each in session.record["events"] if each["type"] == "payment")
    received = sum(p["amount"] * ((p["to"] == seat) - (p["seat"] == seat)) for p in payments)
    return {
        "for_place": view.points(seat) - received,
        "number": record.game,
        "phase": "over" if game.over else "deal_over" if game.deal_over else "playing",
        "deal": seen.deal,
        "deals": seen.deals,
        "seats": seats,
        "hand": _codes(seen.hand),
        "pile": _codes(seen.pile),
        "pile_shape": shape_of(view, view.pile.cards) if seen.pile else None,
        "glass": seen.glass,
        "story": list(with_grounds(seen.story, session)),
        "told": len(seen.story),
        "points": list(session.points),
        "places_pay": view.rules.scoring not in ("winner", "cards_left", "pot"),
    }


def _game(record: RoomRecord, flow: Flow, seat: int) -> Message:
    session, rules = flow.shown_to(seat), flow.session.table.rules
    deal = _deal(session, seat, record)
    if flow.window:
        for index, each in enumerate(deal["seats"]):
            each["to_move"] = index in flow.window.seats
    # At a large table, the bills alone can be most of the events that are sent.
    events_sent = _EVENTS_SENT + 3 * session.table.players * session.game.deal_over
    return deal | {
        "story": deal["story"][-events_sent:],
        "chop_window": bool(flow.window),
        "turn_seconds": flow.turn_seconds,
        "knocked": seat in flow.knocked,
        "idle": seat in flow.idle and flow.in_company,
        "may_hurry": flow.people_are_out,
        "hints": not flow.in_company,
        "hint_marks": session.hint_would_mark_the_score,
        "hinted": session.hinted,
        "catch_chance": rules.catch_chance if rules.cheating else None,
        "turn": _turn(session, seat) if flow.may_move(seat) else None,
    }


def _turn(session: Session, seat: int) -> Message:
    view = session.view_of(seat)
    usable = view.hand if view.leading else {c for move in view.legal_moves() for c in move.cards}
    opener = card_to_open_with(view)
    return {
        "leading": view.leading,
        "open_with": None if opener is None else card_code(opener),
        "usable": _codes(sorted(usable)),
        "chop": _codes(view.cheapest().cards) if view.has_passed(seat) else [],
        "peek": _subjects(session, seat, "peek"),
        "pocket": _codes(_subjects(session, seat, "pocket")),
    }


def verdict_message(flow: Flow, seat: int, cards: str) -> Message:
    """What the chosen cards make, and whether they may be played now."""
    session = flow.shown_to(seat)
    view = session.view_of(seat)
    move = read_move(view, cards)
    code = judge_move(view._state, seat, move) if flow.may_move(seat) else None
    legal = code is not None and code >= 0
    return {
        "type": "verdict",
        "cards": cards,
        "shape": shape_of(view, move.cards) if move.cards else None,
        "verdict": "wait" if code is None else VERDICTS.get(code, "illegal"),
        "legal": legal,
        "sneak": _codes(_subjects(session, seat, "sneak", move)) if legal else [],
    }


def hint_message(advice: Advice, mark: str) -> Message:
    """Of the moves that differ only in their suits, it has the best."""
    by_ranks: dict[tuple[int, ...], Advised] = {}
    for each in advice.moves:
        by_ranks.setdefault(tuple(card // 4 for card in each.move.cards), each)
    best = list(by_ranks.values())[:_HINTS_SENT]
    moves = [{"cards": _codes(each.move.cards), "points": each.points.as_json()} for each in best]
    return {"type": "hint", "mark": mark, "moves": moves}


def review_message(mistakes: list[Mistake], game: int) -> Message:
    found = [
        {
            "deal": each.deal,
            "hand": _codes(each.hand),
            "pile": _codes(each.pile.cards),
            "cards_left": each.cards_left,
            "made": _codes(each.made.cards),
            "better": _codes(each.better.cards),
            "cost": each.cost.as_json(),
        }
        for each in mistakes
    ]
    return {"type": "review", "game": game, "mistakes": found}


def _subjects(session: Session, seat: int, cheat: str, play: Move | None = None) -> list[int]:
    return [subject_of(move) for move in ways_to_cheat(session, seat, cheat, play).values()]


def _codes(cards: Iterable[int]) -> list[str]:
    return [card_code(card) for card in cards]

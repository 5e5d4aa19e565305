"""The deal so far in words, leaving out whatever the player has no way to know."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from tienlen_sim.cards import ACE, format_cards, parse_cards
from tienlen_sim.experiments.common.wording import ordinal
from tienlen_sim.kit.view import View
from tienlen_sim.play.game.table import YOU

Record = dict[str, Any]

_PUBLIC = ("shot", "courtesy_shot", "instant_win", "frozen", "payment")
_CHEATING = {"peek": "peeking", "sneak": "sneaking a card", "pocket": "pocketing a card"}
_SHOT_REASONS = {"glass": " the glass", "losses": ": last again", "caught": " for cheating"}
_PAYMENT_REASONS = {
    "chop": "the chop",
    "rotten": "rotten cards",
    "frozen": "being frozen",
    "instant_win": "the instant win",
}


class Line(NamedTuple):
    kind: Literal["play", "pass", "news", "cleared"]
    seat: int = YOU
    text: str = ""


def tell(record: Record, view: View, names: Sequence[str]) -> list[Line]:
    """`record` is the engine's, secrets and all; `view` is the player's."""
    news: dict[int, list[Line]] = defaultdict(list)
    turns = [(turn, turn is pile[0]) for pile in record["piles"] for turn in pile]
    last_play = {turn["seat"]: index for index, (turn, _) in enumerate(turns) if turn["play"]}
    for seat, index in last_play.items():
        if not view.cards_left(seat):
            out = f"{_verb(seat, 'go', 'goes')} out, {ordinal(view.place(seat))}"
            news[index + 1].append(Line("news", seat, out))
    for event in _with_courtesies_joined(record["events"]):
        when = _when_known(event, [turn for turn, _ in turns], view)
        if when is not None:
            news[when].append(Line("news", event["seat"], _describe(event, names)))
    return list(_in_order(turns, news))


def _with_courtesies_joined(events: list[Record]) -> Iterator[Record]:
    """The courtesy shots that follow one shot become one event, with the number of `others`."""
    for is_courtesy, group in groupby(events, lambda event: event["type"] == "courtesy_shot"):
        run = list(group)
        yield from [{**run[0], "others": len(run) - 1}] if is_courtesy else run


def _in_order(turns: list[tuple[Record, bool]], news: dict[int, list[Line]]) -> Iterator[Line]:
    for index, (turn, leads) in enumerate(turns):
        yield from news[index]
        if leads and index:
            yield Line("cleared")
        seat = turn["seat"]
        if not turn["play"]:
            yield Line("pass", seat, _verb(seat, "pass", "passes"))
        elif turn.get("chop"):
            yield Line("news", seat, f"{_verb(seat, 'chop')}! {_cards(turn['play'])}")
        else:
            yield Line("play", seat, _cards(turn["play"]))
    yield from news[len(turns)]


def _when_known(event: Record, turns: list[Record], view: View) -> int | None:
    """How many turns had been taken when the player learned of it; None if it is a secret."""
    happened: int = event["turn"]
    if event["seat"] == YOU or event["type"] in _PUBLIC or event.get("caught"):
        return happened
    if event["type"] != "dragon":
        return None  # a blunder too: on a chop offer, it would give the chop away
    # An opponent's dragon stays in its hand until it is played whole, or the deal ends.
    for index, turn in enumerate(turns):
        ranks = {card // 4 for card in parse_cards(turn["play"])}
        if turn["seat"] == event["seat"] and ranks.issuperset(range(ACE + 1)):
            return index + 1
    return len(turns) if view.over else None


def _describe(event: Record, names: Sequence[str]) -> str:
    seat, kind = event["seat"], event["type"]
    if event.get("caught"):
        return f"{_verb(seat, 'are', 'is')} caught {_CHEATING[kind]}!"
    match kind:
        case "peek":
            return f"peek at {names[event['target']]}, unseen"
        case "sneak" | "pocket":
            return f"{kind} {_cards([event['card']])}, unseen"
        case "swap":
            return f"swap {_cards([event['gave']])} for the pocketed {_cards([event['card']])}"
        case "blunder":
            return "miss a turn, drunk"
        case "shot":
            return _verb(seat, "drink") + _SHOT_REASONS[event["reason"]]
        case "courtesy_shot" if event["others"]:
            return f"and {event['others']} more drink along"
        case "courtesy_shot":
            return f"{_verb(seat, 'drink')} along"
        case "dragon":
            return f"{_verb(seat, 'were', 'was')} dealt a DRAGON: every rank from 3 to A!"
        case "instant_win":
            return f"{_verb(seat, 'win')} at once: {event['hand'].replace('_', ' ')}"
        case "frozen":
            return f"{_verb(seat, 'are', 'is')} frozen"
    payee = "you" if event["to"] == YOU else names[event["to"]]
    return (
        f"{_verb(seat, 'pay')} {payee} {event['amount']:g} for {_PAYMENT_REASONS[event['reason']]}"
    )


def _verb(seat: int, yours: str, theirs: str = "") -> str:
    return yours if seat == YOU else theirs or f"{yours}s"


def _cards(codes: list[str]) -> str:
    return format_cards(parse_cards(codes))

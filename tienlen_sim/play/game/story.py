"""The deal so far as a list of events, leaving out whatever one seat has no way to know.

The events are those of the engine's record, with `play`, `chop`, `pass`, `cleared`, `out`, `bill`.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tienlen_sim.cards import ACE, parse_cards
from tienlen_sim.kit.view import View
from tienlen_sim.rules.telling import REASONS, number, said

Record = dict[str, Any]

_PUBLIC = ("shot", "courtesy_shot", "instant_win", "frozen", "payment", "stuck", "failed_to_block")


def tell(record: Record, view: View) -> Iterator[Record]:
    """`record` is the engine's, secrets and all; `view` is that of the seat that is told."""
    news: dict[int, list[Record]] = defaultdict(list)
    turns = [turn for pile in record["piles"] for turn in pile]
    last_play = {turn["seat"]: index for index, turn in enumerate(turns) if turn["play"]}
    for seat, index in last_play.items():
        if not view.cards_left(seat):
            news[index + 1].append({"type": "out", "seat": seat, "place": view.place(seat)})
    for event in _with_courtesies_joined(record["events"]):
        when = _when_known(event, turns, view)
        if when is not None and not _is_on_a_bill(event, record):
            news[when].append(_without_secrets(event))
    leads = {id(pile[0]) for pile in record["piles"][1:]}
    for index, turn in enumerate(turns):
        yield from news[index]
        if id(turn) in leads:
            yield {"type": "cleared", "seat": turn["seat"]}
        kind = "chop" if turn.get("chop") else "play" if turn["play"] else "pass"
        yield {"type": kind, "seat": turn["seat"], "cards": turn["play"]}
    yield from news[len(turns)]
    for bill in record.get("bills", ()):
        parts = {view.rules.scoring if k == "stake" else k: v for k, v in bill["parts"].items()}
        yield {"type": "bill", **bill, "parts": parts}


def bill_sum(bill: Record, language: str) -> str:
    """As in "46: (3 for cards left + 20 for rotten cards), ×2 for being frozen"."""

    def item(amount: str, reason: str) -> str:
        return said(language, ("{} for {}", "{} ({})")).format(
            amount, said(language, REASONS[reason])
        )

    parts = [item(number(part), why) for why, part in bill["parts"].items()]
    steps = [item(f"×{factor}", why) for why, factor in bill["factors"].items()]
    added = " + ".join(parts)
    if steps and len(parts) > 1:
        added = said(language, ("({})", "[{}]")).format(added)
    if over := bill.get("over_cap"):
        steps.append(
            said(language, ("less {} over the cap", "bớt {} vượt trần")).format(number(over))
        )
    total = f"{number(bill['total'])}: " if len(parts + steps) > 1 else ""
    return total + ", ".join([added, *steps])


def _is_on_a_bill(event: Record, record: Record) -> bool:
    """A bill tells in one line what the engine pays in several steps."""
    if not record.get("bills") or event["type"] != "payment" or event["reason"] == "chop":
        return False
    return bool(event["reason"] != "rotten" or record["places"][event["to"]] == 1)


def _with_courtesies_joined(events: list[Record]) -> Iterator[Record]:
    """The courtesy shots that follow one shot become one event, with the number of `others`."""
    for is_courtesy, group in groupby(events, lambda event: event["type"] == "courtesy_shot"):
        run = list(group)
        yield from [{**run[0], "others": len(run) - 1}] if is_courtesy else run


def _without_secrets(event: Record) -> Record:
    """Nobody sees the card of a caught cheat, or learns whose hand a pocketed card came from."""
    secret = ("card", "target") if event.get("caught") else ("target",) * (event["type"] == "swap")
    return {key: value for key, value in event.items() if key not in (*secret, "turn")}


def _when_known(event: Record, turns: list[Record], view: View) -> int | None:
    """How many turns had been taken when the seat learned of it; None if it is a secret."""
    happened: int = event["turn"]
    if event["seat"] == view.seat or event["type"] in _PUBLIC or event.get("caught"):
        return happened
    if event["type"] != "dragon":
        return None  # a blunder too: on a chop offer, it would give the chop away
    # An opponent's dragon stays in its hand until it is played whole, or the deal ends.
    for index, turn in enumerate(turns):
        ranks = {card // 4 for card in parse_cards(turn["play"])}
        if turn["seat"] == event["seat"] and ranks.issuperset(range(ACE + 1)):
            return index + 1
    return len(turns) if view.over else None

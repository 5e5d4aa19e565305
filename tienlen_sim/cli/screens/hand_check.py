"""What `rules check --hand` says."""

from collections.abc import Iterator
from typing import Any

from tienlen_sim.cli.output import console
from tienlen_sim.drivers.positions.hand_check import HandCheck
from tienlen_sim.rules import Rules
from tienlen_sim.rules.phrases import bill_in_words, winning_hands_in_words


def show_hand_check(found: HandCheck, rules: Rules) -> None:
    console().print("\n".join([_at_once(found.instant_wins, rules), *_left_over(found, rules)]))


def _at_once(wins: list[str], rules: Rules) -> str:
    if not wins:
        why = "" if rules.instant_wins else ": these rules have no instant wins"
        return f"It does not win at once{why}."
    needs_lowest = wins == ["four_threes"] and rules.later_leader == "winner"
    when = ", but only in a game's first deal" if needs_lowest else ""
    return f"It wins at once with {winning_hands_in_words(wins, 'and')}{when}."


def _left_over(found: HandCheck, rules: Rules) -> Iterator[str]:
    if found.bill["total"]:
        yield f"Left over, it owes the winner {_amount(found.bill)}."
    if found.to_seat_above:
        yield f"Left over, it owes the seat above it {found.to_seat_above:g} for rotten cards."
    if not found.bill["total"] and not found.to_seat_above:
        yield "Left over, it owes nothing."
    if found.frozen_bill and found.frozen_bill["total"]:
        yield f"Frozen, it owes the winner {_amount(found.frozen_bill)}."
    if rules.scoring not in ("cards_left", "pot"):
        yield "The points for its place are counted apart."


def _amount(bill: dict[str, Any]) -> str:
    is_a_sum = len(bill["parts"]) + len(bill["factors"]) > 1 or "over_cap" in bill
    return f"{bill['total']:g}: {bill_in_words(bill)}" if is_a_sum else bill_in_words(bill)

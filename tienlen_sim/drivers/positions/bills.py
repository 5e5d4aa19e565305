"""The bills of a position, in the form that `replay` prints."""

import math
from typing import Any

from tienlen_sim.engine import codes
from tienlen_sim.engine.bills import bill_factor, bill_parts, over_cap
from tienlen_sim.engine.state import State


def bills_of(state: State) -> list[dict[str, Any]]:
    """What each loser of a played deal owed the winner, and who paid it."""
    bills: list[dict[str, Any]] = []
    for seat in range(state.rules.players):
        payer = seat if state.failed_to_block == codes.NOBODY else state.failed_to_block
        paid_before = sum(bill["total"] for bill in bills if bill["paid_by"] == payer)
        if seat != state.winner and (bill := bill_of(state, seat, paid_before))["parts"]:
            bills.append({"seat": seat, "paid_by": payer} | bill)
    return bills


def bill_of(state: State, seat: int, paid_before: float = 0) -> dict[str, Any]:
    """`paid_before` is for other bills of this deal, which count toward the payer's cap."""
    parts = dict(zip(("stake", "frozen", "rotten"), bill_parts(state, seat), strict=True))
    factors = {
        codes.PAYMENT_REASONS[each]: bill_factor(state, seat, each) for each in codes.FACTORS
    }
    owed = sum(parts.values()) * math.prod(factors.values())
    spared = over_cap(state, paid_before + owed)
    return {
        "parts": {name: plain_number(part) for name, part in parts.items() if part},
        "factors": {name: factor for name, factor in factors.items() if factor > 1},
        **({"over_cap": plain_number(spared)} if spared else {}),
        "total": plain_number(owed - spared),
    }


def plain_number(value: float) -> float:
    return int(value) if value.is_integer() else value

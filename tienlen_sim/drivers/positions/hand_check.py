"""Whether a hand wins at once, and what it owes if it is left over."""

from dataclasses import dataclass
from typing import Any

from tienlen_sim.cards import parse_cards
from tienlen_sim.drivers.positions.bills import bill_of
from tienlen_sim.drivers.positions.judge import usual_players
from tienlen_sim.drivers.positions.position import lone_view
from tienlen_sim.engine.dealing import instant_wins_in
from tienlen_sim.engine.payments import price_of_rotten, rotten_payee
from tienlen_sim.errors import BadInput
from tienlen_sim.rules import INSTANT_WINS, Rules


@dataclass(frozen=True)
class HandCheck:
    """The bills are those of the seat in last place, in the form that `replay` gives them."""

    instant_wins: list[str]
    bill: dict[str, Any]
    to_seat_above: float  # rotten cards that are no part of the bill
    frozen_bill: dict[str, Any] | None  # None unless the hand is whole, and the rules freeze


def check_hand(written: str, rules: Rules, players: int | None = None) -> HandCheck:
    seated = rules.for_table(usual_players(rules) if players is None else players)
    cards = parse_cards(written)
    seated.check_copies(cards)
    if not 0 < len(cards) <= seated.hand_size:
        raise BadInput(f"A hand holds 1 to {seated.hand_size} cards here, not {len(cards)}.")
    is_whole = len(cards) == seated.hand_size
    view = lone_view(rules, seated.players, cards)
    held = instant_wins_in(view.hand, True)
    wins = [
        name
        for bit, name in enumerate(INSTANT_WINS)
        if held >> bit & 1 and name in rules.instant_wins and (is_whole or name != "one_colour")
    ]

    state = view._state
    state.winner = 1
    for seat in range(seated.players):
        state.seats[seat].place = seat or seated.players
    bill, to_seat_above, frozen_bill = bill_of(state, 0), 0.0, None
    if rules.rotten_payments and rotten_payee(state, 0) != state.winner:
        to_seat_above = price_of_rotten(state.rules, view.hand)
    if rules.frozen and is_whole:
        state.frozen, state.still_in = 1, 0
        frozen_bill = bill_of(state, 0)
    return HandCheck(wins, bill, to_seat_above, frozen_bill)

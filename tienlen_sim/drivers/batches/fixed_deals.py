"""Dealing hands that are given, and shuffling only the rest."""

from collections import Counter
from collections.abc import Sequence

from tienlen_sim.engine import chance
from tienlen_sim.engine.cardset import Cards, cards_of, single
from tienlen_sim.engine.dealing import open_deal, shuffle
from tienlen_sim.engine.native.functions import entry, primitive
from tienlen_sim.engine.native.machine import lower_call
from tienlen_sim.engine.native.structs import Array, Byte, Struct, inline
from tienlen_sim.engine.setup import DECK_ROOM, set_up
from tienlen_sim.engine.state import State
from tienlen_sim.rules import MAX_PLAYERS, Rules

# A deal's hands, with None for one that is unknown, and the seat that counts as the last winner.
Given = tuple[Sequence[Sequence[int] | None], int | None]


class _Hand(Struct):
    cards: Cards  # empty if it is unknown


class PreparedDeal(Struct):
    hands: Array[_Hand] = inline(MAX_PLAYERS)
    rest: Array[Byte] = inline(DECK_ROOM)  # the cards in no known hand
    rest_size: int
    needed: int  # of those, for the unknown hands
    names_last_winner: bool
    last_winner: int


def prepare_deals(rules: Rules, deals: Sequence[Given]) -> Array[PreparedDeal]:
    setup, prepared = set_up(rules, len(deals[0][0])), Array.zeros(PreparedDeal, len(deals))
    for number, (hands, last_winner) in enumerate(deals):
        deal, rest = prepared[number], Counter[int](setup.all_cards)
        for seat, hand in enumerate(hands):
            deal.hands[seat].cards = cards_of(hand or ())
            deal.needed += 0 if hand else setup.cards_each
            rest.subtract(hand or ())
        for position, card in enumerate(rest.elements()):
            deal.rest[position] = Byte(card)
        deal.rest_size = rest.total()
        deal.names_last_winner, deal.last_winner = last_winner is not None, last_winner or 0
    return prepared


@entry
def start_fixed_deal(state: State, deals: Array[PreparedDeal]) -> None:
    """As `start_deal`."""
    deal, deck, position = deals[state.deal + 1], state.deck, 0
    for index in range(deal.rest_size):
        deck[index] = deal.rest[index]
    shuffle(deck, deal.rest_size, deal.needed, chance.branch(state.shuffle_key, state.deal + 1))
    for seat in range(state.rules.players):
        hand = deal.hands[seat].cards
        if not hand:
            for _ in range(state.rules.cards_each):
                hand += single(deck[position])
                position += 1
        state.seats[seat].hand = hand
    real_winner = state.winner
    if deal.names_last_winner:
        state.winner = deal.last_winner
    open_deal(state)
    state.last_winner = real_winner


@primitive(lower_call)
def call_dealer(address: int, state: State, deals: Array[PreparedDeal]) -> None:
    start_fixed_deal(state, deals)
